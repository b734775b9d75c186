#include "replication/group.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/scalar.hpp"
#include "replication/censor.hpp"
#include "replication/mirror.hpp"

namespace ft::detail {
namespace {

constexpr std::size_t max_words = max_group_bytes / sizeof(Word);

/// Each field starts on a word, so that one whose length varies does not disturb the bits of the
/// rest.
void align(BitWriter& out) { out.write(0, (word_bits - out.bit_count() % word_bits) % word_bits); }

void align(BitReader& in) { in.read(in.bits_left() % word_bits); }

void report_large_fields(const ActorRecord& actor, FieldMask fields) {
    each_bit(fields, [&](std::uint32_t index) {
        actor.world->report(
            ErrorCode::over_limit,
            fmt::format("class {}, field {} is too large to be predicted: the limit is {} bytes "
                        "for a field and {} for an actor",
                        actor.layout->name(), actor.layout->fields[index].name,
                        max_record_field_bytes, max_record_bytes));
    });
}

}  // namespace

void GroupSender::begin(std::optional<Word> events_sent, std::span<const Word> acknowledgements) {
    snapshot_.clear();
    if (events_sent) snapshot_.write(*events_sent, word_bits);
    for (const Word word : acknowledgements) snapshot_.write(word, word_bits);
    members_.clear();
    list_bytes_ = 0;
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
    FirstSend first{actor.id, fields, fields != 0 ? actor.block : Value()};
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = actor.layout->fields[index];
        Censor(field, actor, *actor.predictor).apply(field, first.state);
    });
    return first;
}

GroupListSender::Added GroupSender::add_list(ActorRecord& actor, std::uint32_t index,
                                             const Value& state) {
    const FieldLayout& field = actor.layout->fields[index];
    const Censor censor(field, actor, *actor.predictor);
    const bool whole = censor.idle() && &state == &actor.block;
    if (whole && (actor.touched >> field.component & 1) == 0) {
        if (const auto added = lists_.add_again(actor, index)) return *added;
    }
    list_.clear();
    write_value(field.format(), state.at(field.offset), list_, Precision::exact);
    censor.apply(list_);
    return lists_.add(actor, index, list_.bytes(), whole);
}

void GroupSender::write_fields(ActorRecord& actor, FieldMask fields, const Value& state) {
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = actor.layout->fields[index];
        if (field.format().kind != Format::Kind::keyed) {
            write_value(field.format(), state.at(field.offset), snapshot_, Precision::exact);
            return align(snapshot_);
        }
        const auto [serial, bytes] = add_list(actor, index, state);
        list_bytes_ += bytes;
        snapshot_.write(serial, word_bits);
    });
}

bool GroupSender::add(ActorRecord& actor, FieldMask allowed, FieldMask large) {
    const ClassLayout& layout = *actor.layout;
    FirstSend& first = first_sends_.emplace_back(take_first_send(actor, allowed));
    first.fields &= ~allowed;
    const FieldMask fields = layout.predicted & allowed & ~large;
    const FieldMask left_out = layout.predicted & allowed & large;
    report_large_fields(actor, left_out & ~std::exchange(first.reported, left_out));
    const std::size_t mark = snapshot_.bit_count();
    const std::size_t earlier_list_bytes = list_bytes_;
    write_id(actor.id, snapshot_);
    snapshot_.write_number(layout.index);
    snapshot_.write_flag(actor.controller != nullptr);
    snapshot_.write_number(actor.spawn_key.current);
    if (actor.spawn_key) snapshot_.write_number(static_cast<std::uint64_t>(actor.born.number));
    snapshot_.write_number(fields);
    snapshot_.write_number(layout.predicted & layout.resetting & ~allowed & ~first.fields);
    snapshot_.write_number(first.fields & ~large);
    align(snapshot_);
    write_fields(actor, first.fields & ~large, first.state);
    write_fields(actor, fields, actor.block);
    if (snapshot_.bytes().size() + list_bytes_ <= max_group_bytes) {
        members_.push_back(actor.id);
        return true;
    }
    snapshot_.rewind(mark);
    lists_.remove(actor);
    list_bytes_ = earlier_list_bytes;
    return false;
}

void GroupSender::freeze_members() {
    static_assert(max_predicted_actors <= 64);
    frozen_members_ = members_;
    departed_ = 0;
}

bool GroupSender::finish(Tick now) {
    for (std::size_t i = 0; i < frozen_members_.size(); ++i) {
        if (!std::ranges::binary_search(members_, frozen_members_[i]))
            departed_ |= std::uint64_t{1} << i;
    }

    const Bytes bytes = snapshot_.bytes();
    const std::size_t size = bytes.size() / sizeof(Word);
    if (size != words_.size()) last_change_ = now;
    words_.resize(size);
    changed_at_.resize(size, now);
    for (std::size_t i = 0; i < size; ++i) {
        const auto word = load<Word>(&bytes[i * sizeof(Word)]);
        if (std::exchange(words_[i], word) != word) last_change_ = changed_at_[i] = now;
    }

    last_change_ = std::max(last_change_, lists_.finish(now));

    message_.clear();
    if (last_change_ <= acknowledged_) return !members_.empty();
    message_.write_number(size, group_size_order);
    std::size_t next = 0;
    for (std::size_t i = 0; i < size; ++i) {
        if (changed_at_[i] <= acknowledged_) continue;
        message_.write_flag(true);
        message_.write_number(i - std::exchange(next, i + 1));
        if (message_.write_flag(words_[i] != 0)) message_.write(words_[i], word_bits);
    }
    message_.write_flag(false);
    lists_.write(acknowledged_, message_);
    return true;
}

void GroupSender::prefetch() const {
    prefetch_items(words_);
    prefetch_items(changed_at_);
    prefetch_items(snapshot_.bytes());
    prefetch_items(message_.bytes());
    prefetch_items(first_sends_);
    prefetch_items(members_);
    lists_.prefetch();
}

std::size_t GroupSender::memory() const {
    return words_.capacity() * sizeof(Word) + changed_at_.capacity() * sizeof(Tick) +
           snapshot_.memory() + message_.memory() + lists_.memory() + list_.memory();
}

bool GroupReceiver::apply(Tick tick, Bytes message, std::uint64_t departed) {
    if (tick < tick_) return false;
    tick_ = tick;
    departed_ = departed;
    news_ = true;
    if (message.empty()) return true;
    BitReader in(message);
    words_.resize(in.read_below(max_words + 1, group_size_order));
    for (std::size_t next = 0; in.read_flag(); ++next) {
        next += in.read_below(words_.size() - next);
        const auto word = static_cast<Word>(in.read_flag() ? in.read(word_bits) : 0);
        if (!in.ok()) return false;
        words_[next] = word;
    }
    return lists_.apply(in);
}

void read_member_field(const FieldLayout& field, GroupMember& member, BitReader& in) {
    read_value(field.format(), member.state.at(field.offset), in, Precision::exact);
    align(in);
}

void GroupReceiver::read_fields(FieldMask fields, GroupMember& member, BitReader& in) {
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = member.layout->fields[index];
        if (field.format().kind != Format::Kind::keyed) return read_member_field(field, member, in);
        const auto serial = static_cast<Word>(in.read(word_bits));
        if (!lists_.read(serial, field.format(), member.state.at(field.offset),
                         member.list_versions[field.packed_index]))
            in.fail();
    });
}

bool read_member_head(const Catalog& catalog, GroupMember& member, BitReader& in) {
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
    if (std::exchange(member.layout, &layout) != &layout) {
        member.state = layout.defaults;
        member.list_versions.assign(static_cast<std::size_t>(std::popcount(layout.packed)), 0);
    }
    align(in);
    return true;
}

bool GroupReceiver::read_member(const Catalog& catalog, GroupMember& member, BitReader& in) {
    if (!read_member_head(catalog, member, in)) return false;
    read_fields(member.initial, member, in);
    read_fields(member.fields, member, in);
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
    for (std::size_t i = count; i-- > 0;) {
        if ((departed_ >> i & 1) != 0)
            members.erase(members.begin() + static_cast<std::ptrdiff_t>(i));
    }
    lists_.forget_unread();
    has_members_ = !members.empty();
    return in.ok();
}

}  // namespace ft::detail
