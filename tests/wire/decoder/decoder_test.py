"""Decodes the pinned match as the pages on the wire format say, and compares with what was played.

Usage: decoder_test.py PATH/TO/test-wire
"""

import ast
import inspect
import os
import subprocess
import sys
import tempfile
import unittest
from bisect import bisect_right
from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import bits
import connection
import game
import motion
import state
import values

HALF_A_STEP = 0.5 / 1024 + 1e-9


def play(program: str) -> dict[str, list[list[str]]]:
    """Each scene's lines. The program's own verdict is another test's business."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript")
        subprocess.run([program], env={**os.environ, "FORETICK_WIRE_TRANSCRIPT": str(path)},
                       capture_output=True, check=False)
        scenes = [text.splitlines() for text in path.read_text("utf-8").split("scene ")[1:]]
    return {name: [line.split(" ", 1) for line in lines] for name, *lines in scenes}


def decode(lines: list[list[str]]) -> connection.Connection:
    decoder = connection.Connection()
    for kind, text in lines:
        if kind != "fact":
            decoder.read(kind == "server", bytes.fromhex(text))
    return decoder


def agrees(truth: Any, found: Any) -> bool:
    """A struct's truth may leave members out."""
    if isinstance(truth, dict):
        is_struct = any(isinstance(key, str) for key in truth)
        same_keys = is_struct or truth.keys() == found.keys()
        return same_keys and all(agrees(truth[key], found[key]) for key in truth)
    if isinstance(truth, list):
        return len(truth) == len(found) and all(map(agrees, truth, found))
    if found is ... or truth == found:
        return True
    return isinstance(found, float) and bool(abs(truth - found) <= HALF_A_STEP)


class Coverage:
    """Finds the lines of the decoder's functions that never ran."""

    def __init__(self) -> None:
        self.unrun: dict[tuple[str, str, int], set[int]] = defaultdict(set)
        for module in (bits, connection, motion, state, values):
            path = inspect.getfile(module)
            self.add(compile(Path(path).read_text("utf-8"), path, "exec"))

    def add(self, code: CodeType) -> None:
        if code.co_flags & inspect.CO_OPTIMIZED:
            lines = {line for _, _, line in code.co_lines() if line and line > code.co_firstlineno}
            self.unrun[code.co_filename, code.co_name, code.co_firstlineno] |= lines
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                self.add(inner)

    def trace(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        code = frame.f_code
        lines = self.unrun[code.co_filename, code.co_name, code.co_firstlineno]
        lines.discard(frame.f_lineno)
        return self.trace if lines else None


class Decoding(unittest.TestCase):
    scenes: dict[str, list[list[str]]]
    match: connection.Connection
    mismatch: connection.Connection
    pieces: list[tuple[str, int]]
    coverage = Coverage()
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.scenes = play(sys.argv[1])
        sys.settrace(cls.coverage.trace)
        cls.match, cls.mismatch = decode(cls.scenes["match"]), decode(cls.scenes["mismatch"])
        cls.pieces = game.fingerprint()
        game.Class("", game.BODY)
        values.whole("bool")
        sys.settrace(None)

    def test_every_value_is_what_the_game_had_on_that_tick(self) -> None:
        truths = defaultdict(list)
        for kind, text in self.scenes["match"]:
            if kind == "fact":
                tick, actor, name, value = ast.literal_eval(text)
                truths[actor, name].append((tick, value))
        names = {name for _, name in truths}
        for history in truths.values():
            history.sort(key=itemgetter(0))
        facts = [fact for fact in self.match.facts if fact[2] in names]
        for tick, actor, name, value in facts:
            history = truths[actor, name]
            newest = history[bisect_right(history, tick, key=itemgetter(0)) - 1][0]
            held = [truth for at, truth in history if at == newest <= tick]
            self.assertTrue(any(agrees(truth, value) for truth in held),
                            f"tick {tick}, actor {actor}, {name}: read {value}, but it was {held}")
        self.assertEqual({name for _, _, name, _ in facts}, names)

    def test_the_fingerprint_follows_from_the_description(self) -> None:
        self.assertEqual(self.mismatch.said["pieces"], self.pieces)
        self.assertEqual(self.match.said["hash"], game.game_hash())

    def test_the_greetings_and_goodbyes_say_what_they_were_given(self) -> None:
        said = self.match.said
        self.assertEqual((said["protocol"], said["checks"], said["lists"]), (b"Foretick", 1, 1))
        self.assertEqual((said["welcome"], said["goodbye"]), ((1, 1, 30), (2, "That is all")))
        self.assertEqual(self.mismatch.said["secret"], bytes([1, 2, 3] + [0] * 13))
        self.assertIn((1, b"event", b"Bang"), said["effects"])

    def test_levels_endings_verdicts_and_receipts_are_those_of_the_script(self) -> None:
        downlink = self.match.downlink
        self.assertEqual(downlink.levels, {(1, 1), (2, 0)})
        self.assertEqual(downlink.endings, {0, 1, 3, 4, 5})
        self.assertEqual(list(downlink.verdicts), [0, 0, 0, 0, 1, 0])
        self.assertEqual(len(downlink.receipts), 2)

    def test_rules_and_requests_are_those_of_the_game(self) -> None:
        self.assertTrue(agrees({
            "curves": [{"points": [{"key": 1, "value": 0.5}, {"key": 2, "value": 0.7}]}],
            "effects": [{"name": b"Ward", "duration": {"post": 0.5}, "stacking": {"limit": 3}},
                        {"executions": [{"code": b"Judge"}]}],
            "abilities": [{"cost": [{"value": {"curve": b"Power"}}], "patience": 10},
                          {"policy": 3, "triggers": [{"tag": b"Event.Go"}]}],
            "montages": [{"markers": [{"name": b"Peak", "at": 0.25}]}]}, self.match.said["rules"]))
        request = next(value for _, _, name, value in self.match.facts if name == "AbilityRequest")
        self.assertTrue(agrees(
            [{"kind": 0, "subject": 0, "target": {"places": [{"x": 7, "y": 8, "z": 9}]}}], request))

    def test_the_match_uses_all_of_the_format(self) -> None:
        self.assertEqual({at: lines for at, lines in self.coverage.unrun.items() if lines}, {})
        self.assertEqual(values.unread_structs, set())
        self.assertGreater(len(values.STRUCTS), 40)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
