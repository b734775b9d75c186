#include "forger.hpp"

#include <algorithm>
#include <utility>

#include "core/coding.hpp"
#include "transport/packet_format.hpp"

namespace ft::fuzz {
namespace {

using detail::Format;

constexpr int ticks_in_reach = 32;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): the games outlive each forger.
Forger* current = nullptr;
std::array<unsigned, 2> codecs_of_side{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

/// Edits the payload or a message, and leaves the packet around it whole. Nothing if it has none.
std::optional<Blob> edit_contents(Bytes datagram, bool of_message, const Edit& edit) {
    constexpr std::uint8_t first_packet_mark = 4;
    constexpr HeaderContext early_on{.expected = 2047, .settled = 4095};
    if (datagram.empty() || datagram.front() < first_packet_mark) return std::nullopt;
    Bytes rest = datagram.subspan(1);
    Header header;
    std::vector<Gap> gaps;
    std::vector<Fragment> fragments;
    if (!read_header(rest, early_on, header, gaps)) return std::nullopt;
    Blob packet(datagram.begin(), datagram.end() - std::ssize(rest));
    if (header.has_fragments && !read_fragments(rest, fragments)) return std::nullopt;
    if (of_message ? fragments.empty() : rest.empty()) return std::nullopt;

    Bytes& part = of_message ? fragments[edit.choice % fragments.size()].bytes : rest;
    const Blob edited = edit.applied_to(part);
    part = Bytes(edited).first(std::min(edited.size(), max_fragment_size));
    Blob framed(datagram.size() + edited.size());
    packet.insert(packet.end(), framed.data(), write_fragments(framed.data(), fragments));
    packet.insert(packet.end(), rest.begin(), rest.end());
    return packet;
}

template <class Component>
void edit_field(World& world, const Edit& edit) {
    const auto& components = rich_game().description().components;
    const auto& fields =
        std::ranges::find(components, detail::type_key<Component>(), [](const auto& each) {
            return each.type.key;
        })->fields;
    const Format& format = fields[edit.choice / 3 % fields.size()].format;
    for (const Actor actor : world.actors<Component>()) {
        void* value = reinterpret_cast<std::byte*>(&actor.edit<Component>()) + format.offset;
        BitWriter bits;
        detail::write_value(format, value, bits, detail::Precision::exact);
        edit.apply(bits);
        BitReader in(bits.bytes());
        detail::read_value(format, value, in, detail::Precision::exact);
    }
}

/// So that a client sends even what it knows the server will reject.
void accept_every_command(detail::ClassInfo& type) {
    for (auto& handler : type.on_command) {
        handler.run = [honest = handler.run](Actor actor, const void* command, Step& step) {
            honest(actor, command, step);
            return Verdict::accepted;
        };
    }
}

}  // namespace

Forger::Forger(Side side, const Plot& plot) : side_(side) {
    using enum Site;
    constexpr std::array of_client{datagram, payload, payload, payload, message, value, value};
    constexpr std::array of_server{datagram, payload, payload, payload, message,
                                   value,    value,   value,   rules,   state};
    for (const Edit& edit : plot.edits) {
        const Site site = side == Side::client ? of_client[edit.site % of_client.size()]
                                               : of_server[edit.site % of_server.size()];
        steps_.push_back({edit, site, edit.moment % ticks_in_reach});
    }
    current = this;
}

Forger::~Forger() { current = nullptr; }

const Game& Forger::game() const {
    static const std::array games{corrupted(Side::server), corrupted(Side::client)};
    return games[static_cast<std::size_t>(side_)];
}

Game Forger::corrupted(Side side) {
    Game game = rich_game();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): no honest game has a use for this.
    auto& description = const_cast<detail::Description&>(game.description());
    unsigned& codecs = codecs_of_side[static_cast<std::size_t>(side)];
    for (auto& message : side == Side::client ? description.commands : description.events)
        corrupt(message.format, codecs);
    for (detail::ComponentInfo& component : description.components) {
        if (side == Side::client) component.extensions.emplace_back(accept_every_command);
        for (detail::FieldInfo& field : component.fields) {
            if (side == Side::server) corrupt(field.format, codecs);
        }
    }
    if (side == Side::client) return game;
    for (detail::ContextInfo& context : description.contexts) {
        if (!context.write) continue;
        context.write = [honest = context.write](const void* value, BitWriter& out) {
            BitWriter bits;
            honest(value, bits);
            current->write_edited(Site::rules, 0, std::move(bits), out);
        };
    }
    game.system(Phase::movement, [](ft::Step& step) { current->edit_state(step.world()); });
    return game;
}

void Forger::corrupt(Format& format, unsigned& codecs) {
    for (Format& part : format.parts) corrupt(part, codecs);
    if (format.kind != Format::Kind::custom) return;
    format.write = [honest = format.write, codec = codecs++](const void* value, BitWriter& out) {
        BitWriter bits;
        honest(value, bits);
        current->write_edited(Site::value, codec, std::move(bits), out);
    };
}

void Forger::write_edited(Site site, unsigned codec, BitWriter bits, BitWriter& out) const {
    const unsigned codecs = codecs_of_side[static_cast<std::size_t>(side_)];
    for (const Step& step : steps_) {
        // Defaults are written before the first tick, and the two sides must agree on them.
        const bool due = tick_ > step.moment && step.edit.choice % codecs == codec;
        if (step.site == site && (site == Site::rules || due)) step.edit.apply(bits);
    }
    out.write_bits(bits);
}

void Forger::edit_state(World& world) {
    for (Step& step : steps_) {
        if (step.site != Site::state || tick_ < step.moment || std::exchange(step.done, true))
            continue;
        constexpr std::array editors{edit_field<Mover>, edit_field<Thing>, edit_field<Pack>};
        editors[step.edit.choice % editors.size()](world, step.edit);
    }
}

int Forger::last_moment() const {
    int last = 0;
    for (const Step& step : steps_) last = std::max(last, step.moment);
    return last;
}

void Forger::begin_tick(int tick) { tick_ = tick; }

Blob Forger::edit_datagram(Bytes datagram) {
    Blob forged(datagram.begin(), datagram.end());
    for (Step& step : steps_) {
        if (step.done || step.site > Site::message || tick_ < step.moment) continue;
        const std::optional<Blob> edited =
            step.site == Site::datagram
                ? step.edit.applied_to(forged)
                : edit_contents(forged, step.site == Site::message, step.edit);
        step.done = edited.has_value();
        if (edited) forged = *edited;
    }
    return forged;
}

}  // namespace ft::fuzz
