#include "orders.hpp"

#include <algorithm>
#include <utility>

#include "author.hpp"

namespace soak {
namespace {

using ft::Verdict;

constexpr ft::Duration input_hold = 250ms;
/// The server forgets pokes on the board after this many more.
constexpr std::uint32_t surely_on_board = 32;

bool is_refusal(std::optional<Verdict> verdict) {
    return verdict && verdict != Verdict::accepted && verdict != Verdict::disconnected;
}

}  // namespace

Input Orders::sample(ft::Actor hero, Dice& dice) {
    if (dice.chance(0.1)) stick_ = {dice.between(-1, 1), dice.between(-1, 1)};
    if (!stage_.plan.presses) return {stick_, mark_for(hero.world().tick() + 1)};
    return {stick_, dice.chance(0.05) ? ++presses_ : std::uint16_t{0}};
}

void Orders::predicted(const Input& input) {
    if (stage_.plan.presses && input.mark != 0) pressed_at_.emplace(input.mark, tick_ + 1);
}

void Orders::ran(const Input& input, ft::Tick tick) {
    if (input.mark == 0) return;
    if (stage_.plan.presses) {
        if (!presses_run_.insert(input.mark).second)
            log_.fail(Check::inputs, "client {}'s press {} ran twice", client_, input.mark);
        const auto pressed = pressed_at_.find(input.mark);
        if (pressed != pressed_at_.end() && pressed->second < tick) log_.reach(Path::press_late);
        return;
    }
    const int age = (mark_for(tick) - input.mark + 32768) % 32768;
    const ft::Duration most =
        input_hold + input_delay + (input_delay > 0s ? 2 : 1) * stage_.plan.tick_length();
    if (age * stage_.plan.tick_length() >= most)
        log_.fail(Check::inputs, "an input of client {} ran {} ticks after the one it was for",
                  client_, age);
}

void Orders::poke(ft::Actor hero, Dice& dice) {
    const Poke command{++stage_.pokes, static_cast<Poke::Spawn>(dice.below(3))};
    const std::uint32_t base = !orders_.empty() && dice.chance(0.3) ? orders_.rbegin()->first : 0;
    Order& order = orders_[command.number] = {.base = base};
    order.prediction =
        hero.command(command, base != 0 ? orders_[base].prediction : ft::Prediction{});
    log_.note("client {} issues poke {} on {}, with the base {}", client_, command.number,
              name(hero.id()), base);
    const ft::PredictionKey key = order.prediction.key();
    if (key && !keys_used_.insert(key.current).second)
        log_.fail(Check::keys, "client {} gave poke {} a used key", client_, command.number);
    keys_.watch(order.prediction, hero.world(), numbered("poke ", command.number),
                std::bind_front(&Orders::decided, this, command.number, hero));
    last_rejected_ = 0;
}

void Orders::predicted(const Poke& poke, const Input& input) {
    Order& order = orders_.at(poke.number);
    if (order.mark == 0 && !stage_.plan.presses) order.mark = input.mark;
}

void Orders::ran(const Poke& poke, ft::Actor hero, const ft::Step& step) {
    const auto fail = [&](const char* how) {
        log_.fail(Check::commands, "client {}'s poke {} ran {}", client_, poke.number, how);
    };
    if (!orders_.contains(poke.number)) return fail("although it was another's");
    Order& order = orders_[poke.number];
    order.by_server = hero.get<Gear>().locked ? Verdict::rejected : Verdict::accepted;
    log_.note("poke {} runs, with the stamp {}", poke.number, step.stamp().number);
    if (std::exchange(last_run_, poke.number) >= poke.number) fail("twice, or out of order");
    if (step.stamp() > step.tick()) fail("before its tick");
    if (step.stamp() < step.tick()) log_.reach(Path::command_late);
    if (order.base != 0 && orders_[order.base].by_server != Verdict::accepted)
        fail("although its base had fallen");
    if (order.mark != 0 && input_delay == 0s && hero.input<Input>().mark != order.mark)
        fail("with another input than that of its stamp");
}

void Orders::decided(std::uint32_t number, ft::Actor hero, Verdict verdict) {
    log_.note("client {} hears of poke {}: verdict {}", client_, number, static_cast<int>(verdict));
    if (verdict == Verdict::disconnected) return;
    const bool accepted = verdict == Verdict::accepted;
    if (accepted != (orders_[number].by_server == Verdict::accepted))
        log_.fail(Check::commands, "client {} got the wrong verdict on poke {}", client_, number);
    if (hero && hero.role() == ft::Role::autonomous_proxy) {
        const std::uint32_t last = hero.get<Gear>().last_poke;
        if (accepted ? last < number : last == number)
            log_.fail(Check::group, "client {}'s state does not match the verdict on poke {}",
                      client_, number);
    }
    if (accepted) return;
    if (const std::uint32_t newer = std::exchange(last_rejected_, number);
        newer != 0 && newer < number)
        log_.fail(Check::keys, "client {} heard of rejections oldest first", client_);
    log_.reach(verdict == Verdict::too_late        ? Path::command_too_late
               : verdict == Verdict::base_rejected ? Path::command_base_rejected
                                                   : Path::command_rejected);
}

void Orders::check(const ft::Client& client) {
    last_rejected_ = 0;
    if (std::exchange(tick_, client.world().tick()) > client.world().tick())
        log_.reach(Path::clock_set_back);
    check_spawns(client.world());
    check_overlays(client);
}

void Orders::check_spawns(const ft::World& world) {
    std::vector<std::uint32_t> seen;
    for (const ft::Actor shot : world.actors<Shot>()) {
        const std::uint32_t number = shot.get<Shot>().poke;
        const auto own = orders_.find(number);
        // Handed to another player, it can no longer be matched, and shows beside the prediction.
        if (own != orders_.end() && !own->second.prediction.verdict() && !shot.owned_here())
            continue;
        if (std::ranges::count(seen, number) != 0)
            log_.fail(Check::spawns, "client {} has two of poke {}'s {}; the second is {}", client_,
                      number, shot.class_name(), name(shot.id()));
        if (own != orders_.end() && is_refusal(own->second.prediction.verdict()))
            log_.fail(Check::spawns, "client {} has the spawn of rejected poke {}", client_,
                      number);
        seen.push_back(number);
    }
}

void Orders::check_overlays(const ft::Client& client) {
    const ft::Actor board = client.world().game_state();
    if (!board) return;
    const std::map<std::uint32_t, int>& drawn = client.view().find(board.id()).get<Board>().pokes;
    for (const auto& [number, times] : drawn) {
        if (times != 1)
            log_.fail(Check::overlays, "client {} draws poke {} twice", client_, number);
    }
    const std::uint32_t oldest = stage_.pokes - std::min(stage_.pokes, surely_on_board);
    for (auto each = orders_.lower_bound(oldest); each != orders_.end(); ++each) {
        auto& [number, order] = *each;
        const bool is_drawn = drawn.contains(number);
        if (is_drawn && !order.drawn && !board.get<Board>().pokes.contains(number))
            log_.reach(Path::overlay_shown);
        if (is_drawn && is_refusal(order.prediction.verdict()))
            log_.fail(Check::overlays, "client {} draws rejected poke {}", client_, number);
        // Elsewhere a rejection or a timeout may take it away.
        if (std::exchange(order.drawn, is_drawn) && !is_drawn && stage_.plan.calm())
            log_.fail(Check::overlays, "poke {} blinks back on client {}", number, client_);
    }
}

std::optional<Failure> Orders::unsettled() const {
    for (const auto& [number, tick] : pressed_at_) {
        if (stage_.plan.calm() && !presses_run_.contains(number))
            return Failure{Check::inputs, fmt::format("press {} never ran", number)};
    }
    return std::nullopt;
}

}  // namespace soak
