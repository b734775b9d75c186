#include "game.hpp"

namespace ft::fuzz {

std::string_view rule_file() {
    return R"(
tags = ["State.Stunned", "State.Burning", "Cue.Fire", { name = "Cue.Own", visible_to = "owner" }, "Hit"]
redirects = { Old = "State.Burning" }
curves = { Pain = { points = [[1, -1], [2, -3], [4, -4]], interpolation = "cubic" } }

[attributes]
Health = { base = 100, min = 0, max = "Most" }
Most = { derived = [100, "Speed"] }
Damage = { meta = true, drains = "Health" }
Speed = { base = 1, drives = "scale", only_strongest = true }

[effects.Burn]
duration = "200ms"
period = "70ms"
grants = "Old"
cue = "Cue.Fire"
stacking = { limit = 2, duration = "extend", expiry = "drop_one", overflow = "Stun" }
modifiers = { attribute = "Health", value = { curve = "Pain" } }

[effects.Haste]
duration = "300ms"
active_while = { none = "State.Stunned", any_of = [{ all = "State" }, { none = "Hit" }] }
modifiers = { attribute = "Speed", op = "multiply", value = { attribute = "Health", of = "target", coefficient = 0.02, snapshot = false } }
abilities = "Watch"
on_expire = "Hurt"

[effects.Stun]
duration = "70ms"
grants = "State.Stunned"
visible_to = "source"

[effects.Hurt]
chance = 0.8
values = { Depth = 2 }
modifiers = { attribute = "Damage", value = { caller = "Depth" } }

[montages.Swing]
length = "300ms"
sections = [{ name = "A", start = "0s" }, { name = "B", start = "150ms", next = "A" }]
markers = [{ name = "Land", at = "70ms" }]

[abilities.Fire]
cost = { Health = 1 }
cooldown = "200ms"
charges = 2
shared_cooldowns = { All = "40ms" }
instancing = "many"
targeting = { range = 30 }
steps = [{ montage = "Swing" }, { wait_marker = "Land" }, { apply = "Burn", to = "target" }, { event = "Hit" }, { spawn = "Shot" }, { wait_montage = true, timeout = "100ms" }]

[abilities.Hold]
input = "Button"
cancelled_by = "State.Stunned"
steps = [{ cue = "Cue.Own", lasting = true }, { apply = "Haste" }, { dash = 9, length = "70ms" }, { wait_release = true, timeout = "70ms" }, { repeat = 2 }]

[abilities.Aim]
steps = [{ wait_confirm = true, timeout = "100ms" }, { wait_target = true, timeout = "100ms" }, { wait_server = true }, { wait_client = true }, { apply = "Hurt", to = "target" }]

[abilities.React]
policy = "server_initiated"
triggers = { event = "Hit" }
steps = [{ cue = "Cue.Fire" }, { wait_tag = "Old", timeout = "100ms" }, { remove = "Burn", stacks = 1 }]

[abilities.Watch]
passive = true
steps = [{ wait_below = "Health", value = 99 }, { wait_effect = "Burn" }, { wait_event = "Hit" }]

[abilities.Local]
policy = "local_only"
steps = [{ montage = "Swing", rate = 2 }, { wait_press = true, timeout = "100ms" }]
)";
}

}  // namespace ft::fuzz
