"""Measures how the crowd benchmark's time and memory grow, and what its unkind cases cost."""

import json
import math
from pathlib import Path

from rounds import Runs, command_line, crowd, print_table, ratio, run_rounds

BASE = "B"
FACTORS = (3, 10)

# Each multiplies one thing in variant B: its flag, how many B has, how many of those the flag
# leaves out, and a colour.
SERIES = {"clients": ("--clients", 100, 0, "#1f6fb2"),
          "all actors": ("--actors", 10_000, 0, "#c2571a"),
          "idle actors": ("--far", 8_000, 8_000, "#2e8540")}

UNKIND = {"1,000 spawns and removals a second": "--variant B --churn 1000",
          "A": "--variant A",
          "A on links of 70 kbit/s": "--variant A --kbit 70",
          "1,000 actors in one spot": "--variant B --actors 1000 --side 20"}

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 560, 340, 60, 420, 20, 290


def commands() -> dict[str, list[str]]:
    flags = {BASE: "--variant B"}
    for name, (flag, usual, left_out, _) in SERIES.items():
        for times in FACTORS:
            flags[f"{name} x{times}"] = f"--variant B {flag} {usual * times - left_out}"
    return {name: crowd(line) for name, line in (flags | UNKIND).items()}


def summary(runs: Runs, base: Runs) -> dict[str, float]:
    clients = runs.median("clients")
    return {"cpu_ms": runs.median("cpu_ms"),
            "times_b": ratio(runs, base),
            "updates_tick": runs.median("updates_client_tick") * clients,
            "kb_per_client": runs.median("kb_per_client"),
            "join_ms": runs.median("join_ms")}


def plot(lines: dict[str, dict[str, float]]) -> str:
    """Both axes are logarithmic, so growth in proportion is the diagonal."""
    def x(times: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * math.log10(times), 1)

    def y(times: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * math.log(times / 0.8, 20 / 0.8), 1)

    def text(at_x: float, at_y: float, words: str, style: str = 'text-anchor="middle"') -> str:
        return f'<text x="{at_x}" y="{at_y}" {style}>{words}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             f'<path d="M{x(1)} {y(1)}L{x(10)} {y(10)}" stroke="#888" stroke-dasharray="4"/>',
             text(x(3), HEIGHT - 10, "as many as in variant B, times"),
             text(-y(3.5), 18, "time for a tick, times",
                  'text-anchor="middle" transform="rotate(-90)"')]
    for times in (1, *FACTORS):
        parts += [f'<path d="M{LEFT} {y(times)}H{RIGHT}M{x(times)} {TOP}V{BOTTOM}" stroke="#ddd"/>',
                  text(x(times), BOTTOM + 18, str(times)),
                  text(LEFT - 16, y(times) + 4, str(times))]
    label_y = 0.0
    for name in sorted(SERIES, key=lambda name: -lines[f"{name} x10"]["times_b"]):
        colour = SERIES[name][-1]
        points = [(1, 1.0)] + [(times, lines[f"{name} x{times}"]["times_b"]) for times in FACTORS]
        path = "L".join(f"{x(times)} {y(cost)}" for times, cost in points)
        label_y = max(label_y + 16, y(points[-1][1]) + 4)
        parts += [f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="2"/>',
                  text(RIGHT + 8, label_y, f"{name}: {points[-1][1]:.2f}", f'fill="{colour}"')]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
            'font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n")


def main() -> None:
    parser = command_line("growth", __doc__, rounds=3)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the growth, as SVG")
    options = parser.parse_args()
    if options.plot and not options.plot.parent.is_dir():
        parser.error(f"there is no folder '{options.plot.parent}'")
    results = run_rounds(commands(), options.rounds)
    lines = {name: summary(runs, results[BASE]) for name, runs in results.items()}
    if options.json:
        print(json.dumps(lines))
    else:
        print_table([["", "ms a tick", "times B", "updates a tick", "KB a client", "join ms"]] + [
            [name, *map(format, line.values(), (".3f", ".2f", ".0f", ".0f", ".1f"))]
            for name, line in lines.items()])
    if options.plot:
        options.plot.write_text(plot(lines))


if __name__ == "__main__":
    main()
