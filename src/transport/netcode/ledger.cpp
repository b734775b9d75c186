#include "transport/netcode/ledger.hpp"

#include <algorithm>

namespace ft::transport::netcode {

Ledger::Claim Ledger::claim(const SealedToken& sealed, const PrivateToken& token,
                            const Address& from) {
    TokenId id{sealed.expires, {}};
    std::ranges::copy(Bytes(sealed.bytes).last(tag_size), id.second.begin());
    if (tokens_.size() >= capacity_ && !tokens_.contains(id)) return Claim::no_room;

    const Entry& entry = tokens_.try_emplace(id, Entry{.address = from}).first->second;
    if (entry.spent || entry.address != from) return Claim::taken;

    const Terms& terms = token.terms;
    waiting_[from] = {
        id,
        {token.holder.client_id, terms.timeout(), terms.client_to_server, terms.server_to_client}};
    return Claim::granted;
}

const Ledger::Pending* Ledger::pending(const Address& from) const {
    const auto found = waiting_.find(from);
    return found == waiting_.end() ? nullptr : &found->second.pending;
}

void Ledger::spend(const Address& from) {
    if (const auto waiting = waiting_.extract(from)) tokens_[waiting.mapped().token].spent = true;
}

void Ledger::forget_expired(std::uint64_t unix_seconds) {
    while (!tokens_.empty() && tokens_.begin()->first.first <= unix_seconds) {
        const auto& [id, entry] = *tokens_.begin();
        const auto waiting = waiting_.find(entry.address);
        if (waiting != waiting_.end() && waiting->second.token == id) waiting_.erase(waiting);
        tokens_.erase(tokens_.begin());
    }
}

}  // namespace ft::transport::netcode
