#include "replication/group_meter.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

constexpr CostKey group_itself{CostKind::predicted};

}  // namespace

void GroupMeter::count(Bytes message, std::span<const Word> words) {
    if (message.empty()) return;
    find_owners(words);
    CountingReader in(message);
    in.read_number(group_size_order);
    std::size_t overhead = in.take();
    CostKey last = group_itself;
    for (std::uint64_t next = 0; in.read_flag(); ++next) {
        next += in.read_number();
        if (in.read_flag()) in.read(word_bits);
        const CostKey owner = next < owners_.size() ? owners_[next] : group_itself;
        costs_.add(owner, in.take(), std::exchange(last, owner) != owner ? 1 : 0);
    }
    overhead += in.take();
    while (in.read_flag()) {
        const std::uint64_t serial = in.read_number(list_serial_order);
        read_packed_update(update_, in);
        const auto list = std::ranges::find(lists_, serial, &std::pair<Word, CostKey>::first);
        costs_.add(list != lists_.end() ? list->second : group_itself, in.take());
    }
    costs_.add_rest(group_itself, overhead, in);
}

void GroupMeter::find_owners(std::span<const Word> words) {
    BitReader in({reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()});
    const auto own_what_was_read = [&](const CostKey& owner) {
        owners_.resize(words.size() - in.bits_left() / word_bits, owner);
    };
    owners_.clear();
    lists_.clear();
    const std::size_t head = acknowledgements_ + (catalog_.events.empty() ? 0 : 1);
    for (std::size_t i = 0; i < head; ++i) in.read(word_bits);
    own_what_was_read(group_itself);

    for (std::size_t i = 0; i < max_predicted_actors && in.bits_left() > 0; ++i) {
        GroupMember& member = i < members_.size() ? members_[i] : members_.emplace_back();
        if (!read_member_head(catalog_, member, in)) return;
        own_what_was_read({CostKind::predicted, member.layout});
        for (const FieldMask fields : {member.initial, member.fields}) {
            each_bit(fields, [&](std::uint32_t index) {
                skip_field(member, index, in);
                own_what_was_read(CostKey::of_field(CostKind::predicted, *member.layout, index));
            });
        }
    }
}

void GroupMeter::skip_field(GroupMember& member, std::uint32_t index, BitReader& in) {
    const FieldLayout& field = member.layout->fields[index];
    if (field.format().kind != Format::Kind::keyed) return read_member_field(field, member, in);
    lists_.emplace_back(static_cast<Word>(in.read(word_bits)),
                        CostKey::of_field(CostKind::predicted, *member.layout, index));
}

}  // namespace ft::detail
