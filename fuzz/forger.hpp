#pragma once

#include <cstdint>

#include "edits.hpp"
#include "game.hpp"

namespace ft::fuzz {

/// Turns a real server or client of `rich_game` into a bad one, by carrying out a plot's edits on
/// what it writes. An edit's moment is a tick. Only one forger may exist at a time.
class Forger {
public:
    enum class Side : std::uint8_t { server, client };

    Forger(Side side, const Plot& plot);
    Forger(const Forger&) = delete;
    Forger& operator=(const Forger&) = delete;
    ~Forger();

    /// What the bad side must be made from.
    [[nodiscard]] const Game& game() const;
    /// The tick by which every edit has begun.
    [[nodiscard]] int last_moment() const;

    void begin_tick(int tick);
    /// For a secure link, whose datagrams are plaintext.
    [[nodiscard]] Blob edit_datagram(Bytes datagram);

private:
    enum class Site : std::uint8_t {
        datagram,  ///< As it is, with the transport's header.
        payload,
        message,
        value,  ///< Whatever one codec writes from then on, inside all the lengths around it.
        rules,  ///< What a client is sent on joining. This and the next are a server's.
        state,  ///< A field of an actor, at full precision.
    };

    struct Step {
        Edit edit;
        Site site;
        int moment;
        bool done = false;
    };

    static Game corrupted(Side side);
    static void corrupt(detail::Format& format, unsigned& codecs);
    void write_edited(Site site, unsigned codec, BitWriter bits, BitWriter& out) const;
    void edit_state(World& world);

    Side side_;
    std::vector<Step> steps_;
    int tick_ = 0;
};

}  // namespace ft::fuzz
