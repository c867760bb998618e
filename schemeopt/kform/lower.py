"""A primitive's call as checks and unchecked operations.

(vector-ref v i)  =>  check vector?(v); check %fixnum?(i); check %vector-index?(v, i);
                      x = vector-ref(v, i)
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from schemeopt.base.datum import NULL, UNSPECIFIED, RecordType, Symbol
from schemeopt.base.source import Site
from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
    Call,
    Check,
    Const,
    End,
    If,
    Op,
    Return,
    Step,
    Var,
)
from schemeopt.primitives import lowered, primitive, types
from schemeopt.primitives.machine import OPEN_CODED
from schemeopt.primitives.row import Chain, Flag, Primitive


class Lowering:
    """Appends the steps of one call site to a block."""

    def __init__(self, steps: list[Step], site: Site, safe: bool) -> None:
        self.steps = steps
        self.site = site
        self.safe = safe

    def op(self, row: Primitive, *args: Atom) -> Atom:
        if row.result == types.UNSPECIFIED:
            self.steps.append(Op(None, row, args, self.site))
            return Const(UNSPECIFIED)
        target = Var("", row.result)
        self.steps.append(Op(target, row, args, self.site))
        return target

    def check(
        self, row: Primitive, args: Sequence[Atom], operation: str, cause: str, shown: int = 1
    ) -> None:
        if self.safe:
            self.steps.append(Check(row, tuple(args), self.site, operation, cause, shown))

    def check_type(self, arg: Atom, wanted: types.Type, operation: str) -> None:
        known = types.type_of(arg.value) if isinstance(arg, Const) else types.ANY
        if wanted in types.INLINE_TESTS and known & ~wanted:
            predicate, description = types.INLINE_TESTS[wanted]
            self.check(primitive(predicate), [arg], operation, f"not {description}")

    def make_list(self, items: Sequence[Atom], tail: Atom | None = None) -> Atom:
        tail = tail or Const(NULL)
        for item in reversed(items):
            tail = self.op(primitive("cons"), item, tail)
        return tail

    def apply(self, procedure: Atom, arguments: Atom) -> End:
        self.check_type(procedure, types.PROCEDURE, "apply")
        return Call(None, (procedure, arguments), self.site, primitive("%apply"))

    def receive(self, results: Atom, count: int) -> list[Atom]:
        cause = f"wanted {count} value{'s' * (count != 1)}, but was given"
        self.check(lowered.HAS_VALUES, [results, Const(count)], "call-with-values", cause)
        if count == 1:
            return [results]
        return [self.op(lowered.VALUE, results, Const(index)) for index in range(count)]

    def call(self, row: Primitive, args: Sequence[Atom]) -> End:
        if row.c_name == OPEN_CODED:
            return self._open_code(row, args)
        if row.chain is not None and len(args) == 1:
            assert row.unary is not None
            return self.call(primitive(row.unary), args)
        if row.chain is not None or row.rest is None:
            for index, arg in enumerate(args):
                self.check_type(arg, row.param_type(index), row.name)
        if row.chain is not None:
            return self._chain(row, args)
        for name, indexes, cause in row.requires:
            if max(indexes) < len(args):
                operands = [args[index] for index in indexes]
                self.check(primitive(name), operands, row.name, cause, min(len(operands), 2))
        if row.has(Flag.CONTROL):
            return Call(None, tuple(args), self.site, row)
        if row.result == types.NOTHING:
            return Abort(Op(None, row, tuple(args), self.site))
        return Return(self.op(row, *args))

    def _chain(self, row: Primitive, args: Sequence[Atom]) -> End:
        if row.chain is Chain.LEFT:
            result = args[0]
            for arg in args[1:]:
                result = self.op(row, result, arg)
            return Return(result)
        if row.chain is Chain.RIGHT:
            result = args[-1]
            for arg in reversed(args[:-1]):
                result = self.op(row, arg, result)
            return Return(result)
        # Every comparison is made, so that (< 2 1 'x) fails.
        answers = [self.op(row, left, right) for left, right in itertools.pairwise(args)]
        end: End = Return(answers.pop())
        for answer in reversed(answers):
            end = If(Block([], Return(answer)), Block([], end), Block([], Return(Const(False))))
        return end

    def _open_code(self, row: Primitive, args: Sequence[Atom]) -> End:
        match row.name:
            case "%void":
                return Return(Const(UNSPECIFIED))
            case "list":
                return Return(self.make_list(args))
            case "values":
                return Return(args[0] if len(args) == 1 else self.op(lowered.MAKE_VALUES, *args))
            case "apply":
                return self.apply(args[0], self.make_list(args[1:-1], args[-1]))
            case "%record-ref":
                self._check_record(args)
                return Return(self.op(lowered.FIELD, *args[:3]))
            case "%record-set!":
                self._check_record(args)
                return Return(self.op(lowered.SET_FIELD, *args[:3], args[4]))
            case name if row.path:
                value = args[0]
                for letter in reversed(row.path):
                    self.check_type(value, types.PAIR, name)
                    value = self.op(primitive(f"c{letter}r"), value)
                return Return(value)
            case _:
                return Return(self.op(row, *args))

    def _check_record(self, args: Sequence[Atom]) -> None:
        record_type, who = (arg.value if isinstance(arg, Const) else None for arg in args[1:4:2])
        cause = "not a record of its own type"
        if isinstance(record_type, RecordType):
            cause = f"not a record of type {record_type.name}"
        operation = who.name if isinstance(who, Symbol) else ""
        self.check(primitive("%record?"), args[:2], operation, cause)
