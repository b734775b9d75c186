#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include <glm/vec2.hpp>

/// The crowd, number for number as bench/colyseus/crowd.mjs simulates it.
class Simulation {
public:
    struct Shape {
        std::size_t actors;
        double side;               ///< Of the square, in metres.
        std::size_t moving_every;  ///< Which actors move.
        std::size_t hurt;          ///< On each tick.
    };

    struct Person {
        glm::dvec2 position;
        double height;
        double heading;
        double turn;
        std::uint8_t health = 100;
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
        for (std::size_t i = 0; i < people_.size(); i += shape_.moving_every) move(people_[i]);
        for (std::size_t& victim : hurt_) {
            victim = next() % people_.size();
            people_[victim].health =
                static_cast<std::uint8_t>(people_[victim].health + 1 + next() % 20);
        }
    }

    [[nodiscard]] const std::vector<Person>& people() const { return people_; }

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

    void move(Person& person) const {
        person.heading += person.turn;
        const glm::dvec2 to{person.position.x + std::cos(person.heading) / 6,
                            person.position.y + std::sin(person.heading) / 6};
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
    std::vector<Person> people_;
    std::vector<std::size_t> hurt_;
};
