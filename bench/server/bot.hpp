#pragma once

#include "battle.hpp"

/// A client of the battle that plays by itself, over a socket of its own.
struct Bot {
    ft::Client client;
    std::unique_ptr<ft::SolidWorld> ground;

    static ft::Result<Bot> connect(const ft::Game& game, std::string_view local,
                                   const ft::Address& server, std::uint64_t seed) {
        return ft::open_udp(local)
            .and_then([&](std::unique_ptr<ft::Link> link) {
                return ft::Client::create(game, std::move(link), {server}, {},
                                          ft::system_environment());
            })
            .map([&](ft::Client connecting) {
                Bot bot{std::move(connecting)};
                bot.ground = lay_ground(bot.client.world());
                play_as_bot(bot.client, seed);
                return bot;
            });
    }
};
