"""Plays the arena under Xvfb, with real key presses and clicks, and looks at its pixels.

Usage: window_test.py NAME FOLDER_OF_THE_PROGRAMS
Each function named test_* is one CTest test. It exits with 77 if Xvfb or xdotool is missing.
"""

import contextlib
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

WIDTH, HEIGHT = 1280, 720
FLOOR_WIDTH, FLOOR_HEIGHT = 990, 560
OWN_HERO = bytes.fromhex("d6e62e")  # Blue first, as the screen has it.
FLOOR = bytes.fromhex("291812")
LATENCY_SLIDERS_END = (1260, 100)
PLAYBACK_BARS_MIDDLE = (495, 646)


class Screen:
    """An X server of this test's own. All that it starts ends with `stack`."""

    def __init__(self, stack: contextlib.ExitStack, programs: str) -> None:
        self.stack = stack
        self.programs = programs
        self.folder = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.environment = dict(os.environ, SDL_VIDEODRIVER="x11", SDL_RENDER_DRIVER="software",
                                SDL_FRAMEBUFFER_ACCELERATION="0")
        server = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir",
                            str(self.folder), "-screen", "0", f"{WIDTH}x{HEIGHT}x24")
        self.environment["DISPLAY"] = ":" + first_line(server)

    def start(self, *command: str) -> "subprocess.Popen[str]":
        process = self.stack.enter_context(
            subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True))
        self.stack.callback(process.terminate)
        return process

    def arena(self, *flags: str) -> "subprocess.Popen[str]":
        return self.start(f"{self.programs}/arena", *flags)

    def window(self, *flags: str) -> "subprocess.Popen[str]":
        process = self.arena("--json", "--timeout", "100", *flags)
        wait_until("the floor is drawn", lambda: FLOOR in self.pixels())
        self.do("mousemove", 500, 300)
        self.do("search", "--name", "Foretick arena", "windowfocus", "--sync")
        return process

    def do(self, *actions: object) -> None:
        subprocess.run(["xdotool", *map(str, actions)], env=self.environment, check=True)

    def pixels(self) -> bytes:
        return (self.folder / "Xvfb_screen0").read_bytes()[-4 * WIDTH * HEIGHT:]

    def hero_x(self) -> int:
        """Of the dot in the middle of the player's hero, once that is drawn."""
        found: list[int] = []

        def look() -> bool:
            pixels = self.pixels()
            for top in range(0, 4 * WIDTH * FLOOR_HEIGHT, 4 * WIDTH):
                row = bytearray(pixels[top:top + 4 * FLOOR_WIDTH])
                del row[3::4]
                if (at := row.find(OWN_HERO * 11)) >= 0:
                    found.append(at // 3)
                    return True
            return False

        wait_until("the hero is drawn", look)
        return found[0]

    def walk(self, key: str, pixels: int) -> float:
        """Holds the key until the hero has come that far east. Returns how long that took."""
        start, began = self.hero_x(), time.monotonic()
        self.do("keydown", key)
        wait_until("the hero has walked", lambda: (self.hero_x() - start) / pixels >= 1)
        took = time.monotonic() - began
        self.do("keyup", key)
        return took

    def close(self, window: "subprocess.Popen[str]") -> Any:
        self.do("key", "Escape")
        output = window.communicate(timeout=60)[0]
        assert window.returncode == 0, window.returncode
        return json.loads(output.splitlines()[-1])


def first_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout is not None
    return process.stdout.readline().strip()


def wait_until(what: str, done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.02)


def test_keys_and_clicks_play_the_hero(screen: Screen) -> None:
    window = screen.window("--bots", "0")
    screen.walk("d", 20)
    start = screen.hero_x()
    screen.do("mousemove", 0, 240, "key", "Tab", "sleep", 0.2, "key", "Tab", "sleep", 0.2)
    screen.do("key", "q", "key", "e", "click", 3, "key", "space")
    wait_until("the hero has dashed west", lambda: screen.hero_x() < start - 20)
    result = screen.close(window)
    assert result["activations"] == 4, result
    assert "converged" not in result, result


def test_without_prediction_the_hero_waits_for_the_sliders_round_trip(screen: Screen) -> None:
    window = screen.window("--bots", "0", "--rtt", "0")
    screen.walk("d", 20)
    screen.do("mousemove", *LATENCY_SLIDERS_END, "sleep", 0.2, "click", 1, "key", 1, "sleep", 2)
    took = screen.walk("a", -10)
    assert took > 0.55, took
    screen.close(window)


def test_a_player_joins_another_process(screen: Screen) -> None:
    server = screen.arena("--headless", "--listen", "127.0.0.1:0", "--seconds", "600")
    window = screen.window(first_line(server).removeprefix("Listening on "), "--name", "%s##Guest")
    screen.walk("d", 20)
    assert screen.close(window)["clients"] == 1


def test_the_playback_bar_pauses_and_seeks(screen: Screen) -> None:
    file = str(screen.folder / "match")
    assert screen.arena("--headless", "--seconds", "6", "--record", file).wait() == 0
    window = screen.window("--replay", file)
    screen.do("key", "Home", "key", "space", "key", "Tab", "sleep", 0.3, "key", "Tab")
    screen.do("mousemove", *PLAYBACK_BARS_MIDDLE, "sleep", 0.5, "click", 1, "sleep", 1)
    result = screen.close(window)
    assert abs(result["played"] - result["ticks"] / 2) < 3, result


def main() -> int:
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        print("skipped: this needs Xvfb and xdotool")
        return 77
    with contextlib.ExitStack() as stack:
        globals()["test_" + sys.argv[1]](Screen(stack, sys.argv[2]))
    return 0


if __name__ == "__main__":
    sys.exit(main())
