"""The notation of docs/wire.md."""

from collections.abc import Iterator

Id = tuple[int, ...]


def unzigzag(number: int) -> int:
    return (number >> 1) ^ -(number & 1)


def fnv(text: bytes) -> int:
    value = 0x811c9dc5
    for byte in text:
        value = (value ^ byte) * 0x01000193 % 2**32
    return value


def members_of(mask: int) -> list[int]:
    return [i for i in range(mask.bit_length()) if mask >> i & 1]


class Bits:
    def __init__(self, data: bytes) -> None:
        self.rest = int.from_bytes(data, "little")
        self.left = 8 * len(data)

    def u(self, count: int) -> int:
        assert count <= self.left, "it is cut short"
        value = self.rest & ((1 << count) - 1)
        self.rest >>= count
        self.left -= count
        return value

    def flag(self) -> bool:
        return self.u(1) == 1

    def n(self, order: int) -> int:
        zeros = 0
        while not self.flag():
            zeros += 1
        count = order + max(zeros - 1, 0)
        return (1 << count if zeros else 0) + self.u(count)

    def s(self, order: int) -> int:
        return unzigzag(self.n(order))

    def take(self, size: int) -> bytes:
        return self.u(8 * size).to_bytes(size, "little")

    def run(self) -> bytes:
        """What the pages call `bytes`."""
        return self.take(self.n(3))

    def id(self) -> Id:
        generation = self.n(0)
        return (self.n(13) if generation else 0, generation)

    def key(self) -> int:
        return self.u(32) << 32 | self.u(32) if self.flag() else 0

    def each(self) -> Iterator[None]:
        while self.flag():
            yield

    def mask(self, count: int) -> int:
        runs = range(0, count, 8)
        return sum(self.u(min(8, count - at)) << at for at in runs if count <= 8 or self.flag())

    def align(self, unit: int) -> None:
        assert self.u(self.left % unit) == 0, "its padding is not zeros"

    def end(self) -> None:
        self.align(8)
        assert self.left == 0, "bytes are left over"
