// The tutorial's program, and what it says that this prints.

#include "manual/stage.hpp"
#include "tutorial/1.inc"

namespace tutorial_page {
namespace {

#include "tutorial/2.inc"
#include "tutorial/3.inc"
#include "tutorial/4.inc"
#include "tutorial/5.inc"

TEST(Manual, TheTutorialPrintsWhatItSays) {
    const std::string promised =
#include "tutorial/6.inc"
        ;
    EXPECT_EQ(manual::printed_by([] { EXPECT_EQ(main(), 0); }), promised);
}

}  // namespace
}  // namespace tutorial_page
