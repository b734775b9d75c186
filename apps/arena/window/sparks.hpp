#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "arena/window/frame.hpp"

namespace arena {

/// What flares up and fades: beams, blasts, numbers, trails and lines of news. None of it is state
/// of the game. A world that has one as its context shows its cues in it.
class Sparks {
public:
    /// Sends the cues of this game's worlds to their `Sparks`.
    static void listen_to(ft::Game& game);

    /// A line at the top of the floor.
    void announce(std::string news, ImU32 colour);

    /// Once a frame, before the rest.
    void follow(const Frame& frame);
    void draw_trails(const Pen& pen) const;
    void draw(const Pen& pen) const;

    /// 1 for a hero that has just been hit, and soon 0.
    [[nodiscard]] double flash_of(ft::ActorId hero) const;

private:
    struct Spark {
        enum class Shape : std::uint8_t { beam, wave, burst, number, news };

        Shape shape = Shape::burst;
        Point place{0};
        ImU32 colour = 0;
        double size = 1;
        Point from{0};  ///< Of a beam.
        std::string text{};
        ft::ActorId victim{};
        ft::Prediction outcome{};
        double born = 0;
    };

    struct Trail {
        std::vector<Point> points;
        std::vector<double> times;
        ImU32 colour = 0;
        double radius = 0;
    };

    void hear(const ft::Cue& cue, const Frame& frame);
    void add(Spark spark);
    void extend_trail(const Frame& frame, ft::Actor actor, ImU32 colour, double radius);
    [[nodiscard]] double age_of(const Spark& spark) const;

    std::deque<Spark> sparks_;
    std::map<ft::ActorId, Trail> trails_;
    std::vector<ft::Cue> heard_;
    double clock_ = 0;
};

}  // namespace arena
