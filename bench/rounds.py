"""Runs benchmarks in turn, round after round, so that a noisy machine disturbs them alike."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build"

Line = dict[str, Any]


class Runs(list[Line]):
    """The lines of JSON that one command gave."""

    def median(self, key: str) -> float:
        return float(statistics.median(line[key] for line in self))

    def spread(self, key: str) -> str:
        return f"{min(line[key] for line in self):.3f}-{max(line[key] for line in self):.3f}"


def ratio(runs: Runs, others: Runs, key: str = "cpu_ms") -> float:
    """The median of the ratios within each round."""
    return float(statistics.median(a[key] / b[key] for a, b in zip(runs, others)))


def crowd(flags: str) -> list[str]:
    return [str(BUILD / "bin" / "bench-crowd"), "--json", *flags.split()]


def colyseus(variant: str) -> list[str]:
    return ["node", str(BUILD / "colyseus" / "crowd.mjs"), "--variant", variant]


def round_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 100):
        raise argparse.ArgumentTypeError("must be from 1 to 100")
    return int(text)


def command_line(name: str, purpose: str | None, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"./dev bench {name}", description=purpose)
    parser.add_argument("--rounds", type=round_count, default=rounds, metavar="N",
                        help=f"how often to run each, from 1 to 100 ({rounds})")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    return parser


def run_once(name: str, command: list[str]) -> Line:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"bench: {name} failed with status {done.returncode} {done.stdout.strip()}")
    line: Line = json.loads(done.stdout.splitlines()[-1])
    return line


def run_rounds(commands: dict[str, list[str]], rounds: int) -> dict[str, Runs]:
    results = {name: Runs() for name in commands}
    for number in range(1, rounds + 1):
        for name, command in commands.items():
            print(f"round {number} of {rounds}: {name} ", end="", file=sys.stderr, flush=True)
            results[name].append(run_once(name, command))
            print(f"{results[name][-1]['cpu_ms']:.3f} ms", file=sys.stderr)
    return results


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    print()
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())
