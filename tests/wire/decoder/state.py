"""The payloads of docs/wire-state.md."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Optional

from bits import Bits, Id, members_of
from game import CLASSES, COMMANDS, INPUTS, Class
from motion import Item, Lanes, Ledger, Note, read_code, read_motion
from values import Format, assemble, decode, decode_items, read, read_codes, update_items

Fact = tuple[int, Id, str, Any]  # A tick, an actor or nothing, a name and a value.
Items = dict[int, bytes]


def read_update(form: Format, items: Items, bits: Bits) -> Any:
    is_patch, data = bits.flag(), bits.run()
    if form.kind != "keyed":
        return decode(form, data)
    update_items(items, is_patch, data)
    return decode_items(form, items)


@dataclass
class Replica:
    kind: Class
    id: Id
    spawned_in: int
    codes: dict[int, list[list[Any]]] = field(default_factory=dict)  # By field, then by number.
    lists: dict[int, Items] = field(default_factory=lambda: defaultdict(dict))
    versions: dict[int, Lanes] = field(default_factory=dict)

    def keep_version(self, tick: int) -> None:
        self.versions[tick] = [self.codes[it.field][it.leaf][it.part] if it.field in self.codes
                               else 0 for it in self.kind.lanes]

    def fact(self, tick: int, index: int) -> Fact:
        described = self.kind.fields[index]
        return (tick, self.id, described.name, assemble(described.form, self.codes[index][:]))


class Downlink:
    def __init__(self, facts: list[Fact]) -> None:
        self.facts = facts
        self.ledger = Ledger()
        self.notes: list[Note] = []
        self.slots: dict[int, Replica] = {}
        self.parts: dict[Optional[int], tuple[int, Items]] = {}
        self.words: list[int] = []
        self.lists: dict[int, Items] = defaultdict(dict)
        self.tick = 0
        self.verdicts = b""
        self.levels: set[tuple[int, int]] = set()
        self.endings: set[int] = set()
        self.receipts: set[int] = set()

    def read(self, sequence: int, settled: int, bits: Bits) -> None:
        while self.notes and self.notes[0].sequence < settled:
            self.enter(self.notes.pop(0))
        self.tick = self.ledger.tick + 1 + bits.n(3)
        self.notes.append(Note(sequence, settled, self.tick))
        if bits.flag():
            self.read_extras(bits)
        for _ in bits.each():
            self.read_list(bits)
        if self.ledger.entries and bits.flag():
            for slot in sorted(self.ledger.entries)[bits.n(0):]:
                if not self.read_entry(slot, bits):
                    break
                self.notes[-1].streamed.append(slot)
        bits.end()

    def enter(self, note: Note) -> None:
        self.ledger.enter(note)
        for item in note.items:
            replica = self.slots.get(item.slot)
            if item.ends and replica and replica.spawned_in <= note.sequence:
                del self.slots[item.slot]

    def read_extras(self, bits: Bits) -> None:
        if bits.flag():
            self.levels.add((bits.n(0), bits.n(0)))
            assert bits.n(6) >= bits.n(6), "more actors remain than there are to load"
        if not bits.flag():
            return
        if bits.flag():
            self.parts.pop(None, None)
            self.read_group(self.tick, Bits(bits.run()))
        else:
            self.read_part(bits)

    def read_list(self, bits: Bits) -> None:
        order, slot, more = bits.u(4), -1, True
        while more:
            slot += 1 + bits.n(order)
            noted = len(self.notes[-1].items)
            if slot in self.ledger.entries:
                self.read_entry(slot, bits)
            else:
                self.read_record(slot, self.tick, bits)
            self.notes[-1].items += [Item(slot)] if len(self.notes[-1].items) == noted else []
            more = bits.flag()

    def read_entry(self, slot: int, bits: Bits) -> bool:
        code = read_code(bits)
        if code == 10:
            return False
        if code > 7:
            self.read_record(slot, self.tick, bits)
        if code == 9:
            return True
        if code == 8:
            code = read_code(bits)
        self.parts.pop(slot, None)
        replica = self.slots[slot]
        lanes = replica.kind.lanes
        hot = read_motion(code, lanes, self.ledger.entries[slot], replica.versions, self.tick, bits)
        for i, value in hot.items():
            replica.codes[lanes[i].field][lanes[i].leaf][lanes[i].part] = value
        replica.keep_version(self.tick)
        self.facts += [replica.fact(self.tick, index) for index in {lanes[i].field for i in hot}]
        return True

    def read_record(self, slot: int, tick: int, bits: Bits) -> None:
        self.parts.pop(slot, None)
        special = bits.flag()
        how = bits.u(3) if special and bits.flag() else None
        if how == 7:
            self.receipts |= {bits.u(32) for _ in range(bits.n(0) + 1)}
            return self.read_record(slot, tick, bits)
        item = Item(slot, ends=how is not None, late=tick != self.tick)
        self.notes[-1].items.append(item)
        if how is not None:
            self.endings.add(how)
            bits.n(0)
            if not bits.flag():
                return None
        if special and bits.flag():
            kind = CLASSES[bits.u((len(CLASSES) - 1).bit_length())]
            self.slots.setdefault(slot, Replica(kind, bits.id(), self.notes[-1].sequence))
        replica = self.slots[slot]
        if special:
            bits.flag()
            item.hot = bits.mask(len(replica.kind.lanes)) if bits.flag() else None
        if special and bits.flag():
            reset = members_of(bits.mask(len(replica.kind.fields)))
            assert all(replica.kind.fields[index].resets for index in reset)
        first = len(self.facts)
        self.read_fields(replica, tick, 0 if item.ends else tick, bits)
        if how == 1:
            closed = bits.n(16)
            self.facts[first:] = [(closed, *fact[1:]) for fact in self.facts[first:]]
        return None

    def read_fields(self, replica: Replica, tick: int, origin: int, bits: Bits) -> None:
        for index in members_of(bits.mask(len(replica.kind.fields))):
            described = replica.kind.fields[index]
            if index in replica.kind.packed:
                value = read_update(described.form, replica.lists[index], bits)
                self.facts.append((tick, replica.id, described.name, value))
            else:
                leaves = described.form.leaves()
                replica.codes[index] = [read_codes(leaf, bits, origin) for leaf in leaves]
                self.facts.append(replica.fact(tick, index))
        replica.keep_version(tick)

    def read_part(self, bits: Bits) -> None:
        slot = bits.n(0) if bits.flag() else None
        tick, count, number = self.tick - bits.n(0), bits.n(0) + 1, bits.n(0)
        if slot is None:
            bits.n(0)
        if self.parts.get(slot, (None,))[0] != tick:
            self.parts[slot] = (tick, {})
        parts = self.parts[slot][1]
        parts[number] = bits.run()
        assert number == count - 1 or len(parts[number]) == 1036
        if len(parts) < count:
            return
        del self.parts[slot]
        joined = Bits(b"".join(parts[i] for i in range(count)))
        if slot is None:
            self.read_group(tick, joined)
        else:
            self.read_record(slot, tick, joined)
        joined.end()

    def read_group(self, tick: int, message: Bits) -> None:
        if message.left:
            size, place = message.n(6), -1
            self.words = (self.words + [0] * size)[:size]
            for _ in message.each():
                place += 1 + message.n(0)
                self.words[place] = message.u(32) if message.flag() else 0
            for _ in message.each():
                update_items(self.lists[message.n(3)], message.flag(), message.run())
        message.end()
        bits = Bits(b"".join(word.to_bytes(4, "little") for word in self.words))
        bits.u(32)
        answered = bits.u(32)
        self.verdicts = bits.take(128)[:answered]
        bits.u(32)
        while bits.left:
            self.read_member(tick, bits)

    def read_member(self, tick: int, bits: Bits) -> None:
        actor, kind = bits.id(), CLASSES[bits.n(0)]
        assert bits.flag() == bool(kind.input), "the player controls just the hero"
        if bits.n(0):
            assert bits.n(0) <= tick, "it is born later than this"
        fields, _, first = bits.n(0), bits.n(0), bits.n(0)
        bits.align(32)
        for described in [kind.fields[i] for i in members_of(first) + members_of(fields)]:
            if described.form.kind == "keyed":
                value = decode_items(described.form, self.lists[bits.u(32)], exact=True)
            else:
                value = read(described.form, bits, exact=True)
                bits.align(32)
            self.facts.append((tick, actor, described.name, value))


def read_inputs(form: Format, count: int, bits: Bits) -> list[Any]:
    view, leaves = bits.n(9), form.leaves()
    codes = [read_codes(leaf, bits) for leaf in leaves]
    inputs = [assemble(form, codes[:])]
    while len(inputs) < count:
        view += bits.s(3)
        if bits.flag():
            codes = [read_codes(it, bits) if bits.flag() else old for it, old in zip(leaves, codes)]
        inputs.append(assemble(form, codes[:]))
    assert 0 < view < 32 * 120, "its view is not of the last two seconds"
    return inputs


def read_uplink(server_tick: int, bits: Bits, facts: list[Fact]) -> None:
    newest = server_tick + (bits.u(16) - server_tick + 2**15) % 2**16 - 2**15
    for _ in bits.each():
        ordinal, skipped, base = bits.u(8), bits.n(0), bits.n(0)
        assert skipped == 0 and base <= ordinal
        stamp, _ = newest - bits.s(2), bits.n(9)
        if bits.flag():
            assert bits.n(0) >> 62 == 1, "no command spawned its actor"
        else:
            bits.id()
        name, form = COMMANDS[bits.n(0)]
        facts.append((stamp, (), name, decode(form, bits.run())))
        if bits.flag():
            read_inputs(INPUTS[bits.n(0)][1], 1, bits)
    for _ in bits.each():
        actor, (name, form) = bits.id(), INPUTS[bits.n(0)]
        last, count = newest - bits.n(0), bits.n(2) + 1
        for tick, value in enumerate(read_inputs(form, count, bits), last + 1 - count):
            facts.append((tick, actor, name, value))
    bits.end()
