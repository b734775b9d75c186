#include "replication/group.hpp"

#include <algorithm>

#include "core/scalar.hpp"
#include "replication/mirror.hpp"

namespace ft::detail {
namespace {

constexpr unsigned word_bits = 32;
constexpr std::size_t max_words = max_group_bytes / sizeof(Word);
constexpr unsigned size_order = 6;

/// Each field starts on a word, so that one whose length varies does not disturb the bits of the
/// rest.
void align(BitWriter& out) { out.write(0, (word_bits - out.bit_count() % word_bits) % word_bits); }

void align(BitReader& in) { in.read(in.bits_left() % word_bits); }

void write_fields(const ClassLayout& layout, FieldMask fields, const Value& state, BitWriter& out) {
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        write_value(field.format(), state.at(field.offset), out, Precision::exact);
        align(out);
    });
}

void read_fields(const ClassLayout& layout, FieldMask fields, Value& state, BitReader& in) {
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        read_value(field.format(), state.at(field.offset), in, Precision::exact);
        align(in);
    });
}

bool read_member(const Catalog& catalog, GroupMember& member, BitReader& in) {
    member.id = read_id(in);
    const std::uint32_t class_index = in.read_below(catalog.shared_classes);
    member.controlled = in.read_flag();
    member.spawn_key = {in.read_number()};
    member.born = {member.spawn_key ? static_cast<std::int64_t>(in.read_number() & max_tick.number)
                                    : 0};
    member.fields = in.read_number();
    member.reset = in.read_number();
    member.initial = in.read_number();
    if (!in.ok() || source_of(member.id) == IdSource::client) return false;
    const ClassLayout& layout = catalog.classes[class_index];
    if (((member.fields | member.reset | member.initial) & ~layout.predicted) != 0) return false;
    if (std::exchange(member.layout, &layout) != &layout) member.state = layout.defaults;
    align(in);
    read_fields(layout, member.initial, member.state, in);
    read_fields(layout, member.fields, member.state, in);
    return in.ok();
}

}  // namespace

void GroupSender::begin(std::optional<Word> events_sent, std::span<const Word> acknowledgements) {
    snapshot_.clear();
    if (events_sent) snapshot_.write(*events_sent, word_bits);
    for (const Word word : acknowledgements) snapshot_.write(word, word_bits);
    has_members_ = false;
    last_first_sends_.swap(first_sends_);
    first_sends_.clear();
}

GroupSender::FirstSend GroupSender::take_first_send(ActorRecord& actor, FieldMask allowed) {
    const auto known = std::ranges::find(last_first_sends_, actor.id, &FirstSend::id);
    if (known != last_first_sends_.end()) return std::move(*known);
    const ConditionSet& conditions = actor.layout->field_conditions;
    const Facts facts =
        conditions.actor_facts(actor) | conditions.viewer_facts(actor, *actor.predictor);
    const FieldMask fields =
        conditions.evaluate(facts | initial_fact) & actor.layout->predicted & ~allowed;
    return {actor.id, fields, fields != 0 ? actor.block : Value()};
}

bool GroupSender::add(ActorRecord& actor, FieldMask allowed, FieldMask large) {
    const ClassLayout& layout = *actor.layout;
    FirstSend& first = first_sends_.emplace_back(take_first_send(actor, allowed));
    first.fields &= ~allowed;
    const FieldMask fields = layout.predicted & allowed & ~large;
    const std::size_t mark = snapshot_.bit_count();
    write_id(actor.id, snapshot_);
    snapshot_.write_number(layout.index);
    snapshot_.write_flag(actor.controller != nullptr);
    snapshot_.write_number(actor.spawn_key.current);
    if (actor.spawn_key) snapshot_.write_number(static_cast<std::uint64_t>(actor.born.number));
    snapshot_.write_number(fields);
    snapshot_.write_number(layout.predicted & layout.resetting & ~allowed & ~first.fields);
    snapshot_.write_number(first.fields & ~large);
    align(snapshot_);
    write_fields(layout, first.fields & ~large, first.state, snapshot_);
    write_fields(layout, fields, actor.block, snapshot_);
    const bool fits = snapshot_.bytes().size() <= max_group_bytes;
    if (!fits) snapshot_.rewind(mark);
    has_members_ |= fits;
    return fits;
}

bool GroupSender::finish(Tick now) {
    const Bytes bytes = snapshot_.bytes();
    const std::size_t size = bytes.size() / sizeof(Word);
    if (size != words_.size()) last_change_ = now;
    words_.resize(size);
    changed_at_.resize(size, now);
    for (std::size_t i = 0; i < size; ++i) {
        const auto word = load<Word>(&bytes[i * sizeof(Word)]);
        if (std::exchange(words_[i], word) != word) last_change_ = changed_at_[i] = now;
    }

    message_.clear();
    if (last_change_ <= acknowledged_) return has_members_;
    message_.write_number(size, size_order);
    std::size_t next = 0;
    for (std::size_t i = 0; i < size; ++i) {
        if (changed_at_[i] <= acknowledged_) continue;
        message_.write_flag(true);
        message_.write_number(i - std::exchange(next, i + 1));
        if (message_.write_flag(words_[i] != 0)) message_.write(words_[i], word_bits);
    }
    message_.write_flag(false);
    return true;
}

std::size_t GroupSender::memory() const {
    return words_.capacity() * sizeof(Word) + changed_at_.capacity() * sizeof(Tick) +
           snapshot_.memory() + message_.memory();
}

bool GroupReceiver::add_part(Tick tick, std::uint32_t part, bool last, Bytes bytes) {
    if (part == 0) {
        message_.clear();
        message_tick_ = tick;
        parts_ = 0;
    }
    if (tick != message_tick_ || part != parts_) return true;  // An earlier part was lost.
    ++parts_;
    message_.insert(message_.end(), bytes.begin(), bytes.end());
    if (!last) return message_.size() <= 2 * max_group_bytes;
    tick_ = std::exchange(message_tick_, never);
    news_ = true;
    return message_.empty() || apply();
}

bool GroupReceiver::apply() {
    BitReader in(message_);
    words_.resize(in.read_below(max_words + 1, size_order));
    for (std::size_t next = 0; in.read_flag(); ++next) {
        next += in.read_below(words_.size() - next);
        const auto word = static_cast<Word>(in.read_flag() ? in.read(word_bits) : 0);
        if (!in.ok()) return false;
        words_[next] = word;
    }
    return in.ok();
}

bool GroupReceiver::read(const Catalog& catalog, std::span<Word> acknowledgements,
                         std::vector<GroupMember>& members) {
    BitReader in(
        {reinterpret_cast<const std::uint8_t*>(words_.data()), words_.size() * sizeof(Word)});
    if (!catalog.events.empty()) in.read(word_bits);
    for (Word& word : acknowledgements) word = static_cast<Word>(in.read(word_bits));
    std::size_t count = 0;
    for (; in.bits_left() > 0; ++count) {
        if (count == max_predicted_actors) return false;
        if (count == members.size()) members.emplace_back();
        if (!read_member(catalog, members[count], in)) return false;
        if (count > 0 && members[count].id <= members[count - 1].id) return false;
    }
    members.resize(count);
    has_members_ = count > 0;
    return in.ok();
}

}  // namespace ft::detail
