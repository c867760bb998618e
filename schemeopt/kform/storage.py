"""Stores raw doubles in the vectors and record fields that `types` found to hold only flonums.

    p = %record(point, name, x)            p = %record/raw(point', x, name)
    y = %field(p, point, 1)          =>    y = %field/raw(p, point', 0)

A record's raw fields are put first, so that the collector can skip them. Its type says which they
are, so the type's constant is replaced. That is possible only if the type is never used as a value.

It must come before `lift`, which would make a plain literal of a vector of constants.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.datum import RecordType
from schemeopt.base.options import Build
from schemeopt.kform.ir import Atom, Check, Const, Op, Program
from schemeopt.kform.walk import Fold, Reader
from schemeopt.primitives import lowered, raw
from schemeopt.primitives.types import VECTOR

# The operand that names the type, for each row that has one.
_TYPE_OPERANDS = {"%record": 0, "%record?": 1, lowered.FIELD.name: 1, lowered.SET_FIELD.name: 1}


def store_raw(program: Program, build: Build) -> Program:
    storable, program.storable = program.storable, None
    if storable is None:
        return program
    for op in storable.vector_operations:
        row, count = op.primitive, len(op.args)
        op.primitive = raw.ON_VECTORS.get(row.name) or raw.constructor(row, count, range(count))
        if row.result == VECTOR and row.stores is None:
            build.remarks.add(op.site.user_position, "raw", "this vector holds raw doubles")
    if storable.fields:
        uses = _TypeUses()
        uses.visit_block(program.body)
        for record, fields in storable.fields.items():
            if record not in uses.as_values:
                with_raw = RecordType(record.name, record.fields, record.mutable, fields)
                _lay_out(with_raw, uses.as_names[record], build)
    return program


class _TypeUses(Fold):
    def __init__(self) -> None:
        self.as_names: defaultdict[RecordType, list[Op | Check]] = defaultdict(list)
        self.as_values: set[RecordType] = set()

    def use(self, node: Reader, atoms: tuple[Atom, ...]) -> None:
        for index, atom in enumerate(atoms):
            if isinstance(atom, Const) and isinstance(atom.value, RecordType):
                if isinstance(node, Op | Check) and _type_operand(node) == index:
                    self.as_names[atom.value].append(node)
                else:
                    self.as_values.add(atom.value)


def _type_operand(node: Op | Check) -> int | None:
    return _TYPE_OPERANDS.get((node.primitive if isinstance(node, Op) else node.predicate).name)


def _lay_out(record: RecordType, uses: list[Op | Check], build: Build) -> None:
    order = sorted(range(len(record.fields)), key=lambda index: index not in record.raw)
    names = ", ".join([record.fields[index] for index in sorted(record.raw)])
    named = Const(record)
    for node in uses:
        args, place = list(node.args), _type_operand(node)
        assert place is not None
        args[place] = named
        if isinstance(node, Op) and node.primitive.allocation:
            args[1:] = [args[1 + index] for index in order]
            node.primitive = raw.constructor(
                node.primitive, len(args), range(1, 1 + len(record.raw))
            )
            build.remarks.add(node.site.user_position, "raw", f"raw doubles are kept in {names}")
        elif isinstance(node, Op) and node.primitive.slot:
            assert isinstance(args[2], Const) and isinstance(args[2].value, int)
            if args[2].value in record.raw:
                node.primitive = raw.FIELD if node.primitive is lowered.FIELD else raw.SET_FIELD
            args[2] = Const(order.index(args[2].value))
        node.args = tuple(args)
