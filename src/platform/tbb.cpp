#include "foretick/platform/tbb.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>

namespace ft {

ParallelFor tbb_parallel_for(int threads) {
    const int most = tbb::info::default_concurrency();  // It prints a warning if asked for more.
    auto arena = std::make_shared<tbb::task_arena>(std::min(threads > 0 ? threads : most, most));
    return [arena](std::size_t count, const std::function<void(std::size_t)>& job) {
        // A job stays with its thread from tick to tick, and so with the caches that hold its data.
        arena->execute(
            [&] { tbb::parallel_for(std::size_t{0}, count, job, tbb::static_partitioner()); });
    };
}

}  // namespace ft
