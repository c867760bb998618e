"""How atoms, operations and checks are printed, in K-normal form and continuation-passing style.

x  x.2  t      variables: two that are both called x, and one without a name
'(1 2)         a constant
@table  &f     a static slot, and a label
x: pair = ...  a binding, with the variable's type unless that is ANY
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from schemeopt.base.notation import write_datum
from schemeopt.kform.ir import Atom, Check, Const, Global, Label, Op, Var
from schemeopt.primitives.types import ANY, type_name

_LONGEST_CONSTANT = 40


class Notation:
    """The base of both printers. It collects lines, and gives distinct things distinct names."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[object, str] = {}
        self._counts: Counter[str] = Counter()

    def text(self) -> str:
        return "\n".join(self.lines)

    def line(self, depth: int, text: str) -> None:
        self.lines.append("  " * depth + text)

    def name(self, thing: object, stem: str) -> str:
        """The first thing with this stem is `stem`, and the next ones are `stem.2`, `stem.3`."""
        if thing not in self._names:
            self._counts[stem] += 1
            count = self._counts[stem]
            self._names[thing] = stem if count == 1 else f"{stem}.{count}"
        return self._names[thing]

    def atom(self, atom: Atom) -> str:
        if isinstance(atom, Const):
            text = write_datum(atom.value)
            return "'" + (
                text if len(text) <= _LONGEST_CONSTANT else text[:_LONGEST_CONSTANT] + "..."
            )
        mark = "@" if isinstance(atom, Global) else "&" if isinstance(atom, Label) else ""
        return self.name(atom, mark + (atom.name or "t"))

    def atoms(self, atoms: Iterable[Atom]) -> str:
        return ", ".join([self.atom(atom) for atom in atoms])

    def binders(self, variables: Iterable[Var]) -> str:
        return ", ".join(
            [
                self.atom(variable) + (f": {type_name(variable.type)}" * (variable.type != ANY))
                for variable in variables
            ]
        )

    def assignment(self, target: Var | None) -> str:
        return f"{self.binders([target])} = " if target else ""

    def simple_step(self, step: Op | Check) -> str:
        if isinstance(step, Check):
            return f"check {step.predicate.name}({self.atoms(step.args)})"
        return f"{self.assignment(step.target)}{step.primitive.name}({self.atoms(step.args)})"
