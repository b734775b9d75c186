"""The motion stream of docs/wire-state.md."""

import math
from dataclasses import dataclass, field
from typing import Optional

from bits import Bits, members_of, unzigzag
from game import Lane
from values import Format

Lanes = list[int]


@dataclass
class Item:
    slot: int
    ends: bool = False
    hot: Optional[int] = None
    late: bool = False


@dataclass
class Note:
    """What the ledger needs of one payload."""
    sequence: int
    settled: int
    tick: int
    items: list[Item] = field(default_factory=list)
    streamed: list[int] = field(default_factory=list)


@dataclass
class Entry:
    made_by: int
    hot: int = 0
    versions: set[int] = field(default_factory=set)


class Ledger:
    def __init__(self) -> None:
        self.tick = -1
        self.entries: dict[int, Entry] = {}

    def enter(self, note: Note) -> None:
        self.tick = note.tick
        for slot, entry in self.entries.items():
            held = note.streamed and note.streamed[0] <= slot <= note.streamed[-1]
            if held and entry.made_by < note.settled:
                entry.versions.add(note.tick)
        for item in note.items:
            if item.ends or item.hot == 0:
                self.entries.pop(item.slot, None)
            elif item.hot is not None:
                entry = self.entries.setdefault(item.slot, Entry(note.sequence))
                if item.hot & ~entry.hot:
                    entry.versions.clear()
                entry.hot = item.hot
            if item.slot in self.entries and not item.late:
                self.entries[item.slot].versions.add(note.tick)


def wrap(value: int, width: int) -> int:
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def dot(a: list[int], b: list[int]) -> int:
    return sum(x * y for x, y in zip(a, b))


def unpack(number: Format, codes: Lanes) -> list[int]:
    parts = [0] * 4
    for i in range(3):
        parts[(codes[3] + 1 + i) % 4] = number.low + codes[i]
    rest = max(0, round(1 / number.step)**2 - dot(parts, parts))
    parts[codes[3]] = (math.isqrt(4 * rest) + 1) // 2
    return parts


def guess_rotation(number: Format, newest: Lanes, older: Lanes, ahead: int) -> list[int]:
    first, second = unpack(number, newest), unpack(number, older)
    unit = round(1 / number.step)
    sign = -1 if dot(first, second) < 0 else 1
    step = [a - sign * b for a, b in zip(first, second)]
    bend = (min(dot(step, step), 2 * unit * unit) << 20) // (unit * unit)
    guess = []
    for part, stride in zip(first, step):
        part, stride = part << 8, stride << 8
        for left in range(ahead, 0, -256):
            stride -= part * bend >> 20
            part += stride * min(left, 256) >> 8
        guess.append(part + 128 >> 8)
    return guess


def read_rotation(number: Format, guess: list[int], bits: Bits) -> Lanes:
    largest = bits.u(2) if bits.flag() else max(range(4), key=lambda i: abs(guess[i]))
    sign = -1 if guess[largest] < 0 else 1
    width = bits.u(4)
    codes = [sign * guess[(largest + 1 + i) % 4] - number.low for i in range(3)]
    return [(code + unzigzag(bits.u(width))) % (1 << number.bits) for code in codes] + [largest]


def read_code(bits: Bits) -> int:
    """From 7 up, the escapes: wide, patch, record and stop."""
    code = bits.u(3)
    return code + bits.u(2) if code == 7 else code


def read_motion(code: int, lanes: list[Lane], entry: Entry, kept: dict[int, Lanes], tick: int,
                bits: Bits) -> dict[int, int]:
    """The hot lanes, by their numbers."""
    ticks = sorted((each for each in entry.versions if tick - each < 32), reverse=True)[:3]
    newest, older, gap = kept[ticks[0]], kept[ticks[-1]], ticks[0] - ticks[-1]
    ahead = ((tick - ticks[0]) * 256 + gap // 2) // gap if gap else 0
    turning = [i for i, lane in enumerate(lanes) if lane.number.kind == "rotation"
               and lane.part == 0 and lane.number.bits <= 15 and entry.hot >> i & 15 == 15]
    values: dict[int, int] = {}
    if code == 6 and turning:
        for i in turning:
            guess = guess_rotation(lanes[i].number, newest[i:i + 4], older[i:i + 4], ahead)
            values.update(enumerate(read_rotation(lanes[i].number, guess, bits), i))
        code = read_code(bits)
    if code == 7:
        width = bits.u(5) + 1
    else:
        width = [0, 1, 2, 3, 4, 6, 8][code]
    for i in [i for i in members_of(entry.hot) if i not in values]:
        lane = newest[i] + (wrap(wrap(newest[i] - older[i], lanes[i].width) * ahead + 128, 32) >> 8)
        values[i] = (lane + unzigzag(bits.u(width))) % (1 << lanes[i].width)
    return values
