"""Turns a primitive's call into checks and unchecked operations.

    (vector-ref v i)  =>  check vector?(v); check %fixnum?(i); check %vector-index?(v, i);
                          x = vector-ref(v, i)

The primitive's row says which checks it needs. Each is a step of its own, so that type inference
can remove it. What the row leaves to its C function is still checked there.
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
    """Appends the steps of one call site to a block. Unless `safe`, it leaves out the checks."""

    def __init__(self, steps: list[Step], site: Site, safe: bool, has_host: bool = False) -> None:
        self.steps = steps
        self.site = site
        self.safe = safe
        self.has_host = has_host

    def op(self, row: Primitive, *args: Atom) -> Atom:
        """Appends an unchecked operation, and returns the atom that holds its result."""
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
        """Checks `arg` if `wanted` has a test in line, unless it is a constant of that type."""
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
        """The atoms for the `count` values in `results`, after a check that there are so many.

        Several values travel as one object, and a single value as itself.
        """
        cause = f"wanted {count} value{'s' * (count != 1)}, but was given"
        self.check(lowered.HAS_VALUES, [results, Const(count)], "call-with-values", cause)
        if count == 1:
            return [results]
        return [self.op(lowered.VALUE, results, Const(index)) for index in range(count)]

    def call(self, row: Primitive, args: Sequence[Atom]) -> End:
        """Appends the checks and operations of a call, and returns the end that gives its value.

        Assumes that the row can be called directly with this many arguments, as linking ensures.
        """
        if row.c_name == OPEN_CODED:
            return self._open_code(row, args)
        if row.chain is not None and len(args) == 1:
            assert row.unary is not None
            return self.call(primitive(row.unary), args)
        # A C function that takes any number of arguments checks their types itself.
        if row.chain is not None or row.rest is None:
            for index, arg in enumerate(args):
                self.check_type(arg, row.param_type(index), row.name)
        if row.chain is not None:
            return self._chain(row, args)
        for name, indexes, cause, needs_host in row.requires:
            if max(indexes) < len(args) and (self.has_host or not needs_host):
                operands = [args[index] for index in indexes]
                self.check(primitive(name), operands, row.name, cause, min(len(operands), 2))
        if row.has(Flag.CONTROL):
            return Call(None, tuple(args), self.site, row)
        if row.result == types.NOTHING:
            return Abort(Op(None, row, tuple(args), self.site))
        return Return(self.op(row, *args))

    def _chain(self, row: Primitive, args: Sequence[Atom]) -> End:
        """Reduces a call with two or more arguments to operations with two.

        (+ a b c)  =>  (+ (+ a b) c)          (< a b c)  =>  (and (< a b) (< b c))
        """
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
        # All comparisons are made before any is tested, so that (< 2 1 'x) fails.
        answers = [self.op(row, left, right) for left, right in itertools.pairwise(args)]
        end: End = Return(answers.pop())
        for answer in reversed(answers):
            end = If(Block([], Return(answer)), Block([], end), Block([], Return(Const(False))))
        return end

    def _open_code(self, row: Primitive, args: Sequence[Atom]) -> End:
        """Expands a primitive that has no C function into other operations.

        (cadr x)  =>  check pair?(x); t = cdr(x); check pair?(t); u = car(t)
        """
        match row.name:
            case "%void":
                return Return(Const(UNSPECIFIED))
            case "%as-fixnum" | "%as-flonum":
                [test] = row.requires
                # In (map fx+ ...), the procedure that the user called is not the one to blame.
                blamed = self.site.procedure if self.site.position.library else row.name
                self.check(primitive(test.predicate), args, blamed, test.cause)
                return Return(args[0])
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
                # A constructor such as `vector`, which the emitter writes in line.
                return Return(self.op(row, *args))

    def _check_record(self, args: Sequence[Atom]) -> None:
        """Checks the record of a %record-ref or %record-set!, in the name of its accessor."""
        record, record_type, _index, accessor = args[:4]
        cause, operation = "not a record of its own type", ""
        if isinstance(record_type, Const) and isinstance(record_type.value, RecordType):
            cause = f"not a record of type {record_type.value.name}"
        if isinstance(accessor, Const) and isinstance(accessor.value, Symbol):
            operation = accessor.value.name
        self.check(primitive("%record?"), [record, record_type], operation, cause)
