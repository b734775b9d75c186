"""Checks C++ files with the build's compiler and clang-tidy, and remembers which were clean.

Usage: tidy.py BUILD_FOLDER FILE...   (from the project's root; `./dev lint` calls it)

A clean result is stored under a hash of all that could change it: the tools, their settings, the
flags and the content of every included file. The checkout's own path is left out of the hash.
"""

import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
SCAN_DEPS = "clang-scan-deps-19"
ROOT = Path.cwd()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "foretick" / "tidy"


@dataclass(frozen=True)
class Unit:
    """A file and the command that compiles it, less its input and output."""

    file: Path
    command: tuple[str, ...]
    built: bool

    @property
    def clang_flags(self) -> list[str]:
        language = "c++-header" if self.file.suffix == ".hpp" else "c++"
        return [*self.command[1:], "-x", language]


def read_units(build: Path) -> dict[Path, Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file, words = Path(entry["file"]), shlex.split(entry["command"])
        if not file.is_relative_to(build):
            units[file] = Unit(file, tuple(words[: words.index("-o")]), built=True)
    return units


def unit_for(file: Path, units: dict[Path, Unit]) -> Unit:
    """A file that the build does not compile borrows the flags of its nearest neighbour."""
    if file in units:
        return units[file]

    def nearness(other: Path) -> tuple[int, bool]:
        return len(os.path.commonpath([file, other])), other.is_relative_to(ROOT / "src")

    return Unit(file, units[max(sorted(units), key=nearness)].command, built=False)


def scan_includes(units: list[Unit]) -> dict[Path, set[Path]]:
    """Every file that each unit reads. A unit that cannot be preprocessed is left out."""
    entries = [
        {
            "directory": str(ROOT),
            "file": str(unit.file),
            "arguments": [unit.command[0], *unit.clang_flags, "-c", str(unit.file)],
        }
        for unit in units
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(entries, database)
        database.flush()
        command = [SCAN_DEPS, "-format=experimental-full", "-compilation-database", database.name]
        scan = subprocess.run(command, capture_output=True, text=True, check=False)
    return {
        Path(job["input-file"]): set(map(real_path, job["file-deps"]))
        for unit in json.loads(scan.stdout)["translation-units"]
        for job in unit["commands"]
    }


@functools.cache
def real_path(name: str) -> Path:
    return Path(name).resolve()


def portable(text: object) -> str:
    return str(text).replace(f"{ROOT}/", "./")


@functools.cache
def describe_file(file: Path) -> str:
    return f"{portable(file)} {hashlib.sha256(file.read_bytes()).hexdigest()}"


def is_as_hashed(file: Path) -> bool:
    return file.exists() and describe_file(file) == describe_file.__wrapped__(file)


@functools.cache
def describe_tool(tool: str) -> str:
    """The version, and the size too, since a distribution's patches may keep the version."""
    version = subprocess.check_output([tool, "--version"], text=True).splitlines()[0]
    return f"{version} {Path(shutil.which(tool) or tool).stat().st_size}"


def stamp_for(unit: Unit, includes: set[Path]) -> Path:
    """The file whose existence says that exactly this input was found clean."""
    configs = [folder / ".clang-tidy" for folder in unit.file.parents]
    inputs = {*includes, *filter(Path.exists, configs), real_path(__file__)}
    facts = [describe_tool(TIDY), describe_tool(unit.command[0])]
    facts += map(portable, [unit.file, *unit.command])
    facts += sorted(map(describe_file, inputs))
    return CACHE / hashlib.sha256("\0".join(facts).encode()).hexdigest()


def compiler_complaints(unit: Unit, build: Path) -> str:
    """Compiles as Ninja does, so that ccache replays the build's warnings instead of compiling."""
    launcher = ["ccache"] if shutil.which("ccache") else []
    with tempfile.TemporaryDirectory() as scratch:
        outputs = ["-MD", "-MT", "unit.o", "-MF", f"{scratch}/unit.d", "-o", f"{scratch}/unit.o"]
        command = [*launcher, *unit.command, *outputs, "-c", str(unit.file)]
        result = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
    return result.stderr or (f"{unit.file}: the compiler failed\n" if result.returncode else "")


def tidy_complaints(unit: Unit) -> str:
    command = [TIDY, "--quiet", str(unit.file), "--", *unit.clang_flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    # A broken .clang-tidy is reported, but does not change the exit code.
    if result.returncode == 0 and "Error parsing" not in result.stderr:
        return ""
    return result.stdout or result.stderr or f"{unit.file}: {TIDY} failed\n"


def check(unit: Unit, includes: set[Path], build: Path) -> bool:
    complaints = (compiler_complaints(unit, build) if unit.built else "") + tidy_complaints(unit)
    verdict = "FAILED" if complaints else "clean"
    sys.stderr.write(f"{complaints}tidy: {os.path.relpath(unit.file)}: {verdict}\n")
    # A file that was saved during the run is no longer the one that was hashed.
    if not complaints and includes and all(map(is_as_hashed, includes)):
        stamp_for(unit, includes).touch()
    return not complaints


def main(build: Path, files: list[Path]) -> int:
    known = read_units(build)
    units = [unit_for(file, known) for file in files]
    includes = scan_includes(units)
    # A header is checked through the sources that include it, and by itself if there are none.
    covered = {file for source in includes if source.suffix == ".cpp" for file in includes[source]}
    units = [unit for unit in units if unit.file.suffix == ".cpp" or unit.file not in covered]
    stale = [
        unit for unit in units
        if unit.file not in includes or not stamp_for(unit, includes[unit.file]).exists()
    ]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(lambda u: check(u, includes.get(u.file, set()), build), stale))
    print(f"tidy: {len(stale)} checked, {len(units) - len(stale)} cached", file=sys.stderr)
    return 0 if all(clean) else 1


if __name__ == "__main__":
    if absent := [tool for tool in (TIDY, SCAN_DEPS) if not shutil.which(tool)]:
        sys.exit(f"tidy: cannot run without {' and '.join(absent)}")
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]]))
