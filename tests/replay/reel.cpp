#include "replay/reel.hpp"

#include <fmt/core.h>

namespace reel {

ft::Game ball_game(ft::GameOptions options) {
    ft::Game game(std::move(options));
    game.input<Push>().field("x", &Push::x, ft::unit_range);
    game.component<Ball>("Ball")
        .location("position", &Ball::position, ft::Fixed{-10'000, 10'000, 0.25})
        .field("value", &Ball::value)
        .field("secret", &Ball::secret, ft::when::in_group)
        .field("label", &Ball::label, ft::MaxBytes{4000})
        .on_change(&Ball::value, [](ft::Actor ball, int old) {
            write_down(ball, fmt::format("went from {} to {}", old, ball.get<Ball>().value));
        });
    game.rpc<Honk>("Honk", {.to = ft::To::all}).field("times", &Honk::times);
    game.event<Spark>("Spark").field("size", &Spark::size);
    add_class(game, "Ball");
    return game;
}

ft::ClassBuilder add_class(ft::Game& game, std::string name, ft::ClassOptions options) {
    return game.actor<Ball>(std::move(name), std::move(options))
        .on_begin([](ft::Actor ball) { write_down(ball, "began"); })
        .on_end([](ft::Actor ball, ft::EndReason reason) {
            constexpr std::array words{"was destroyed", "left", "was rejected", "left its level"};
            write_down(ball, words.at(static_cast<std::size_t>(reason)));
        })
        .on_input([](ft::Actor ball, const Push& push, ft::Step& /*step*/) {
            if (push.x != 0) ball.edit<Ball>().position.x += push.x;
        })
        .on_call([](ft::Actor ball, const Honk& honk) {
            write_down(ball, fmt::format("honked {} at {}", honk.times, ball.get<Ball>().value));
        })
        .on_event([](ft::Actor ball, const Spark& spark, const ft::Prediction& /*outcome*/) {
            write_down(ball, fmt::format("sparked {}", spark.size));
        });
}

std::string text_of(const ft::RecordedState& state, std::string_view class_name,
                    std::string_view field) {
    const auto actor = std::ranges::find(state.actors, class_name, &ft::RecordedActor::class_name);
    if (actor == state.actors.end()) return "-";
    const auto found = std::ranges::find(actor->fields, field, &ft::FieldText::name);
    return found != actor->fields.end() ? found->value : "-";
}

}  // namespace reel
