"""The table of primitives: one row each, with all that any pass knows about it.

types.py      the kinds of value, and types as sets of them
row.py        the fields and flags of a row
kinds.py, intervals.py, contents.py
              the rules and terms with which a row describes its result to type inference
machine.py, numbers.py, lists.py, ...
              the rows that a program can name, one module for each family in `_FAMILIES`
lowered.py, unboxed.py
              the rows that only passes make, which are not in `PRIMITIVES`
"""

from schemeopt.primitives import (
    bitwise,
    characters,
    control,
    embed,
    equivalence,
    errors,
    evaluation,
    foreign,
    lists,
    machine,
    numbers,
    ports,
    posix,
    strings,
    syntax_objects,
    system,
    typed_numbers,
    vectors,
    weak,
)
from schemeopt.primitives.row import Primitive

_FAMILIES = (
    *(bitwise, characters, control, embed, equivalence, errors, evaluation, foreign, lists),
    *(machine, numbers, ports, posix, strings, syntax_objects, system, typed_numbers),
    *(vectors, weak),
)
PRIMITIVES: dict[str, Primitive] = {row.name: row for family in _FAMILIES for row in family.ROWS}


def primitive(name: str) -> Primitive:
    return PRIMITIVES[name]
