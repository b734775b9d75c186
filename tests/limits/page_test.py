"""Keeps docs/limits.md honest."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/limits.md").read_text("utf-8")


def found_in(folder: str, files: str, pattern: str) -> list[tuple[str, ...]]:
    return [match.groups() for path in (ROOT / folder).rglob(files)
            for match in re.finditer(pattern, path.read_text("utf-8"), re.MULTILINE)]


def rows_with_tests() -> list[tuple[str, str]]:
    """Each row of the tables whose last column is "test", and that cell."""
    tables = re.findall(r"^\|.*\| test \|\n\|[-|]+\n((?:\|.*\n)*)", PAGE, re.MULTILINE)
    return [(row, row.split("|")[-2].strip()) for table in tables for row in table.splitlines()]


class Page(unittest.TestCase):
    def test_every_row_names_tests_that_exist(self) -> None:
        macro = r"^(?:TEST|TEST_[FP]|RC_GTEST_PROP)\(\s*(\w+),\s*(\w+)"
        known = {".".join(test) for test in found_in("tests", "*.cpp", macro)}
        known |= {"Programs." + name for name, in found_in("tests", "*.sh", r"^test_(\w+)\(\)")}
        known |= {name for name, in found_in("tests", "CMakeLists.txt", r"NAME (\w+\.\w+)")}
        rows = rows_with_tests()
        self.assertGreater(len(rows), 100)
        for row, cell in rows:
            named = set(re.findall(r"`(\w+\.\w+)`", cell))
            with self.subTest(row):
                self.assertTrue(named or cell == "the same", "it names no test")
                self.assertEqual(named - known, set())

    def test_every_public_limit_is_there(self) -> None:
        constants = {name for name, in
                     found_in("include", "*.hpp", r"^inline constexpr [\w:]+ (max_\w+)")}
        self.assertIn("max_actors", constants)
        # That one is a precondition of `BitWriter::write`, and limits no game.
        self.assertEqual(constants - set(re.findall(r"\w+", PAGE)), {"max_bits_at_once"})


if __name__ == "__main__":
    unittest.main()
