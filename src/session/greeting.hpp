#pragma once

#include <cstdint>
#include <optional>

#include "foretick/session/client.hpp"
#include "replication/messages.hpp"

// The two messages with which a game begins, once the transport has connected.

namespace ft::detail {

inline constexpr std::size_t max_join_message_bytes = 4096;

struct Hello {
    std::uint32_t game_hash = 0;
    std::optional<RejoinSecret> rejoin;
    Buffer join_message;
    bool checks = false;  ///< Whether it wants the server's side effects, to compare with its own.

    void write(BitWriter& out) const {
        write_kind(MessageKind::hello, out);
        out.write(game_hash, 32);
        if (out.write_flag(rejoin.has_value())) out.write_bytes(*rejoin);
        write_buffer(join_message, out);
        out.write_flag(checks);
    }

    static Hello read(BitReader& in) {
        Hello hello{.game_hash = static_cast<std::uint32_t>(in.read(32))};
        if (in.read_flag()) in.read_bytes(hello.rejoin.emplace());
        read_buffer(hello.join_message, in);
        hello.checks = in.read_flag();
        if (hello.join_message.size() > max_join_message_bytes) in.fail();
        return hello;
    }
};

struct Welcome {
    PlayerId player = PlayerId::none;
    RejoinSecret secret{};
    std::int64_t send_interval = 1;  ///< In ticks, like the next.
    std::int64_t lateness_limit = 0;
    Buffer join_data;
    bool lists_side_effects = false;

    void write(BitWriter& out) const {
        write_kind(MessageKind::welcome, out);
        out.write(static_cast<std::uint32_t>(player), 32);
        out.write_bytes(secret);
        out.write_number(static_cast<std::uint64_t>(send_interval - 1));
        out.write_number(static_cast<std::uint64_t>(lateness_limit));
        write_buffer(join_data, out);
        out.write_flag(lists_side_effects);
    }

    static Welcome read(BitReader& in) {
        Welcome welcome{.player = static_cast<PlayerId>(in.read(32))};
        in.read_bytes(welcome.secret);
        constexpr std::uint64_t most_ticks = 4096;
        welcome.send_interval = in.read_below(most_ticks) + 1;
        welcome.lateness_limit = in.read_below(most_ticks);
        read_buffer(welcome.join_data, in);
        welcome.lists_side_effects = in.read_flag();
        if (welcome.player == PlayerId::none) in.fail();
        return welcome;
    }
};

}  // namespace ft::detail
