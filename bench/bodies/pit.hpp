#pragma once

#include <cstddef>
#include <vector>

#include <foretick/core/random.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

/// Rough, bouncy balls in a walled pit. The floor kicks those that are coming to rest.
class Pit {
public:
    static constexpr double side = 20;

    struct Ball {
        glm::dvec3 position{0};
        glm::dvec3 velocity{0};
        glm::dquat rotation{1, 0, 0, 0};
        glm::dvec3 spin{0};  ///< In radians a second.
    };

    explicit Pit(std::size_t count) : balls_(count) {
        for (Ball& ball : balls_) {
            ball.position = (random_vector() + 1.0) * glm::dvec3(side, side, 5) / 2.0;
            ball.velocity = 2.0 * random_vector();
            ball.spin = 4.0 * random_vector();
        }
    }

    void step(double seconds) {
        for (Ball& ball : balls_) {
            ball.velocity.z -= gravity * seconds;
            ball.position += ball.velocity * seconds;
            const double rate = glm::length(ball.spin);
            ball.rotation =
                glm::normalize(glm::angleAxis(rate * seconds, ball.spin / rate) * ball.rotation);
            meet_walls(ball);
        }
        for (std::size_t i = 0; i < balls_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) meet(balls_[i], balls_[j]);
        }
    }

    [[nodiscard]] const std::vector<Ball>& balls() const { return balls_; }
    /// So far, counted once for each ball that took part.
    [[nodiscard]] std::size_t impacts() const { return impacts_; }

private:
    static constexpr double radius = 0.5;
    static constexpr double gravity = 9.81;
    static constexpr double restitution = 0.8;
    static constexpr double least_bounce = 2;
    static constexpr double kick = 7;

    glm::dvec3 random_vector() {
        return {random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)};
    }

    static glm::dvec3 surface_velocity(const Ball& ball, glm::dvec3 normal) {
        return ball.velocity + glm::cross(ball.spin, -normal * radius);
    }

    /// Bounces a solid ball, and stops its surface from sliding. `normal` points into the ball.
    void strike(Ball& ball, glm::dvec3 normal, glm::dvec3 relative) {
        const glm::dvec3 closing = normal * glm::dot(relative, normal);
        const glm::dvec3 friction = (closing - relative) * (2.0 / 7);
        ball.velocity += friction - (1 + restitution) * closing;
        ball.spin += glm::cross(-normal, friction) * (2.5 / radius);
        ++impacts_;
    }

    void meet_walls(Ball& ball) {
        for (glm::length_t axis = 0; axis < 3; ++axis) {
            const double inside = glm::clamp(ball.position[axis], radius, side - radius);
            if (inside == ball.position[axis]) continue;
            glm::dvec3 normal{0};
            normal[axis] = inside > ball.position[axis] ? 1 : -1;
            ball.position[axis] = inside;
            if (glm::dot(ball.velocity, normal) >= 0) continue;
            strike(ball, normal, surface_velocity(ball, normal));
            if (normal.z > 0 && ball.velocity.z < least_bounce) ball.velocity.z = kick;
        }
    }

    void meet(Ball& a, Ball& b) {
        const glm::dvec3 apart = a.position - b.position;
        if (glm::dot(apart, apart) >= 4 * radius * radius) return;
        const glm::dvec3 normal = glm::normalize(apart);
        const glm::dvec3 relative = surface_velocity(a, normal) - surface_velocity(b, -normal);
        if (glm::dot(relative, normal) >= 0) return;
        strike(a, normal, relative / 2.0);
        strike(b, -normal, -relative / 2.0);
    }

    ft::Random random_;
    std::vector<Ball> balls_;
    std::size_t impacts_ = 0;
};
