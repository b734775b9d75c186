#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include <foretick/core/random.hpp>
#include <glm/vec2.hpp>

inline constexpr int tick_rate = 30;

/// The crowd, number for number as bench/colyseus/crowd.mjs simulates it.
class Simulation {
public:
    struct Shape {
        std::size_t actors;
        double side;               ///< Of the square, in metres.
        std::size_t moving_every;  ///< Which actors move.
        std::size_t hurt;          ///< On each tick.
        bool erratic = false;      ///< Whether movers keep changing their heading and speed.
    };

    struct Person {
        glm::dvec2 position;
        double height;
        double heading;
        double turn;
        double speed = 5;  ///< In metres a second.
        std::uint8_t health = 100;
        std::uint8_t ticks_to_swerve = 0;
    };

    struct Move {
        glm::dvec2 position;
        double heading;
    };

    explicit Simulation(const Shape& shape)
        : shape_(shape), people_(shape.actors), hurt_(shape.hurt) {
        for (Person& person : people_) {
            person.position.x = unit() * shape.side;
            person.position.y = unit() * shape.side;
            person.height = unit() * 10;
            person.heading = unit() * full_turn;
            person.turn = (unit() - 0.5) / 30;
        }
    }

    void step() {
        moves_.clear();
        for (std::size_t i = 0; i < people_.size(); i += shape_.moving_every) {
            Person& person = people_[i];
            if (shape_.erratic && person.ticks_to_swerve-- == 0) swerve(person);
            move(person);
            moves_.push_back({person.position, person.heading});
        }
        for (std::size_t& victim : hurt_) {
            victim = next() % people_.size();
            people_[victim].health =
                static_cast<std::uint8_t>(people_[victim].health + 1 + next() % 20);
        }
    }

    [[nodiscard]] const std::vector<Person>& people() const { return people_; }

    /// Of the last step, one for each mover.
    [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }

    /// On the last step. One may be there twice.
    [[nodiscard]] const std::vector<std::size_t>& hurt() const { return hurt_; }

    [[nodiscard]] std::int64_t checksum() const {
        std::int64_t sum = 0;
        for (const Person& person : people_) {
            sum += std::llround(person.position.x * 100) + std::llround(person.position.y * 100) +
                   person.health;
        }
        return sum;
    }

private:
    static constexpr double full_turn = 2 * std::numbers::pi;

    std::uint32_t next() {
        seed_ ^= seed_ << 13;
        seed_ ^= seed_ >> 17;
        seed_ ^= seed_ << 5;
        return seed_;
    }

    double unit() { return next() / 0x1p32; }

    void swerve(Person& person) {
        person.heading = whims_.between(0, full_turn);
        person.turn = 0;
        person.speed = whims_.between(1, 9);
        person.ticks_to_swerve = static_cast<std::uint8_t>(4 + whims_.next() % 11);
    }

    void move(Person& person) const {
        person.heading += person.turn;
        const double ticks_a_metre = tick_rate / person.speed;
        const glm::dvec2 to{person.position.x + std::cos(person.heading) / ticks_a_metre,
                            person.position.y + std::sin(person.heading) / ticks_a_metre};
        if (to.x < 0 || to.x >= shape_.side || to.y < 0 || to.y >= shape_.side) {
            person.heading += std::numbers::pi;
        } else {
            person.position = to;
        }
        if (person.heading >= full_turn) {
            person.heading -= full_turn;
        } else if (person.heading < 0) {
            person.heading += full_turn;
        }
    }

    Shape shape_;
    std::uint32_t seed_ = 0x9e3779b9;
    ft::Random whims_;
    std::vector<Person> people_;
    std::vector<Move> moves_;
    std::vector<std::size_t> hurt_;
};
