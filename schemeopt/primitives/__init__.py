"""The table of primitives: one row each, in modules by family."""

from schemeopt.primitives import (
    bitwise,
    characters,
    control,
    embed,
    equivalence,
    errors,
    lists,
    machine,
    numbers,
    ports,
    strings,
    system,
    vectors,
)
from schemeopt.primitives.row import Primitive

_FAMILIES = (
    *(bitwise, characters, control, embed, equivalence, errors, lists),
    *(machine, numbers, ports, strings, system, vectors),
)
PRIMITIVES: dict[str, Primitive] = {row.name: row for family in _FAMILIES for row in family.ROWS}


def primitive(name: str) -> Primitive:
    return PRIMITIVES[name]
