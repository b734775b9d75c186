"""Plants the bugs of apps/soak/bugs.toml, and requires the fault simulator to catch each.

Usage: plant.py BUILD_FOLDER [NAME...]
       plant.py --check          only that each bug still fits its file

A bug goes into a copy of its file. That is compiled with the rest of its batch and linked ahead of
the library, and so takes the place of the real one.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_SEEDS = 100


@dataclass
class Bug:
    name: str
    checker: str
    file: str
    find: str
    put: str

    def planted(self) -> str:
        pattern = r"\s+".join(re.escape(word) for word in self.find.split())
        source = (ROOT / self.file).read_text(encoding="utf-8")
        text, count = re.subn(pattern, lambda _: self.put, source)
        if count != 1:
            sys.exit(f"soak: the bug {self.name} fits {count} places in {self.file}, not one")
        return text


def read_bugs(names: list[str]) -> list[Bug]:
    table = tomllib.loads((ROOT / "apps/soak/bugs.toml").read_text(encoding="utf-8"))
    for name in names:
        if name not in table:
            sys.exit(f"soak: there is no bug '{name}'; choose from: {' '.join(table)}")
    return [Bug(name, **table[name]) for name in names or table]


def with_output(command: list[str], output: Path) -> list[str]:
    at = command.index("-o") + 1
    return [*command[:at], str(output), *command[at + 1:]]


def members(file: Path) -> list[Path]:
    """The sources that are compiled as this file, which may be a batch of them."""
    if file.parent.parent.name != "batches":
        return [file]
    return [(file.parent / name).resolve() for name in re.findall('"(.+)"', file.read_text())]


def build(bug: Bug, folder: Path, scratch: Path) -> Path:
    source, batch = scratch / "bug.cpp", scratch / "batch.cpp"
    planted, program = scratch / "bug.o", scratch / "soak"
    source.write_text(bug.planted(), encoding="utf-8")
    entries = json.loads((folder / "compile_commands.json").read_text(encoding="utf-8"))
    entry = next(each for each in entries if ROOT / bug.file in members(Path(each["file"])))
    batch.write_text("".join(f'#include "{source if each == ROOT / bug.file else each}"\n'
                             for each in members(Path(entry["file"]))), encoding="utf-8")
    compiling = with_output(shlex.split(entry["command"]), planted)
    compiling[compiling.index(entry["file"])] = str(batch)
    subprocess.run([*compiling, "-O1", "-w"], cwd=folder, check=True)

    last_step = ["ninja", "-t", "commands", "-s", "bin/soak"]
    steps = subprocess.check_output(last_step, cwd=folder, text=True)
    words = [word for word in shlex.split(steps) if word not in (":", "&&")]
    linking = with_output(words, program)
    linking.insert(linking.index("-o"), str(planted))
    subprocess.run(linking, cwd=folder, check=True)
    return program


def hunt(bug: Bug, program: Path) -> bool:
    """Another checker may be the quicker on a seed, so it goes on until the right one is."""
    others: set[str] = set()
    for seed in range(1, MOST_SEEDS + 1):
        run = subprocess.run([program, "--seeds", str(seed)], capture_output=True, check=False)
        checkers = {each["checker"] for each in json.loads(run.stdout.splitlines()[-1])["failed"]}
        if bug.checker in checkers:
            earlier = f", and earlier by {', '.join(sorted(others))}" if others else ""
            print(f"{bug.name}: caught by {bug.checker} on seed {seed}{earlier}", flush=True)
            return True
        others |= checkers
    print(f"{bug.name}: NOT caught by {bug.checker} in {MOST_SEEDS} seeds", flush=True)
    return False


def main() -> int:
    if sys.argv[1] == "--check":
        print(f"{len([bug.planted() for bug in read_bugs([])])} bugs fit their files")
        return 0
    bugs = read_bugs(sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch:
        missed = [bug.name for bug in bugs
                  if not hunt(bug, build(bug, Path(sys.argv[1]).resolve(), Path(scratch)))]
    print(json.dumps({"bugs": len(bugs), "missed": missed}))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
