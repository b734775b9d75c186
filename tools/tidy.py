"""Checks C++ files with the build's compiler and clang-tidy, and remembers which were clean.

Usage: tidy.py BUILD_FOLDER FILE...   (from the project's root; `./dev lint` calls it)

A clean result is stored under a hash of all that could change it: the tools, their settings, the
flags and the content of every included file. The checkout's own path is left out of the hash.

Parsing headers is most of clang-tidy's work, so the sources of a folder are checked as one batch.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from batch import Batch, can_share

TIDY = "clang-tidy-22"
SCAN_DEPS = "clang-scan-deps-22"
ROOT = Path.cwd()
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "foretick" / "tidy"
SCRIPTS = [Path(__file__).resolve().with_name(name) for name in ("tidy.py", "batch.py")]
ONLY_FOR_GCC = ("-Winvalid-pch", "-Wno-subobject-linkage")
MEMBER = re.compile(r'^#include "(.+)"$', re.MULTILINE)
FINDING = re.compile(r"^(.+?):(\d+):\d+: (?:fatal )?(?:error|warning): ", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    """A file and the command that compiles it, less its input and output."""

    file: Path
    command: tuple[str, ...]
    built_as: Path | None

    @property
    def clang_flags(self) -> list[str]:
        language = "c++-header" if self.file.suffix == ".hpp" else "c++"
        # Without the precompiled header, which is for g++ and would hide a missing include.
        flags = [flag for flag in self.command[1:] if flag not in ONLY_FOR_GCC]
        if "-include" in flags:
            del flags[flags.index("-include"):flags.index("-include") + 2]
        return [*flags, "-x", language]


def read_units(build: Path) -> dict[Path, Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file, words = Path(entry["file"]), shlex.split(entry["command"])
        sources = [] if file.is_relative_to(build) else [file]
        if file.is_relative_to(build / "batches"):
            names = MEMBER.findall(file.read_text())
            sources = [real_path(f"{file.parent}/{name}") for name in names]
        for source in sources:
            units[source] = Unit(source, tuple(words[: words.index("-o")]), built_as=file)
    return units


def unit_for(file: Path, units: dict[Path, Unit]) -> Unit:
    """A file that the build does not compile borrows the flags of its nearest neighbour."""
    if file in units:
        return units[file]

    def nearness(other: Path) -> tuple[int, bool]:
        return len(os.path.commonpath([file, other])), other.is_relative_to(ROOT / "src")

    return Unit(file, units[max(sorted(units), key=nearness)].command, built_as=None)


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
    inputs = {*includes, *filter(Path.exists, configs), *SCRIPTS}
    facts = [describe_tool(TIDY), describe_tool(unit.command[0])]
    facts += map(portable, [unit.file, *unit.command])
    facts += sorted(map(describe_file, inputs))
    return CACHE / hashlib.sha256("\0".join(facts).encode()).hexdigest()


@functools.cache
def compiler_complaints(file: Path, flags: tuple[str, ...], build: Path) -> str:
    """Compiles as Ninja does, so that ccache replays the build's warnings instead of compiling."""
    launcher = ["ccache"] if shutil.which("ccache") else []
    with tempfile.TemporaryDirectory() as scratch:
        outputs = ["-MD", "-MT", "unit.o", "-MF", f"{scratch}/unit.d", "-o", f"{scratch}/unit.o"]
        command = [*launcher, *flags, *outputs, "-c", str(file)]
        result = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
    return result.stderr or (f"{file}: the compiler failed\n" if result.returncode else "")


def run_tidy(file: Path, flags: list[str], *options: str) -> str:
    command = [TIDY, "--quiet", *options, str(file), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    # A broken .clang-tidy is reported, but does not change the exit code.
    if result.returncode == 0 and "Error parsing" not in result.stderr:
        return ""
    return result.stdout or result.stderr or f"{file}: {TIDY} failed\n"


def run_tidy_on_text(text: str, file: Path, flags: list[str]) -> str:
    """As if `file` held the text, so that its folder's headers and settings apply."""
    with tempfile.TemporaryDirectory() as scratch:
        source, overlay = Path(scratch, "source.cpp"), Path(scratch, "overlay.json")
        source.write_text(text)
        entry = {"type": "file", "name": str(file), "external-contents": str(source)}
        mapping = {"version": 0, "use-external-names": False, "roots": [entry]}
        overlay.write_text(json.dumps(mapping))
        return run_tidy(file, [*flags, "-ferror-limit=0"], f"--vfsoverlay={overlay}")


def tidy_complaints(files: list[Path], flags: list[str]) -> dict[Path, str]:
    """A source that a batch blames is judged alone, as it may only clash with a neighbour."""
    if len(files) <= 1:
        return {file: run_tidy(file, flags) for file in files}
    batch, joined = Batch(files), files[0].with_name("lint-batch.cpp")
    output = run_tidy_on_text(batch.text, joined, flags)
    blamed = {
        batch.file_at(int(line)) if Path(name) == joined else None
        for name, line in FINDING.findall(output)
    }
    broken = "[clang-diagnostic-error]" in output
    if broken and blamed == {None}:  # Two headers may clash, too.
        return {file: run_tidy(file, flags) for file in files}
    suspects = {file: run_tidy(file, flags) for file in files if file in blamed}
    if not suspects:
        return dict.fromkeys(files, output)
    for file in suspects:
        if not suspects[file]:
            sys.stderr.write(f"tidy: {os.path.relpath(file)}: clashes with its folder's batch\n")
    others = [file for file in files if file not in suspects]
    # An error hides later warnings, and a header's finding may be due to any of the sources.
    if broken or None in blamed:
        return suspects | tidy_complaints(others, flags)
    return suspects | dict.fromkeys(others, "")


def into_batches(units: list[Unit]) -> list[list[Unit]]:
    """The largest come first, so that all cores finish at about the same time."""
    batches = defaultdict(list)
    for unit in units:
        batches[unit.file.parent if can_share(unit.file) else unit.file, unit.command].append(unit)
    return sorted(batches.values(), key=len, reverse=True)


def check(units: list[Unit], includes: dict[Path, set[Path]], build: Path) -> bool:
    complaints = tidy_complaints([unit.file for unit in units], units[0].clang_flags)
    for unit in units:
        if unit.built_as:
            complaints[unit.file] += compiler_complaints(unit.built_as, unit.command, build)
        read = includes.get(unit.file)
        # A file that was saved during the run is no longer the one that was hashed.
        if not complaints[unit.file] and read and all(map(is_as_hashed, read)):
            stamp_for(unit, read).touch()
    failed = any(complaints.values())
    name = os.path.relpath(os.path.commonpath(list(complaints)))
    verdict = "FAILED" if failed else "clean"
    sys.stderr.write("".join(dict.fromkeys(complaints.values())) + f"tidy: {name}: {verdict}\n")
    return not failed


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
        clean = list(pool.map(lambda batch: check(batch, includes, build), into_batches(stale)))
    print(f"tidy: {len(stale)} checked, {len(units) - len(stale)} cached", file=sys.stderr)
    return 0 if all(clean) else 1


if __name__ == "__main__":
    if absent := [tool for tool in (TIDY, SCAN_DEPS) if not shutil.which(tool)]:
        sys.exit(f"tidy: cannot run without {' and '.join(absent)}")
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]]))
