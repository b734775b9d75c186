// Runs the fuzz targets without a fuzzer, so that none of them stops reaching what it is for.

#include "targets.hpp"

#include <gtest/gtest.h>

#include "foretick/core/random.hpp"

namespace ft::fuzz {
namespace {

class FuzzTarget : public testing::TestWithParam<std::size_t> {
protected:
    const Target& target = targets()[GetParam()];
};

TEST_P(FuzzTarget, TakesEachOfItsSeeds) {
    const std::vector<Blob> seeds = target.seeds();
    EXPECT_GT(seeds.size(), 1);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        EXPECT_TRUE(target.run(seeds[i])) << "seed " << i + 1;
        EXPECT_LE(seeds[i].size(), target.longest_input);
    }
}

TEST_P(FuzzTarget, RefusesSomeDamagedSeedsAndSurvivesAll) {
    constexpr int inputs = 100;
    const std::vector<Blob> seeds = target.seeds();
    Random random;
    int refused = 0;
    for (int i = 0; i < inputs; ++i) {
        Blob input = seeds[i % seeds.size()];
        for (int changes = 0; changes < 24; ++changes)
            input[1 + random.below(static_cast<std::uint32_t>(input.size() - 1))] ^=
                static_cast<std::uint8_t>(random.next());
        if (!target.run(input)) ++refused;
    }
    EXPECT_GT(refused, inputs / 20);
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, testing::Range(std::size_t{0}, targets().size()),
                         [](const auto& each) { return std::string(targets()[each.param].name); });

}  // namespace
}  // namespace ft::fuzz
