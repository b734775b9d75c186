#include "session/fingerprint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/bit_set.hpp"
#include "core/coding.hpp"
#include "core/signature.hpp"
#include "foretick/core/version.hpp"
#include "transport/packet.hpp"

namespace ft::detail {
namespace {

constexpr unsigned hash_bits = 32;
/// Leaves room in the message for what surrounds the last name.
constexpr std::size_t most_listed_bytes = max_reliable_size - 32;

/// Values that both sides start from are never sent, so they must be the same.
std::string bytes_of(const FieldLayout& field, const void* component,
                     std::size_t component_offset) {
    BitWriter out;
    write_value(field.format(),
                static_cast<const std::byte*>(component) + (field.offset - component_offset), out);
    return {out.bytes().begin(), out.bytes().end()};
}

}  // namespace

Fingerprint::Fingerprint(const Catalog& catalog) {
    const GameOptions& game = catalog.options();
    add("the version of Foretick's protocol", std::to_string(wire_version));
    add("the game's name", game.name);
    add("the tick rate", std::to_string(game.tick_rate));
    for (std::size_t i = 0; i < catalog.shared_classes; ++i) add_class(catalog.classes[i]);
    add_messages("input", catalog.inputs);
    add_messages("command", catalog.commands);
    add_messages("rpc", catalog.rpcs);
    add_messages("event", catalog.events);
    add_messages("join message", catalog.join_messages);
    for (const LevelInfo& level : catalog.description.levels) add_level(catalog, level);
    for (const ContextInfo& context : catalog.description.contexts) {
        if (context.layout || context.write)
            add(context.name,
                context.codec + (context.layout ? context.layout(context.object()) : ""));
    }
}

void Fingerprint::add(std::string name, const std::string& layout) {
    pieces_.push_back({std::move(name), hash_text(layout)});
}

void Fingerprint::add_class(const ClassLayout& layout) {
    const std::string name = "class " + layout.name();
    add(name, (layout.input != nullptr ? layout.input->name() : "") +
                  bytes_of(layout.fields[0], layout.defaults.at(), 0));
    for (std::size_t i = 1; i < layout.fields.size(); ++i) {
        const FieldLayout& field = layout.fields[i];
        add(name + ", field " + field.name,
            fmt::format("{} {} {} {}", signature(field.format()), field.info.predicted,
                        (layout.resetting & field_bit(i)) != 0,
                        bytes_of(field, layout.defaults.at(), 0)));
    }
}

void Fingerprint::add_messages(const std::string& kind, const Messages& messages) {
    for (const MessageLayout& message : messages) {
        const RpcOptions& rpc = message.info->rpc;
        const std::string name = kind + " " + message.name();
        add(name, fmt::format("{} {}", static_cast<int>(rpc.to), rpc.reliable));
        for (const Format& field : message.format().parts)
            add(name + ", field " + field.name, signature(field));
    }
}

void Fingerprint::add_level(const Catalog& catalog, const LevelInfo& level) {
    std::string content;
    for (const PlacedInfo& placed : level.actors) {
        const ClassLayout& layout = *catalog.find_class(placed.class_name);
        content += fmt::format("{} {} {};", placed.name, placed.class_name,
                               static_cast<int>(placed.placement));
        for (const Initial& initial : placed.initial) {
            const std::uint32_t component = layout.component_index(initial.type);
            each_bit(layout.fields_of_component[component], [&](std::uint32_t field) {
                content += bytes_of(layout.fields[field], initial.value,
                                    layout.components[component].offset);
            });
        }
    }
    add("level " + level.name, content);
}

std::uint32_t Fingerprint::hash() const {
    std::string all;
    for (const Piece& piece : pieces_) all += fmt::format("{}={};", piece.name, piece.layout);
    return hash_text(all);
}

void Fingerprint::write(BitWriter& out) const {
    bool whole = true;
    for (const Piece& piece : pieces_) {
        whole = out.bytes().size() + piece.name.size() <= most_listed_bytes;
        if (!whole) break;
        out.write_flag(true);
        write_buffer({reinterpret_cast<const std::uint8_t*>(piece.name.data()), piece.name.size()},
                     out);
        out.write(piece.layout, hash_bits);
    }
    out.write_flag(false);
    out.write_flag(whole);
}

std::string Fingerprint::difference(BitReader& in) const {
    std::vector<Piece> theirs;
    for (Buffer name; in.read_flag();) {
        read_buffer(name, in);
        theirs.push_back(
            {{name.begin(), name.end()}, static_cast<std::uint32_t>(in.read(hash_bits))});
    }
    const auto [our, their] = std::ranges::mismatch(
        pieces_, theirs,
        [](const Piece& a, const Piece& b) { return a.name == b.name && a.layout == b.layout; });
    const bool whole = in.read_flag();
    if (!whole && their == theirs.end()) return "the game is too large to name the difference";
    const auto lacks = [](const std::vector<Piece>& pieces, const Piece& piece) {
        return std::ranges::find(pieces, piece.name, &Piece::name) == pieces.end();
    };
    if (their != theirs.end() && lacks(pieces_, *their))
        return "only the server has " + their->name;
    if (our == pieces_.end()) return "their hashes differ";
    if (lacks(theirs, *our)) return "only the client has " + our->name;
    return our->name + (their != theirs.end() && our->name == their->name ? " differs"
                                                                          : " is in another place");
}

}  // namespace ft::detail
