#include <gmock/gmock.h>

#include <string>

#include "foretick/session/test_bed.hpp"

namespace ft {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

struct Wick {
    int length = 9;
    int undescribed = 0;
};
struct Label {
    std::string text;
};

Game candles() {
    Game game({.name = "candles"});
    game.component<Wick>("Wick").field("length", &Wick::length, Range{0, 9});
    game.component<Label>("Label").field("text", &Label::text, MaxBytes{16});
    game.actor<Wick, Label>("Candle");
    return game;
}

auto names(const std::string& field) {
    return Field(&Error::message,
                 "class Candle, field " + field + " was changed without a call of edit");
}

TEST(EditCheck, NamesAWriteThroughAReferenceFromAnEarlierTick) {
    for (const double send_rate : {0.0, 10.0}) {
        TestBed bed(candles(), {.server = {.send_rate = send_rate, .check_edits = true}});
        int heard = 0;
        bed.world().on_problem([&](const Error& /*problem*/) { ++heard; });
        const Actor candle = bed.world().spawn("Candle");
        Wick& wick = candle.edit<Wick>();
        Label& label = candle.edit<Label>();
        bed.run_ticks(12);

        wick.length = 3;
        candle.edit<Label>().text = "lit";
        bed.run_ticks(12);
        EXPECT_THAT(bed.problems(), ElementsAre(names("Wick.length")));

        label.text = "out";
        bed.run_ticks(12);
        EXPECT_THAT(bed.problems(), ElementsAre(names("Wick.length"), names("Label.text")));
        EXPECT_EQ(heard, 2);
    }
}

TEST(EditCheck, PassesEditsUndescribedMembersAndActorsThatTakeAnothersPlace) {
    TestBed bed(candles(), {.server = {.check_edits = true}});
    for (int length = 0; length < 5; ++length) {
        const Actor candle = bed.world().spawn("Candle", Wick{.length = length});
        bed.run_ticks(2);
        Wick& wick = candle.edit<Wick>();
        wick.length = 9;
        bed.run_ticks(2);
        wick.undescribed = 1;
        bed.run_ticks(2);
        candle.destroy();
        bed.run_ticks(1);
    }
    EXPECT_THAT(bed.problems(), IsEmpty());
}

}  // namespace
}  // namespace ft
