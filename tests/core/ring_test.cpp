#include "core/ring.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "foretick/core/random.hpp"

namespace ft::detail {
namespace {

TEST(Ring, KeepsItsOrderThroughGrowingWrappingAndTrimming) {
    Random random(1);
    Ring<int> ring;
    std::deque<int> model;
    for (int step = 0; step < 5000; ++step) {
        const bool filling = step / 100 % 2 == 0;
        if (random.below(4) < (filling ? 3U : 1U)) {
            ring.push(step);
            model.push_back(step);
        } else if (!model.empty()) {
            ring.pop();
            model.pop_front();
        }
        if (random.below(20) == 0) ring.trim();
        ASSERT_EQ(ring.size(), model.size());
        for (std::size_t i = 0; i < model.size(); ++i) ASSERT_EQ(ring[i], model[i]);
    }
    ring.clear();
    ring.trim();
    EXPECT_EQ(ring.memory(), 0U);
}

}  // namespace
}  // namespace ft::detail
