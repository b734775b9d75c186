"""Runs the crowd benchmark in turn with @colyseus/schema, and compares both with our targets."""

import json
import sys
from typing import NamedTuple

from rounds import Line, Runs, colyseus, command_line, crowd, print_table, ratio, run_rounds


class Target(NamedTuple):
    peer: str  # The variant of the peer's that our time is a share of.
    time: float
    bytes: float
    erratic_bytes: float
    kb: float = 128


TARGETS = {"A": Target("A", 1.5, 1.7, 2.8),
           "B": Target("B", 1 / 25, 1.9, 3.0),
           "C": Target("B", 1 / 20, 2.7, 3.8)}


def figures(results: dict[str, Runs]) -> Line:
    """For each of our variants, each figure with its target."""
    lines = {}
    for name, target in TARGETS.items():
        ours, peers = results[f"Foretick {name}"], results[f"Colyseus {target.peer}"]
        lines[name] = {
            "time_ratio": (ratio(ours, peers), target.time),
            "bytes_update": (ours.median("bytes_update"), target.bytes),
            "bytes_update_erratic": (results[f"erratic {name}"].median("bytes_update"),
                                     target.erratic_bytes),
            "kb_per_client": (ours.median("kb_per_client"), target.kb)}
    return lines


def print_text(timed: dict[str, Runs], judged: Line) -> None:
    print_table([["", "median ms a tick", "spread", "bytes an update"]] + [
        [name, f"{runs.median('cpu_ms'):.3f}", runs.spread("cpu_ms"),
         f"{runs.median('bytes_update'):.2f}"] for name, runs in sorted(timed.items())])
    rows = [["", "figure", "measured", "at most", ""]]
    for name, line in judged.items():
        for key, (value, most) in line.items():
            label = f"time, over Colyseus {TARGETS[name].peer}" if key == "time_ratio" else key
            rows.append([name, label, f"{value:.3g}", f"{most:.3g}",
                         "holds" if value <= most else "MISSED"])
    print_table(rows)


def main() -> int:
    options = command_line("compare", __doc__, rounds=5).parse_args()
    timed = run_rounds({"Colyseus A": colyseus("A"), "Foretick A": crowd("--variant A"),
                        "Foretick B": crowd("--variant B"), "Colyseus B": colyseus("B"),
                        "Foretick C": crowd("--variant C")}, options.rounds)
    # Bytes are the same on every run.
    erratic = run_rounds({f"erratic {name}": crowd(f"--variant {name} --erratic --runs 1")
                          for name in TARGETS}, 1)
    judged = figures(timed | erratic)
    if options.json:
        print(json.dumps({
            "cpu_ms": {name: [line["cpu_ms"] for line in runs] for name, runs in timed.items()},
            **{name: {key: round(value, 4) for key, (value, _) in line.items()}
               for name, line in judged.items()}}))
    else:
        print_text(timed, judged)
    # A noisy machine can miss a time, but not a size.
    return int(any(value > most for line in judged.values()
                   for key, (value, most) in line.items() if key != "time_ratio"))


if __name__ == "__main__":
    sys.exit(main())
