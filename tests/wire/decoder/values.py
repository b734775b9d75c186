"""docs/wire-values.md, and the structs of docs/wire-abilities.md, read from that page itself."""

import math
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bits import Bits

PAGE = (Path(__file__).parents[3] / "docs/wire-abilities.md").read_text("utf-8")
ROWS = re.findall(r"^\| `(\w+)` \| (\w+ `[\w?*]+`(?:, \w+ `[\w?*]+`)*) \|$", PAGE, re.MULTILINE)
STRUCTS = {name: re.findall(r"(\w+) `(.+?)`", members) for name, members in ROWS}
unread_structs = set(STRUCTS)


@dataclass(frozen=True)
class Format:
    kind: str
    type: str = ""  # Of a number, or the struct of a codec.
    low: int = 0
    top: int = 0
    step: float = 1
    size: int = 0
    parts: tuple[tuple[str, "Format"], ...] = ()

    @property
    def is_number(self) -> bool:
        return self.type != "" and self.kind != "codec"

    @property
    def bits(self) -> int:
        return self.top.bit_length()

    @property
    def widths(self) -> list[int]:
        """Of its lanes."""
        if self.kind == "rotation":
            return [self.bits] * 3 + [2]
        return [self.bits] if self.bits <= 32 else [32, self.bits - 32]

    def leaves(self) -> list["Format"]:
        if self.kind != "record":
            return [self]
        return [leaf for _, part in self.parts for leaf in part.leaves()]

    def signature(self) -> str:
        if self.is_number:
            return f"{self.kind} {self.type} {self.low}+{self.top}*{self.step}"
        members = "".join(f"{name}:{part.signature()};" for name, part in self.parts)
        return f"{self.kind} {self.size}{'abilities 1' if self.type else ''}({members})"


def whole(name: str) -> Format:
    """A number that is described by its type alone."""
    bits = 1 if name == "bool" else int(name[1:])
    low = -2**(bits - 1) if name[0] == "i" else 0
    return Format("real" if name[0] == "f" else "integer", name, low, 2**bits - 1)


def real(code: int, bits: int) -> Any:
    return struct.unpack("<f" if bits == 32 else "<d", code.to_bytes(bits // 8, "little"))[0]


def read_codes(number: Format, bits: Bits, origin: int = 0) -> list[Any]:
    if number.kind == "tick":
        return [origin + bits.s(6)]
    if number.kind == "actor":
        return [bits.id()]
    if number.kind == "rotation":
        return [bits.u(width) for width in number.widths]
    return [bits.u(number.bits)]


def restore(number: Format, codes: list[Any]) -> Any:
    if number.kind in ("tick", "actor"):
        return codes[0]
    if number.kind == "real":
        return real(codes[0], number.bits)
    if number.kind != "rotation":
        return (number.low + codes[0]) * number.step
    parts: list[Any] = [...] * 4  # The largest is not sent.
    for i in range(3):
        parts[(codes[3] + 1 + i) % 4] = (number.low + codes[i]) * number.step
    return parts


def assemble(form: Format, codes: list[list[Any]]) -> Any:
    """A value of numbers and records, from the codes of each number, which it uses up."""
    if form.is_number:
        return restore(form, codes.pop(0))
    return [assemble(part, codes) for _, part in form.parts]


def read_items(bits: Bits) -> dict[int, bytes]:
    return {bits.s(3): bits.run() for _ in range(bits.n(0))}


def read(form: Format, bits: Bits, exact: bool = False) -> Any:
    if exact and form.kind == "rotation":
        return [read(whole(form.type), bits) for _ in range(4)]
    if form.is_number:
        number = whole(form.type) if exact and form.kind not in ("tick", "actor") else form
        return restore(number, read_codes(number, bits))
    if form.kind == "record":
        return [read(part, bits, exact) for _, part in form.parts]
    if form.kind in ("text", "blob"):
        return bits.run().decode() if form.kind == "text" else bits.run().hex()
    if form.kind == "codec":
        return read_member(form.type, bits)
    if form.kind == "keyed":
        return decode_items(form, read_items(bits), exact)
    return [read(form.parts[0][1], bits, exact) for _ in range(bits.n(0))]


def decode(form: Format, data: bytes, exact: bool = False) -> Any:
    bits = Bits(data)
    value = read(form, bits, exact)
    bits.end()
    return value


def decode_items(form: Format, items: dict[int, bytes], exact: bool = False) -> Any:
    return {key: decode(form.parts[0][1], item, exact) for key, item in items.items()}


def update_items(items: dict[int, bytes], is_patch: bool, data: bytes) -> None:
    bits = Bits(data)
    if not is_patch:
        items.clear()
        items.update(read_items(bits))
    while is_patch and bits.flag():
        key = bits.s(3)
        if bits.flag():
            items[key] = bits.run()
        else:
            items.pop(key, None)
    bits.end()


def read_real(bits: Bits) -> Any:
    if bits.flag():
        return bits.s(4)
    if bits.flag():
        return real(bits.u(32), 32)
    return real(bits.u(32) << 32 | bits.u(32), 64)


def read_member(name: str, bits: Bits) -> Any:
    if name.endswith("*"):
        return [read_member(name[:-1], bits) for _ in range(bits.n(0))]
    if name.endswith("?"):
        return read_member(name[:-1], bits) if bits.flag() else None
    if name in STRUCTS:
        unread_structs.discard(name)
        value = {member: read_member(kind, bits) for member, kind in STRUCTS[name]}
        if name == "RunState":
            value["waits"] = [read_member("WaitState", bits) for _ in range(value["wait_count"])]
        return value
    if name == "T":
        return bits.s(14) if bits.flag() else math.inf
    if name == "Text":
        return bits.take(bits.n(0))
    if name == "R":
        return read_real(bits)
    return bits.flag() if name == "flag" else bits.n(2) if name == "U" else bits.s(1)
