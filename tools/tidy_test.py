"""Plants findings in a small project, and checks that tidy.py reports each where it is."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
NAMES = ("a", "b", "c")
# A fault for each way of finding one, and the name that it is reported under.
FAULTS = {
    "int BadName{name}() {{ return 0; }}": "readability-identifier-naming",
    "constexpr int unused_{name} = 0;": "clang-diagnostic-unused-const-variable",
    "#include <stdlib.h>": "modernize-deprecated-headers",
    "int broken_{name} = undeclared;": "clang-diagnostic-error",
}


class Tidy(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        shutil.copy(TOOLS.parent / ".clang-tidy", self.root)
        (self.root / "build").mkdir()
        self.sources = [self.root / f"{name}.cpp" for name in NAMES]
        command = f"{shutil.which('c++')} -std=c++20 -Wall -Wshadow -o unit.o"
        entries = [{"file": str(file), "command": command} for file in self.sources]
        (self.root / "build/compile_commands.json").write_text(json.dumps(entries))
        (self.root / "shared.hpp").write_text("#pragma once\n")
        for name in NAMES:
            self.write(name, "")

    def write(self, name: str, code: str) -> None:
        """The code begins on line 2."""
        (self.root / f"{name}.cpp").write_text(f'#include "shared.hpp"\n{code}\n')

    def lint(self, status: int) -> str:
        command = [sys.executable, str(TOOLS / "tidy.py"), "build", *map(str, self.sources)]
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.root / "cache")}
        result = subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr

    def assert_reported(self, output: str, place: str, check: str) -> None:
        self.assertRegex(output, rf"/{re.escape(place)}:\d+: error: .*\[{check}")

    def test_reports_each_kind_of_fault_in_every_source(self) -> None:
        for fault, check in FAULTS.items():
            for name in NAMES:
                self.write(name, fault.format(name=name))
            output = self.lint(1)
            for name in NAMES:
                self.assert_reported(output, f"{name}.cpp:2", check)

    def test_blames_only_the_faulty_source_and_remembers_the_others(self) -> None:
        self.write("b", "namespace {\nconstexpr int unused = 0;\n}  // namespace")
        self.assert_reported(self.lint(1), "b.cpp:3", "clang-diagnostic-unused-const-variable")
        self.assertIn("1 checked, 2 cached", self.lint(1))

    def test_reports_a_header_that_has_changed_since_it_was_clean(self) -> None:
        self.lint(0)
        self.assertIn("0 checked, 3 cached", self.lint(0))
        (self.root / "shared.hpp").write_text("#pragma once\nint BadName();\n")
        self.assert_reported(self.lint(1), "shared.hpp:2", "readability-identifier-naming")

    def test_takes_no_clash_for_a_fault_and_misses_none_behind_it(self) -> None:
        for name in "ab":
            self.write(name, f"constexpr int size = 1;\nint {name}() {{ return size; }}")
        self.write("c", "constexpr int unused = 0;")
        output = self.lint(1)
        self.assertIn("b.cpp: clashes", output)
        self.assertNotIn("redefinition", output)
        self.assert_reported(output, "c.cpp:2", "clang-diagnostic-unused-const-variable")

    def test_takes_no_clash_between_headers_for_a_fault(self) -> None:
        for name in "ab":
            (self.root / f"{name}.hpp").write_text("#pragma once\nconstexpr int size = 1;\n")
            self.write(name, f'#include "{name}.hpp"')
        self.lint(0)

    def test_lets_tests_use_the_same_private_names(self) -> None:
        for name in NAMES:
            self.write(name, "namespace ft {\nnamespace {\nclass Rig {};\n}  // namespace\n"
                             "}  // namespace ft")
        self.assertNotIn("clashes", self.lint(0))

    def test_keeps_a_macro_from_hiding_the_next_source(self) -> None:
        self.write("a", "#define HIDDEN")
        self.write("b", "#ifndef HIDDEN\nint BadName();\n#endif")
        self.assert_reported(self.lint(1), "b.cpp:3", "readability-identifier-naming")


if __name__ == "__main__":
    unittest.main()
