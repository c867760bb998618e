"""The `complexes` pass: a loop keeps each inexact complex number as its two parts.

    loop(z): w = *(z, c); jump loop(w)
    =>  entrance(z): unless z and c are inexact complex numbers, jump loop(z)
        split(re, im): jump split(re * c.re - im * c.im, re * c.im + im * c.re)

The *split* loop is a copy of the loop and of all that it dominates, so each variable is still bound
once. Its arithmetic on parts is the runtime's, step for step, and `numbers` then keeps them raw. A
whole number is made only where something else needs it. A turn of either loop that cannot stay in
the split one goes back through the entrance, so a `z` that starts as an exact 0 costs just a turn.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from schemeopt.base.datum import Complex
from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.cps.graph import (
    continuations,
    copy_blocks,
    definitions,
    dominators,
    find_loops,
    fresh,
    in_order,
    redirect,
    size,
    split_edges,
    substitute,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Branch, Continuation, End, Function, Jump, Program, Step
from schemeopt.cps.tidy import tidy
from schemeopt.cps.unbox.guess import is_flonum
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives import lowered, primitive
from schemeopt.primitives.types import ANY, COMPNUM, FLONUM

# In nodes.
_LARGEST_COPIED = 300
_ARITHMETIC = ("+", "-", "*", "/", "square", "%negate")
_MEASURES = ("real-part", "imag-part", "magnitude")


class _Parts(NamedTuple):
    real: Atom
    imaginary: Atom


def split_complex_numbers(program: Program, build: Build) -> Program:
    for function in program.functions:
        order = continuations(function)
        if not _complex_operands(order):
            continue
        split_edges(function)
        loops = find_loops(continuations(function))
        for header, body in loops.items():
            if len(body.intersection(loops)) == 1 and (site := _split(function, header, body)):
                text = "this loop keeps complex numbers as their parts"
                build.remarks.add(site.user_position, "unboxed", text)
        tidy(function)
    return program


def _complex_operands(blocks: list[Continuation]) -> dict[Var, Site]:
    """The variables that arithmetic takes and that are likely to be complex."""
    return {
        variable: step.site
        for block in blocks
        for step in block.steps
        if type(step) is Op and step.primitive.name in _ARITHMETIC
        for variable in variables_read(step)
        if variable.hint != ANY and variable.hint & variable.type & COMPNUM
    }


def _split(function: Function, header: Continuation, body: set[Continuation]) -> Site | None:
    """Gives one loop its entrance and its split copy. Returns a site in it, if it did."""
    order = continuations(function)
    operands = _complex_operands([block for block in order if block in body])
    if not operands:
        return None
    parents, region = dominators(order, successors), {header: None}
    for block in order[1:]:
        if parents[block] in region:
            region[block] = None
    if size(region) > _LARGEST_COPIED or not body <= region.keys():
        return None
    site = next(iter(operands.values()))
    unchanging = in_order(operands.keys() - definitions(region))
    entrance = _Splitter(header, body, site).run(list(region), operands.keys(), unchanging)
    for block in order:
        redirect(block.end, {header: entrance})
    return site


class _Splitter:
    def __init__(self, header: Continuation, body: set[Continuation], site: Site) -> None:
        self.header, self.body, self.site = header, body, site
        self.parts: dict[Atom, _Parts] = {}
        # The steps of the block that is being written.
        self.steps: list[Step] = []

    def run(
        self, region: list[Continuation], likely: Container[Var], unchanging: list[Var]
    ) -> Continuation:
        """Makes the copy, and returns the entrance."""
        header = self.header
        indexes = [index for index, param in enumerate(header.params) if param in likely]
        copies = copy_blocks(region)
        split = copies[header]
        for index in indexes:
            split.params += self.new_parts(split.params[index])

        arrived = [fresh(param) for param in header.params]
        tested = [*[arrived[index] for index in indexes], *unchanging]
        for variable in tested:
            for number, part in enumerate(self.new_parts(variable)):
                self.steps.append(Op(part, lowered.PART, (variable, Const(number)), self.site))
        way_in = Continuation([], self.steps, Jump(split, self.with_parts(arrived, indexes)))
        for variable in tested:
            whole = Continuation([], [], Jump(header, tuple(arrived)))
            test = Branch(lowered.IS_INEXACT_COMPLEX, (variable,), self.site, way_in, whole)
            way_in = Continuation([], [], test)
        entrance = Continuation(arrived, [], Jump(way_in))

        for block, copy in copies.items():
            self.rewrite(copy, in_loop=block in self.body)
            end = copy.end
            if type(end) is Jump and end.target is split:
                if all(self.parts_of(end.args[index]) for index in indexes):
                    end.args = self.with_parts(end.args, indexes)
                else:
                    end.target = entrance
        return entrance

    def new_parts(self, whole: Var) -> list[Var]:
        parts = [Var(f"{whole.name}-{part}", FLONUM) for part in _Parts._fields]
        self.parts[whole] = _Parts(*parts)
        return parts

    def parts_of(self, atom: Atom) -> _Parts | None:
        match atom:
            case Const(Complex(float() as real, float() as imaginary)):
                return _Parts(Const(real), Const(imaginary))
        return self.parts.get(atom)

    def with_parts(self, args: Sequence[Atom], indexes: list[int]) -> tuple[Atom, ...]:
        return (*args, *[part for index in indexes for part in self.parts_of(args[index]) or ()])

    def rewrite(self, block: Continuation, in_loop: bool) -> None:
        """A result is joined at once, and `tidy` drops that if nothing needs it.

        Past the loop a number is joined anew, or its one use there would cost every turn an object.
        """
        self.steps = []
        for step in block.steps:
            if type(step) is Check and step.args[0] in self.parts:
                if (step.predicate.tests or 0) & COMPNUM:
                    continue
            elif type(step) is Op and step.target is not None and self.compute(step.target, step):
                continue
            self.keep(step, in_loop)
            self.steps.append(step)
        self.keep(block.end, in_loop)
        block.steps = self.steps

    def keep(self, node: Step | End, in_loop: bool) -> None:
        for variable in variables_read(node):
            if variable in self.parts and not in_loop:
                whole = Var(variable.name, COMPNUM)
                self.steps.append(Op(whole, lowered.JOIN_PARTS, self.parts[variable], self.site))
                substitute(node, {variable: whole})

    def compute(self, target: Var, op: Op) -> bool:
        """Writes the operation on parts, if it can be."""
        name, given = op.primitive.name, [self.parts_of(arg) for arg in op.args]
        if name in _MEASURES and (z := given[0]):
            value = self.apply("%c-hypot", *z) if name == "magnitude" else z[name == "imag-part"]
            target.type, target.hint = FLONUM, FLONUM
            self.steps.append(Op(target, lowered.COPY, (value,), op.site))
            return True
        if name == "make-rectangular" and all(map(is_flonum, op.args)):
            result: _Parts | None = _Parts(*op.args)
        elif name in _ARITHMETIC and any(given):
            fit = all(z or _scales(arg) for z, arg in zip(given, op.args, strict=True))
            result = self.arithmetic(name, op.args, given) if fit else None
        else:
            result = given[0] if op.primitive is lowered.COPY else None
        if result is not None:
            self.parts[target] = result
            self.steps.append(Op(target, lowered.JOIN_PARTS, result, op.site))
        return result is not None

    def arithmetic(
        self, name: str, args: Sequence[Atom], given: list[_Parts | None]
    ) -> _Parts | None:
        """As in runtime/numbers/complex.c, where a real operand has no imaginary part at all."""
        apply, x, y = self.apply, given[0], given[-1]
        if name == "%negate" and x:
            return _Parts(apply(name, x.real), apply(name, x.imaginary))
        if x and y:
            if name in ("+", "-"):
                return _Parts(apply(name, x.real, y.real), apply(name, x.imaginary, y.imaginary))
            if name == "/":
                return None
            real = apply("-", apply("*", x.real, y.real), apply("*", x.imaginary, y.imaginary))
            cross = apply("*", x.real, y.imaginary), apply("*", x.imaginary, y.real)
            return _Parts(real, apply("+", *cross))
        if x and name in ("+", "-"):
            return _Parts(apply(name, x.real, args[1]), x.imaginary)
        if x:
            return _Parts(apply(name, x.real, args[1]), apply(name, x.imaginary, args[1]))
        assert y is not None
        if name == "*":
            return _Parts(apply(name, y.real, args[0]), apply(name, y.imaginary, args[0]))
        if name == "/":
            return None
        imaginary = y.imaginary if name == "+" else apply("%negate", y.imaginary)
        return _Parts(apply(name, args[0], y.real), imaginary)

    def apply(self, name: str, *args: Atom) -> Var:
        result = Var("", FLONUM)
        self.steps.append(Op(result, primitive(name), args, self.site))
        return result


def _scales(atom: Atom) -> bool:
    """Is it a real that gives a flonum with any flonum? An exact zero may not."""
    return is_flonum(atom) or (type(atom) is Const and type(atom.value) is int and atom.value != 0)
