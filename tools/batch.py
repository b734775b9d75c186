"""Joins C++ sources into one text, so that clang-tidy parses the headers they share only once.

The sources are pasted rather than included, because some checks and warnings, such as that of an
unused constant, look at the main file only.
"""

import bisect
import re
from pathlib import Path

INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
OTHER_DIRECTIVE = re.compile(r"^#(?!include )", re.MULTILINE)
PRIVATE_PART = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
ONLY_CLOSERS = re.compile(r"(\s*\}  // namespace .*)*\s*")


def can_share(file: Path) -> bool:
    """A macro of one source could change, or switch off, the code of the next."""
    return file.suffix == ".cpp" and not re.search(r"^# *(define|undef|pragma)", read(file), re.M)


def read(file: Path) -> str:
    return file.read_text(errors="replace").removesuffix("\n") + "\n"


def leading_includes(text: str) -> list[str]:
    return INCLUDE.findall(OTHER_DIRECTIVE.split(text)[0])


def fenced(text: str, name: str) -> str:
    """Keeps an unnamed namespace that ends a source, as a test's does, from later sources."""
    part = PRIVATE_PART.search(text)
    if not part or not ONLY_CLOSERS.fullmatch(text, part.end()):
        return text
    before, after = text[: part.start()], text[part.end():]
    # Without the assertion, clang-tidy would ask to merge the fence with the namespace around it.
    return f"{before}namespace {name} {{ namespace {{{part[1]}}} }} static_assert(true);{after}"


class Batch:
    """The joined `text` of some sources of one folder. Each keeps its lines and columns."""

    def __init__(self, files: list[Path]) -> None:
        sources = [read(file) for file in files]
        self.files = files
        # Headers go first, where no source's private names can reach them.
        includes = dict.fromkeys(line for text in sources for line in leading_includes(text))
        self.text = "".join(includes)
        self.first_lines = []
        for number, text in enumerate(sources):
            self.first_lines.append(self.text.count("\n") + 1)
            self.text += fenced(text, f"source_{number}")

    def file_at(self, line: int) -> Path | None:
        index = bisect.bisect_right(self.first_lines, line)
        return self.files[index - 1] if index else None
