"""Finds the vectors and record fields that hold only flonums, and so can hold raw doubles.

An operation is compiled for one layout. So the vectors that can reach any one operation form a
*web*, and are either all raw or all plain. A web is raw if its vectors hold only flonums, and
everything that makes one or looks into one has a raw form. The printer reads both layouts.

A record's fields are reached only by naming its type, so each field is decided by itself. If a host
can reach them they may hold anything, by the flow's account.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemeopt.base.datum import MAX_RAW_FIELDS, RecordType
from schemeopt.base.graphs import reachable
from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Const, Op, Storable
from schemeopt.kform.types import values
from schemeopt.kform.types.flow import Flow
from schemeopt.kform.types.graph import Node, Object
from schemeopt.primitives import raw
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import FLONUM, NOTHING, NUMBER, VECTOR, Type, type_name

_PRINTERS = ("display", "write", "write-shared", "write-simple")


def find_storable(flow: Flow, remarks: Remarks) -> Storable:
    return Storable(_Webs(flow).raw_operations(remarks), _raw_fields(flow, remarks))


def _raw_fields(flow: Flow, remarks: Remarks) -> dict[RecordType, frozenset[int]]:
    found: dict[RecordType, frozenset[int]] = {}
    for op, (nodes, _) in flow.operations.items():
        named = op.args[0] if op.primitive.name == "%record" else None
        if isinstance(named, Const) and isinstance(record := named.value, RecordType):
            if record in found:
                continue
            [owner] = flow.graph.objects_in(nodes[0].value)
            held = {
                at: flow.graph.type_of(slot.value) for at, slot in owner.slots.items() if at >= 0
            }
            found[record] = frozenset(
                [at for at in range(MAX_RAW_FIELDS) if held.get(at) == FLONUM]
            )
            for at in [at for at in sorted(held) if _is_mixed(held[at])]:
                text = f"the field {record.fields[at]} is tagged: {_mixture(held[at])}"
                remarks.add(op.site.user_position, "not-raw", text)
    return {record: fields for record, fields in found.items() if fields}


def _is_mixed(type_: Type) -> bool:
    """Flonums among other numbers. Among values of other kinds they are not worth a remark."""
    return bool(type_ & FLONUM and type_ != FLONUM and not type_ & ~NUMBER)


def _mixture(type_: Type) -> str:
    return f"it may hold {type_name(type_ & ~FLONUM)} too"


class _Webs:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.graph = flow.graph
        # The vectors that each operation with a raw form makes or takes.
        self.touched: dict[Op, list[Object]] = {}
        self.makers: dict[Object, Op] = {}
        # Why a vector must be plain, in the words of a remark.
        self.obstacles: dict[Object, str] = {}
        # The objects whose contents have been given an obstacle already.
        self.searched: set[Object] = set()

    def raw_operations(self, remarks: Remarks) -> list[Op]:
        operations = self.flow.operations
        for op, (nodes, result) in operations.items():
            if op.primitive.name in raw.ON_VECTORS or op.primitive.name == "vector":
                self.follow(op, nodes, result)
        if not any(self.contents([each]) & FLONUM for each in self.makers):
            return []
        for op, (nodes, _) in operations.items():
            if op not in self.touched:
                self.note_other_use(op.primitive, nodes)
        raw_vectors = {each for web in self.webs() if self.decide(web, remarks) for each in web}
        return [op for op, vectors in self.touched.items() if raw_vectors.intersection(vectors)]

    def vectors_in(self, node: Node) -> list[Object]:
        return list(self.graph.objects_in(node.value & self.graph.masks[VECTOR]))

    def follow(self, op: Op, nodes: Sequence[Node], result: Node) -> None:
        row = op.primitive
        holders = [node for index, node in enumerate(nodes) if row.param_type(index) == VECTOR]
        if row.result == VECTOR and row.stores is None:
            holders.append(result)
            self.makers.update(dict.fromkeys(self.vectors_in(result), op))
        self.touched[op] = [each for node in holders for each in self.vectors_in(node)]
        if any(values.plain_type(node.value) & VECTOR for node in holders):
            self.forbid(self.touched[op], f"{row.name} may get an unknown vector in its place")

    def note_other_use(self, row: Primitive, nodes: Sequence[Node]) -> None:
        """A row that keeps an argument lets it escape, or only moves it. These are the others."""
        if row.has(Flag.PURE) or row.name in _PRINTERS or row.result == NOTHING:
            return
        for index, node in enumerate(nodes):
            takes, obstacle = row.param_type(index), f"{row.name} may look into it"
            if row.has(Flag.COMPARES_CONTENTS) or (row.has(Flag.OPAQUE) and takes & VECTOR):
                self.forbid_within(node, obstacle)
            elif takes == VECTOR:
                self.forbid(self.vectors_in(node), obstacle)

    def forbid(self, objects: Sequence[Object], obstacle: str) -> None:
        for each in objects:
            self.obstacles.setdefault(each, obstacle)

    def forbid_within(self, node: Node, obstacle: str) -> None:
        pending = [node]
        while pending:
            found = [
                x for x in self.graph.objects_in(pending.pop().value) if x not in self.searched
            ]
            self.searched.update(found)
            self.forbid(found, obstacle)
            pending += [slot for each in found for slot in each.slots.values()]

    def webs(self) -> list[list[Object]]:
        """Those in which some vector is made by an operation with a raw form."""
        neighbours: defaultdict[Object, list[Object]] = defaultdict(list)
        for first, *others in filter(None, self.touched.values()):
            neighbours[first] += others
            for other in others:
                neighbours[other].append(first)
        webs, seen = [], set[Object]()
        for made in self.makers:
            if made not in seen:
                webs.append(sorted(reachable([made], neighbours), key=lambda each: each.value))
                seen.update(webs[-1])
        return webs

    def contents(self, vectors: Sequence[Object]) -> Type:
        held = 0
        for each in vectors:
            for slot in each.slots.values():
                held |= slot.value
        return self.graph.type_of(held)

    def is_given_a_flonum(self, op: Op) -> bool:
        operands, _ = self.flow.operations[op]
        return bool(operands) and self.graph.type_of(operands[-1].value) == FLONUM

    def decide(self, web: list[Object], remarks: Remarks) -> bool:
        """Can the web be raw? If not, and it holds flonums, the remarks say why."""
        held = self.contents(web)
        makers = [self.makers[each] for each in web if each in self.makers]
        if any(each.escaped for each in web):
            # It may then hold anything, so the remark is only for what starts with flonums.
            obstacles = ["code that is not followed may get it"]
            makers = [op for op in makers if self.is_given_a_flonum(op)]
        elif held == FLONUM or _is_mixed(held):
            obstacles = [_mixture(held)] * (held != FLONUM)
        else:
            return False
        for each in web:
            if each in self.obstacles:
                obstacles.append(self.obstacles[each])
            elif each not in self.makers:
                obstacles.append("it is used as a literal is, or the result of vector-append")
        for op in makers if obstacles else ():
            text = f"this vector's flonums are tagged: {obstacles[0]}"
            remarks.add(op.site.user_position, "not-raw", text)
        return not obstacles
