#include "world/calls.hpp"

#include <fmt/format.h>

#include "world/sight.hpp"
#include "world/witness.hpp"

namespace ft::detail {
namespace {

Result<OutgoingCall> prepare(ActorRecord& actor, const MessageLayout& rpc, const void* message) {
    const std::size_t limit = rpc.info->rpc.reliable ? max_value_bytes : max_unreliable_call_bytes;
    return encode_message(*actor.world, rpc, message, limit).map([&](Buffer arguments) {
        return OutgoingCall{handle(actor), &rpc, std::move(arguments)};
    });
}

Result<> call_server(ActorRecord& actor, const MessageLayout& rpc, const void* message) {
    WorldState& world = *actor.world;
    if (actor.role == Role::authority) {
        if (rpc.info->validate && !rpc.info->validate(handle(actor), message)) return {};
        run_call(actor, rpc, message, handle(find_player(world, world.local_player)));
        return {};
    }
    if (!handle(actor).owned_here()) {
        return failure(ErrorCode::not_allowed,
                       fmt::format("cannot call {} on a {} that this client does not own",
                                   rpc.name(), actor.layout->name()));
    }
    return prepare(actor, rpc, message).and_then(world.send_to_server);
}

Result<> call_clients(ActorRecord& actor, const MessageLayout& rpc, const void* message) {
    WorldState& world = *actor.world;
    if (actor.role != Role::authority) return {};
    if (world.side == Side::server) {
        if (world.outbox.size() == max_calls_in_a_tick) {
            return failure(ErrorCode::over_limit,
                           fmt::format("cannot call {}: the limit is {} calls in a tick",
                                       rpc.name(), max_calls_in_a_tick));
        }
        Result<OutgoingCall> outgoing = prepare(actor, rpc, message);
        if (!outgoing) return tl::unexpected(outgoing.error());
        outgoing->audience = audience_of(actor, rpc);
        const bool runs_here = runs_on_server(actor, *outgoing);
        world.outbox.push_back(std::move(*outgoing));
        if (!runs_here) return {};
    }
    run_call(actor, rpc, message, {});
    return {};
}

}  // namespace

std::optional<std::vector<PlayerId>> audience_of(ActorRecord& actor, const MessageLayout& rpc) {
    const ConditionSet& condition = rpc.audience;
    const bool to_all = rpc.info->rpc.to == To::all;
    if (to_all && condition.always_true()) return std::nullopt;
    const Facts facts = condition.actor_facts(actor);
    std::vector<PlayerId> audience;
    const auto consider = [&](PlayerRecord& player) {
        if (player.id == PlayerId::none) return;
        if (condition.evaluate(facts | condition.viewer_facts(actor, player)) != 0)
            audience.push_back(player.id);
    };
    if (to_all) {
        std::ranges::for_each(actor.world->players, consider);
    } else if (PlayerRecord* owner = find_player(*actor.world, actor.header().owner)) {
        consider(*owner);
    }
    std::ranges::sort(audience);
    return audience;
}

bool runs_on_server(ActorRecord& actor, const OutgoingCall& call) {
    PlayerRecord* host = find_player(*actor.world, actor.world->local_player);
    if (host == nullptr) return call.rpc->info->rpc.to == To::all;
    return call.is_for(host->id) && !hidden_from_host(actor);
}

Result<> call(ActorRecord& actor, TypeKey type, const void* message) {
    const MessageLayout* rpc = find_message(actor.world->catalog->rpcs, type);
    if (rpc == nullptr) {
        return failure(ErrorCode::bad_argument,
                       "this type is no remote function; describe it with game.rpc");
    }
    if (actor.world->mode == Mode::resimulating) return {};
    return rpc->info->rpc.to == To::server ? call_server(actor, *rpc, message)
                                           : call_clients(actor, *rpc, message);
}

void run_call(ActorRecord& actor, const MessageLayout& rpc, const void* message, Player sender) {
    if (Witness* witness = clients_witness(*actor.world)) witness->note_run(actor, rpc, message);
    if (const auto* handler = find_handler(actor.layout->info->on_call, rpc.part.type.key)) {
        (*handler)(handle(actor), message, sender);
    }
}

Result<Buffer> encode_message(WorldState& world, const MessageLayout& message, const void* value,
                              std::size_t limit) {
    BitWriter out;
    const Misfit misfit = write_value(message.format(), value, out);
    if (misfit.kind == Misfit::Kind::cut) {
        return failure(ErrorCode::over_limit,
                       fmt::format("{}.{} is longer than its description allows", message.name(),
                                   misfit.name));
    }
    if (out.bytes().size() > limit) {
        return failure(ErrorCode::over_limit,
                       fmt::format("{} takes {} bytes, and the limit is {}", message.name(),
                                   out.bytes().size(), limit));
    }
    if (misfit) {
        world.report(ErrorCode::out_of_range, fmt::format("{}.{} was out of range, and was clamped",
                                                          message.name(), misfit.name));
    }
    return Buffer(out.bytes().begin(), out.bytes().end());
}

Value decode_message(const MessageLayout& message, Bytes bytes) {
    Value value(message.part);
    BitReader in(bytes);
    read_value(message.format(), value.at(), in);
    if (!in.ok()) value.reset();
    return value;
}

}  // namespace ft::detail
