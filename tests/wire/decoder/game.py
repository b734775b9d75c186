"""The description of the game in ../sampler.cpp, numbered as docs/wire-values.md says."""

import math
from dataclasses import dataclass
from typing import Optional

from bits import fnv
from values import Format, whole

VERSION = 1
Chunks = list[tuple[int, int]]  # Values, each with its number of bits.


def record(**parts: Format) -> Format:
    return Format("record", parts=tuple(parts.items()))


def container(kind: str, size: int, item: Format) -> Format:
    return Format(kind, size=size, parts=(("", item),))


def fixed(most: int) -> Format:
    return Format("fixed", "f64", -most * 1024, 2 * most * 1024, 1 / 1024)


def states(size: int, struct: str) -> Format:
    return container("keyed", size, Format("codec", struct))


def zero(form: Format) -> Chunks:
    if form.kind == "record":
        return [chunk for _, part in form.parts for chunk in zero(part)]
    if form.kind == "rotation":
        return [(-form.low, form.bits)] * 3 + [(3, 2)]
    if form.is_number and form.kind not in ("tick", "actor"):
        return [(-form.low, form.bits)]
    return [(1, {"tick": 7, "text": 4, "blob": 4}.get(form.kind, 1))]


@dataclass(frozen=True)
class Field:
    name: str
    form: Format
    resets: bool = False
    predicted: bool = True
    first: Optional[Chunks] = None

    def default(self) -> bytes:
        value = size = 0
        for chunk, count in self.first or zero(self.form):
            value |= chunk << size
            size += count
        return value.to_bytes((size + 7) // 8, "little")


@dataclass(frozen=True)
class Lane:
    field: int
    leaf: int
    part: int
    number: Format

    @property
    def width(self) -> int:
        return self.number.widths[self.part]


class Class:
    def __init__(self, name: str, fields: list[Field], steered_by: str = "") -> None:
        self.name, self.fields, self.input = name, [HEADER, *fields], steered_by
        self.packed = set()
        lanes = []
        total = 0
        for index, field in enumerate(self.fields):
            leaves = field.form.leaves()
            cost = math.ceil(sum(136 if leaf.kind in ("tick", "actor")
                                 else len(leaf.widths) * leaf.bits for leaf in leaves) / 8)
            count = sum(len(leaf.widths) for leaf in leaves)
            if not all(leaf.is_number for leaf in leaves) or count > 16 or total + cost > 512:
                self.packed.add(index)
                continue
            total += cost
            lanes += [Lane(index, i, part, leaf) for i, leaf in enumerate(leaves)
                      for part in range(len(leaf.widths)) if index > 0 and 2 <= leaf.bits <= 32]
        self.lanes = sorted(lanes, key=lambda lane: lane.number.type[0] != "f")[:32]


ACTOR = Format("actor", "u64", 0, 2**64 - 1)
SMALL = Format("integer", "i32", -10, 1010)
WORD = record(number=SMALL)
STEPS = math.ceil(math.sqrt(0.5) * 1024)

HEADER = Field("header", record(parent=ACTOR, owning_actor=ACTOR, owner=whole("u32"),
                                remote_role=Format("integer", "u8", 0, 3), ticking=whole("bool"),
                                teleports=whole("u8")),
               first=[(1, 1), (1, 1), (0, 32), (2, 2), (1, 1), (0, 8)])
BODY = [Field("Body.position", record(x=fixed(64), y=fixed(64), z=fixed(64))),
        Field("Body.turn", Format("rotation", "f64", -STEPS, 2 * STEPS, 1 / 1024)),
        Field("Body.heading", Format("angle", "f64", 0, 1023, 1 / 1024)),
        Field("Body.laps", SMALL, predicted=False)]
CARGO = [Field("Cargo.sealed", whole("bool")),
         Field("Cargo.tiny", whole("i8")),
         Field("Cargo.huge", whole("u64")),
         Field("Cargo.single", whole("f32")),
         Field("Cargo.twice", whole("f64")),
         Field("Cargo.since", Format("tick", "u64", 0, 2**64 - 1)),
         Field("Cargo.maker", ACTOR),
         Field("Cargo.label", Format("text", size=20)),
         Field("Cargo.load", Format("blob", size=6000), True),
         Field("Cargo.list", container("list", 4, SMALL)),
         Field("Cargo.maybe", container("optional", 1, container("keyed", 2, SMALL))),
         Field("Cargo.slots", container("keyed", 8, SMALL)),
         Field("Cargo.row", record(**{str(i): whole("u8") for i in range(17)}))]
SHIELD = [Field("Shield", whole("bool"), True, first=[(1, 1)]), Field("Shield.strength", SMALL)]
NO_MONTAGE = [(1, 3)] * 4 + [(1, 1), (1, 15), (1, 1), (1, 5), (1, 1), (5, 5), (1, 1), (1, 5)]
ABILITIES = [Field("Abilities.mode", Format("integer", "u8", 0, 2), first=[(1, 2)]),
             Field("Abilities.avatar", ACTOR),
             Field("Abilities.attributes", states(60000, "AttributeState")),
             Field("Abilities.tags", states(1024, "HeldTag")),
             Field("Abilities.effects", states(256, "EffectState"), True),
             Field("Abilities.grants", states(256, "GrantState"), True),
             Field("Abilities.runs", states(32, "RunState"), True),
             Field("Abilities.cooldowns", states(65535, "CooldownState"), True),
             Field("Abilities.rolls", container("keyed", 65535, whole("u32"))),
             Field("Abilities.seed", whole("u32")),
             Field("Abilities.cues", states(256, "CueState"), True),
             Field("Abilities.montage", Format("codec", "MontageState"), True, first=NO_MONTAGE)]

CLASSES = [Class("Crate", CARGO), Class("Drone", BODY + SHIELD),
           Class("Hero", BODY + CARGO + ABILITIES, "Input"), Class("Shot", BODY)]
INPUTS = [("Input", record(move=record(x=fixed(1), y=fixed(1)), jump=whole("bool")))]
COMMANDS = [("AbilityRequest", record(value=Format("codec", "Request"))),
            ("Fire", WORD), ("Steer", WORD)]
RPCS = [("Ask", WORD), ("Ping", WORD), ("Tell", WORD)]
EVENTS = [("AbilityCue", record(value=Format("codec", "CueEvent"))),
          ("AbilityRun", record(value=Format("codec", "RunEvent"))), ("Bang", WORD)]
JOIN = ("Join", WORD)
ROUTES = {"Ping": "2 false", "Tell": "1 true", **{name: "2 true" for name, _ in EVENTS}}


def fingerprint() -> list[tuple[str, int]]:
    pieces = [("the version of Foretick's protocol", b"%d" % VERSION),
              ("the game's name", b"sampler"), ("the tick rate", b"60")]
    for each in CLASSES:
        pieces.append((f"class {each.name}", each.input.encode() + HEADER.default()))
        for field in each.fields[1:]:
            text = f"{field.form.signature()} " + f"{field.predicted} {field.resets} ".lower()
            pieces.append((f"class {each.name}, field {field.name}",
                           text.encode() + field.default()))
    for kind, messages in [("input", INPUTS), ("command", COMMANDS), ("rpc", RPCS),
                           ("event", EVENTS), ("join message", [JOIN])]:
        for name, form in messages:
            pieces.append((f"{kind} {name}", ROUTES.get(name, "0 true").encode()))
            pieces += [(f"{kind} {name}, field {member}", part.signature().encode())
                       for member, part in form.parts]
    beam = "beam" + record(pulses=whole("i32")).signature() + " start"
    pieces += [("level Cellar", b""),
               ("level Yard", b"Gate Crate 2;" + b"".join(field.default() for field in CARGO)),
               ("the abilities in C++", b"rules" + beam.encode())]
    return [(name, fnv(text)) for name, text in pieces]


def game_hash() -> int:
    return fnv("".join(f"{name}={value};" for name, value in fingerprint()).encode())
