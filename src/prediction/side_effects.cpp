#include "prediction/side_effects.hpp"

#include <bit>

#include "core/signature.hpp"
#include "prediction/events.hpp"
#include "replication/censor.hpp"
#include "replication/messages.hpp"

namespace ft::detail {
namespace {

constexpr unsigned hash_bits = 32;

std::uint32_t hash_of(const BitWriter& bits) {
    return hash_text({reinterpret_cast<const char*>(bits.bytes().data()), bits.bytes().size()});
}

/// All that a window is given, besides the group's state.
std::uint32_t hash_causes(const ActorRecord& acting) {
    const WorldState& world = *acting.world;
    BitWriter bits;
    bits.write_signed(world.stamp.value_or(world.tick) - world.tick);
    if (acting.input) {
        write_value(acting.layout->input->format(), acting.input.at(), bits, Precision::exact);
        bits.write_number(std::bit_cast<std::uint64_t>(acting.view_lag));
    }
    return hash_of(bits);
}

void write_text(const std::string& text, BitWriter& out) {
    write_buffer({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, out);
}

std::string read_text(BitReader& in) {
    Buffer bytes;
    read_buffer(bytes, in);
    if (bytes.size() > max_effect_text) in.fail();
    return {bytes.begin(), bytes.end()};
}

}  // namespace

void SideEffectList::write(BitWriter& out) const {
    write_kind(MessageKind::side_effects, out);
    out.write_number(static_cast<std::uint64_t>(tick.number), Subject::tick_order);
    out.write_flag(cut);
    out.write_number(windows.size());
    for (const ListedWindow& window : windows) {
        write_event_key(window.key, out);
        out.write(window.start, hash_bits);
        out.write_number(window.effects.size());
        for (const SideEffect& effect : window.effects) {
            write_event_key(effect.key, out);
            write_text(effect.kind, out);
            write_text(effect.name, out);
        }
    }
}

SideEffectList SideEffectList::read(BitReader& in) {
    SideEffectList list;
    list.tick = {static_cast<std::int64_t>(in.read_number(Subject::tick_order) & max_tick.number)};
    list.cut = in.read_flag();
    list.windows.resize(in.read_below(max_listed_windows + 1));
    std::size_t room = max_listed_effects;
    for (ListedWindow& window : list.windows) {
        window.key = read_event_key(in);
        window.start = static_cast<std::uint32_t>(in.read(hash_bits));
        window.effects.resize(in.read_below(room + 1));
        room -= window.effects.size();
        for (SideEffect& effect : window.effects)
            effect = {read_event_key(in), read_text(in), read_text(in)};
    }
    return list;
}

std::uint32_t hash_member(ActorRecord& member, FieldMask fields, PlayerRecord* viewer) {
    std::uint32_t hash = 0;
    BitWriter bits;
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = member.layout->fields[index];
        bits.clear();
        write_value(field.format(), member.block.at(field.offset), bits, Precision::exact);
        if (viewer != nullptr) Censor(field, member, *viewer).apply(bits);
        hash = hash * 31 + hash_of(bits);
    });
    return hash;
}

void SideEffectRecorder::connect(TickHooks& hooks) {
    hooks.window_opened = [this] { open_window(); };
    hooks.window_closed = [this] { close_window(); };
}

void SideEffectRecorder::watch(PlayerId player, std::function<std::uint32_t()> hash_group) {
    watched_[player] = {std::move(hash_group)};
    world_.on_side_effect = std::bind_front(&SideEffectRecorder::add, this);
}

void SideEffectRecorder::forget(PlayerId player) {
    if (watched_.erase(player) == 0) return;
    current_ = nullptr;
    if (watched_.empty()) world_.on_side_effect = nullptr;
}

SideEffectRecorder::Watched* SideEffectRecorder::key_holder() {
    const ActorRecord* acting = world_.acting;
    const PredictionKey key = world_.window.key;
    if (acting == nullptr || !key || key.origin() == PredictionKey::Origin::server) return nullptr;
    const bool own = acting->role == Role::autonomous_proxy;
    const auto watched = watched_.find(own ? world_.local_player : predicting_player(*acting));
    return watched != watched_.end() && (own || world_.side == Side::server) ? &watched->second
                                                                             : nullptr;
}

void SideEffectRecorder::open_window() {
    if (!world_.on_side_effect) return;
    if (depth_ > 0) {
        ++depth_;
        return;
    }
    current_ = world_.mode != Mode::idle ? key_holder() : nullptr;
    if (current_ == nullptr) return;
    depth_ = 1;
    SideEffectList& list = current_->list;
    list.cut |= list.windows.size() == max_listed_windows;
    if (list.cut) {
        current_ = nullptr;
        return;
    }
    list.windows.push_back(
        {world_.window.key, current_->hash_group() * 31 + hash_causes(*world_.acting)});
}

void SideEffectRecorder::close_window() {
    if (world_.on_side_effect && depth_ > 0) --depth_;
}

void SideEffectRecorder::discard_window() {
    if (current_ == nullptr) return;
    std::vector<ListedWindow>& windows = current_->list.windows;
    current_->effects -= windows.back().effects.size();
    windows.pop_back();
    current_ = nullptr;
}

void SideEffectRecorder::add(std::string_view kind, std::string_view name) {
    if (current_ == nullptr || key_holder() != current_) return;
    if (current_->effects == max_listed_effects) {
        current_->list.cut = true;
        return discard_window();
    }
    ++current_->effects;
    current_->list.windows.back().effects.push_back({world_.window.key,
                                                     std::string(kind.substr(0, max_effect_text)),
                                                     std::string(name.substr(0, max_effect_text))});
}

SideEffectList SideEffectRecorder::take(PlayerId player) {
    Watched& watched = watched_.at(player);
    current_ = nullptr;
    watched.effects = 0;
    watched.list.tick = world_.tick;
    return std::exchange(watched.list, {});
}

}  // namespace ft::detail
