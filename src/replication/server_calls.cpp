#include "replication/server_calls.hpp"

#include "replication/messages.hpp"
#include "world/calls.hpp"

namespace ft::detail {

void write_server_call(const OutgoingCall& call, BitWriter& out) {
    write_kind(MessageKind::call, out);
    write_id(call.actor.id(), out);
    out.write_number(call.rpc->index);
    write_buffer(call.arguments, out);
}

ServerCalls::ServerCalls(PlayerRecord& player)
    : player_(player), budgets_(player.world->catalog->rpcs.size()) {}

bool ServerCalls::read(BitReader& in) {
    const Messages& rpcs = player_.world->catalog->rpcs;
    const ActorId actor = read_id(in);
    const std::uint32_t index = in.read_below(rpcs.size());
    if (!in.ok() || rpcs[index].info->rpc.to != To::server) return false;
    if (!spend(rpcs[index])) {
        ++dropped_.over_rate;
        return true;
    }
    Buffer bytes;
    read_buffer(bytes, in);
    Value arguments = decode_message(rpcs[index], bytes);
    if (!in.ok() || !arguments) return false;
    calls_.push_back({actor, &rpcs[index], std::move(arguments)});
    return true;
}

bool ServerCalls::spend(const MessageLayout& rpc) {
    const WorldState& world = *player_.world;
    const double rate = rpc.info->rpc.max_rate;
    Budget& budget = budgets_[rpc.index];
    const auto ticks = static_cast<double>(world.tick - std::exchange(budget.at, world.tick));
    budget.spent = std::max(0.0, budget.spent - ticks * rate / world.catalog->options().tick_rate);
    if (budget.spent + 1 > std::max(rate, 1.0)) return false;
    ++budget.spent;
    return true;
}

void ServerCalls::run() {
    for (const Call& call : calls_) {
        ActorRecord* actor = find_actor(*player_.world, call.actor);
        const auto& validate = call.rpc->info->validate;
        if (actor == nullptr || actor->header().owner != player_.id) {
            ++dropped_.not_owned;
        } else if (validate && !validate(handle(*actor), call.arguments.at())) {
            ++dropped_.invalid;
        } else {
            run_call(*actor, *call.rpc, call.arguments.at(), handle(player_));
        }
    }
    calls_.clear();
}

}  // namespace ft::detail
