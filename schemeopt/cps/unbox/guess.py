"""Pick the arithmetic to specialize, and guess whether its operands are fixnums or flonums.

    (+ i 1), with nothing known of i    =>  %fx-add, if i is a fixnum and the sum is one
    (* x 2), with x likely a flonum     =>  %fl-multiply by 2.0, if x is a flonum
    (f64vector-set! v i x)              =>  %f64-store of a raw double, if x is a flonum

A generic primitive's row names its fast forms, as `on_fixnums` and `on_flonums`. The guesses come
from the types and hints that inference left. A guess is tested at run time unless the types prove
it, so a wrong one costs only speed.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.cps.graph import nodes
from schemeopt.cps.ir import Branch, Continuation, Step
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import types
from schemeopt.primitives.row import Primitive, Unboxed
from schemeopt.primitives.types import FIXNUM, FLONUM, Type
from schemeopt.primitives.unboxed import COMPARES_EXACTLY, TO_DOUBLE

_EITHER = FIXNUM | FLONUM
# Beyond this a fixnum may not equal its double.
_LARGEST_EXACT_DOUBLE = 2**53


class TypeTest(NamedTuple):
    variable: Var
    # FIXNUM or FLONUM.
    kind: Type


class Guess(NamedTuple):
    """The fast form chosen for one operation, which each method takes as `node`."""

    rule: Unboxed
    # For each operand FIXNUM or FLONUM, or ANY if the fast form asks no more of it than the other.
    kinds: list[Type]

    def type_tests(self, node: Op | Branch) -> list[TypeTest]:
        """The tests of the operands whose declared type does not prove the guess."""
        return [
            TypeTest(arg, kind)
            for arg, kind in zip(node.args, self.kinds, strict=True)
            if type(arg) is Var and kind not in (arg.type, types.ANY)
        ]

    def guard(self, node: Op | Branch) -> Primitive | None:
        """What else must hold of the operands. A result proved to be a fixnum cannot overflow."""
        fits = isinstance(node, Op) and node.target is not None and node.target.type == FIXNUM
        return None if self.rule.overflows and fits else self.rule.guard

    def is_certain(self, node: Op | Branch) -> bool:
        return not self.type_tests(node) and self.guard(node) is None

    def operands(self, node: Op | Branch) -> tuple[list[Step], list[Atom]]:
        """The operands of the fast form or its guard, and the steps that make them.

        A fixnum among flonums is converted here. Flonum operands stay tagged until flonums.py.
        """
        steps: list[Step] = []
        args = list(node.args)
        for index, arg in enumerate(args):
            if self.kinds[index] == FIXNUM and self.rule.fast.params[index] == types.DOUBLE:
                if type(arg) is Const and isinstance(arg.value, int):
                    args[index] = Const(float(arg.value))
                else:
                    args[index] = converted = Var("", types.DOUBLE)
                    steps.append(Op(converted, TO_DOUBLE, (arg,), node.site))
        return steps, args

    def rewrite(self, node: Op | Branch) -> list[Step]:
        """The steps of the fast version. A Branch is changed in place, and follows them."""
        steps, args = self.operands(node)
        if self.rule.address:
            args[0] = address = Var("address", types.ADDRESS)
            steps.append(Op(address, self.rule.address, node.args[:1], node.site))
        if isinstance(node, Op):
            return [*steps, Op(node.target, self.rule.fast, tuple(args), node.site)]
        node.predicate, node.args = self.rule.fast, tuple(args)
        return steps


def is_flonum(atom: Atom) -> bool:
    if type(atom) is Const:
        return isinstance(atom.value, float)
    return type(atom) is Var and atom.type == FLONUM


def row_of(node: Op | Branch) -> Primitive:
    return node.primitive if isinstance(node, Op) else node.predicate


def make_guesses(blocks: list[Continuation]) -> dict[Op | Branch, Guess]:
    """The operations worth specializing, with a guess for each.

    The blocks are in forward order, so that one guess can build on another: the result of an
    operation is taken to be what its fast form gives.
    """
    guesses = {}
    results: dict[Atom, Type] = {}
    for block in blocks:
        for node in nodes(block):
            if not isinstance(node, (Op, Branch)):
                continue
            row = row_of(node)
            rule = row.on_fixnums or row.on_flonums
            # (atan y x) has no unboxed version, though (atan x) has.
            if rule is None or len(rule.fast.params) != len(node.args):
                continue
            likely = [results.get(arg) or _likely(arg) for arg in node.args]
            is_access = not row.param_type(0) & FIXNUM
            guess = (
                _guess_access(row, rule, likely) if is_access else _guess(row, node.args, likely)
            )
            if guess is not None:
                guesses[node] = guess
                if isinstance(node, Op) and node.target is not None:
                    result = guess.rule.fast.result
                    results[node.target] = FLONUM if result == types.DOUBLE else result
    return guesses


def _likely(atom: Atom) -> Type:
    """The kinds of number that an operand probably has, or ANY if nothing favours either kind."""
    if type(atom) is Const:
        return types.type_of(atom.value)
    if type(atom) is not Var:
        return types.NOTHING
    possible = atom.type & types.NUMBER
    if atom.hint == types.ANY and possible & _EITHER == _EITHER:
        return types.ANY
    if atom.hint == types.ANY or not atom.hint & possible:
        return possible & _EITHER
    return atom.hint & possible


def _guess(row: Primitive, args: tuple[Atom, ...], likely: list[Type]) -> Guess | None:
    """Guess fixnums unless some operand suggests otherwise, and then flonums or nothing.

    An operand that is likely to be of either kind counts as a flonum, as does a sum that starts
    from an exact 0. But beside a fixnum, and with no likely flonum, it is too weak a sign.
    """
    if all(kind in (FIXNUM, types.ANY) for kind in likely):
        return Guess(row.on_fixnums, [FIXNUM] * len(args)) if row.on_fixnums else None
    rule = row.on_flonums
    if rule is None or not {FIXNUM, FLONUM, _EITHER, types.ANY}.issuperset(likely):
        return None
    if FLONUM not in likely and FIXNUM in likely:
        return None
    kinds = [FIXNUM if kind == FIXNUM else FLONUM for kind in likely]
    converted = [arg for arg, kind in zip(args, kinds, strict=True) if kind == FIXNUM]
    if row.relation and not all(map(_is_small, converted)):
        rule = rule._replace(guard=COMPARES_EXACTLY)
    return Guess(rule, kinds)


def _guess_access(row: Primitive, rule: Unboxed, likely: list[Type]) -> Guess | None:
    """For a load, store or constructor. Only the numbers that it stores need a guess."""
    kinds = []
    for index, (wanted, kind) in enumerate(zip(rule.fast.params, likely, strict=True)):
        if wanted not in (FIXNUM, types.DOUBLE) or row.params[index] in (FIXNUM, FLONUM):
            kinds.append(types.ANY)
        elif kind == FIXNUM or (wanted == FIXNUM and kind & FIXNUM):
            kinds.append(FIXNUM)
        elif wanted == types.DOUBLE and kind & FLONUM:
            kinds.append(FLONUM)
        else:
            return None
    return Guess(rule, kinds)


def _is_small(atom: Atom) -> bool:
    value = atom.value if type(atom) is Const else None
    return isinstance(value, int) and abs(value) <= _LARGEST_EXACT_DOUBLE
