"""Cuts the code blocks out of the manual, so that tests/manual can include and run them.

Usage: samples.py FOLDER     writes them there
       samples.py --check    fails unless the tests include every one

The Nth block of docs/PAGE.md is PAGE/N.inc, and its Mth paragraph PAGE/N.M.inc. A block that is a
file, such as one of TOML, becomes a string literal.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```(cpp|toml|ini|csv|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# A blank line within braces is followed by an indented one, or by the closing brace.
PARAGRAPH_BREAK = re.compile(r"(?<=\n)\n(?=[^ }])")


def blocks() -> Iterator[tuple[str, str, list[str]]]:
    """The name of each, its place, and its paragraphs."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for number, block in enumerate(BLOCK.finditer(text), 1):
            line = text.count("\n", 0, block.start()) + 1
            is_code = block[1] == "cpp"
            yield (f"{page.stem.lower()}/{number}", f"{page.relative_to(ROOT)}:{line}",
                   PARAGRAPH_BREAK.split(block[2]) if is_code else [f'R"file({block[2]})file"\n'])


def write(folder: Path) -> None:
    """A file that is as before is left alone, so that a change of prose builds nothing."""
    files = {}
    for name, _, paragraphs in blocks():
        files[folder / f"{name}.inc"] = "\n".join(paragraphs)
        for number, paragraph in enumerate(paragraphs, 1):
            files[folder / f"{name}.{number}.inc"] = paragraph
    for stale in set(folder.rglob("*.inc")) - set(files):
        stale.unlink()
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.write_text(text, encoding="utf-8")


def unused() -> list[str]:
    included = {name for test in ROOT.glob("tests/manual/*.cpp")
                for name in re.findall(r'^#include "(.+)\.inc"', test.read_text("utf-8"), re.M)}
    return [f'{place}: no test of tests/manual includes "{name}.{number}.inc"'
            for name, place, paragraphs in blocks() for number in range(1, len(paragraphs) + 1)
            if not {name, f"{name}.{number}"} & included]


if __name__ == "__main__":
    if sys.argv[1] == "--check":
        sys.exit("\n".join(unused()) or None)
    write(Path(sys.argv[1]))
