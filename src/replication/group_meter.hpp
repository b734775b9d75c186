#pragma once

#include <span>
#include <utility>
#include <vector>

#include "replication/cost_table.hpp"
#include "replication/group.hpp"

namespace ft::detail {

/// Counts the bits of a prediction group's message by the fields whose words it holds.
class GroupMeter {
public:
    /// `acknowledgements` is how many words the layer above puts in the group.
    GroupMeter(const Catalog& catalog, std::size_t acknowledgements, CostTable& costs)
        : catalog_(catalog), acknowledgements_(acknowledgements), costs_(costs) {}

    /// `words` are the whole group, with that message applied.
    void count(Bytes message, std::span<const Word> words);

private:
    void find_owners(std::span<const Word> words);
    void skip_field(GroupMember& member, std::uint32_t index, BitReader& in);

    const Catalog& catalog_;
    std::size_t acknowledgements_;
    CostTable& costs_;
    std::vector<CostKey> owners_;                  // For each word.
    std::vector<std::pair<Word, CostKey>> lists_;  // By their serial numbers.
    std::vector<GroupMember> members_;             // This and the next are scratch space.
    PackedUpdate update_;
};

}  // namespace ft::detail
