"""docs/wire.md: one connection on a secure link, as both ends read it."""

from dataclasses import dataclass, field
from typing import Any

from bits import Bits
from game import CLASSES, EVENTS, JOIN, RPCS
from state import Downlink, Fact, read_update, read_uplink
from values import decode, read_member


def latest(low_bits: int, count: int, limit: int) -> int:
    return limit - (limit - low_bits) % (1 << count)


@dataclass
class Direction:
    expected: int = 0
    settled: int = 0  # By the acks that its sender has read.
    accepted: set[int] = field(default_factory=set)
    fragments: dict[int, tuple[bool, bytes]] = field(default_factory=dict)
    next_fragment: int = 0
    message: bytes = b""

    def reassemble(self, tag: int, last: bool, contents: bytes) -> list[bytes]:
        self.fragments[self.next_fragment + (tag - self.next_fragment) % 1024] = (last, contents)
        messages = []
        while self.next_fragment in self.fragments:
            last, contents = self.fragments.pop(self.next_fragment)
            self.next_fragment += 1
            self.message += contents
            if last:
                messages.append(self.message)
                self.message = b""
        return messages

    def read_acks(self, bits: Bits) -> dict[int, bool]:
        first = latest(bits.u(12), 12, self.settled)
        arrived = [True] * bits.n(3)
        for _ in bits.each():
            arrived += [False] * (bits.n(0) + 1) + [True] * bits.n(2)
        bits.n(2)
        return dict(enumerate(arrived, first))


class Connection:
    def __init__(self) -> None:
        self.directions = {True: Direction(), False: Direction()}
        self.facts: list[Fact] = []
        self.downlink = Downlink(self.facts)
        self.said: dict[str, Any] = {"effects": set()}
        self.mark = 0

    def read(self, from_server: bool, datagram: bytes) -> None:
        bits = Bits(datagram)
        first = bits.u(8)
        if first >= 4:
            assert first == self.mark
            return self.read_packet(from_server, bits)
        bits.u(64)  # The attempt.
        ticket = bits.u(64)
        if first == 0:
            self.said["protocol"] = bits.take(8)
        elif first == 1:
            self.mark = 4 + ticket % 252
        elif first == 3 and bits.left:
            self.said["goodbye"] = (bits.u(8), bits.take(bits.left // 8).decode())
        return bits.end()

    def read_packet(self, from_server: bool, bits: Bits) -> None:
        way, back = self.directions[from_server], self.directions[not from_server]
        settled, distance = latest(bits.u(11), 11, way.expected), bits.u(4)
        if distance == 15:
            distance += bits.n(4)
        _probe, more, has_acks = [bits.flag() for _ in range(3)] if bits.flag() else [False] * 3
        acks = back.read_acks(bits) if has_acks else {}
        bits.align(8)
        sequence = settled + distance
        if sequence < way.expected:
            return
        way.expected = sequence + 1
        way.accepted.add(sequence)
        assert all(arrived == (each in back.accepted) for each, arrived in acks.items())
        back.settled = max([back.settled, *(each + 1 for each in acks)])
        while more:
            more, reliable, last, tag = bits.flag(), bits.flag(), bits.flag(), bits.u(10)
            contents = bits.take(bits.u(11))
            assert reliable or (tag == 0 and last), "no unreliable call needs two fragments"
            for message in way.reassemble(tag, last, contents) if reliable else [contents]:
                self.read_message(from_server, reliable, Bits(message))
        if bits.left and from_server:
            self.downlink.read(sequence, settled, bits)
        elif bits.left:
            read_uplink(self.downlink.tick, bits, self.facts)

    def read_message(self, from_server: bool, reliable: bool, bits: Bits) -> None:
        kind = bits.n(2)
        if kind < 3:
            self.read_greeting(kind, bits)
        elif kind == 6:
            self.read_side_effects(bits)
        elif from_server:
            self.read_about_subject(kind, reliable, bits)
        else:
            bits.id()
            name, form = RPCS[bits.n(0)]
            self.facts.append((0, (), name, decode(form, bits.run())))
        bits.end()

    def read_greeting(self, kind: int, bits: Bits) -> None:
        if kind == 0:
            self.said.update(hash=bits.u(32), secret=bits.take(16) if bits.flag() else None)
            self.facts.append((0, (), JOIN[0], decode(JOIN[1], bits.run())))
            self.said["checks"] = bits.flag()
        elif kind == 1:
            player, _ = bits.u(32), bits.take(16)
            self.said["welcome"] = (player, bits.n(0) + 1, bits.n(0))
            data = Bits(bits.run())
            self.said["rules"] = read_member("JoinData", data)
            data.end()
            self.said["lists"] = bits.flag()
        else:
            self.said["pieces"] = [(bits.run().decode(), bits.u(32)) for _ in bits.each()]
            assert bits.flag()

    def read_about_subject(self, kind: int, reliable: bool, bits: Bits) -> None:
        tick, _, actor, index = bits.n(16), bits.n(7), bits.id(), bits.n(0)
        if kind == 4:
            described = CLASSES[0].fields[index]  # Only a crate has a large field.
            if bits.flag():
                self.facts.append((tick, actor, described.name,
                                   read_update(described.form, {}, bits)))
            else:
                assert described.resets
            return
        if kind == 5:
            bits.key()
        name, form = (EVENTS if kind == 5 else RPCS)[index]
        self.facts.append((tick, actor, name, decode(form, bits.run())))
        if not reliable:
            bits.n(0)

    def read_side_effects(self, bits: Bits) -> None:
        tick, cut = bits.n(16), bits.flag()
        assert abs(tick - self.downlink.tick) < 120 and not cut
        for _ in range(bits.n(0)):
            key, _ = bits.key(), bits.u(32)
            assert key >> 62 in (1, 2), "it is no key of a client's"
            for _ in range(bits.n(0)):
                self.said["effects"].add((bits.key() >> 62, bits.run(), bits.run()))
