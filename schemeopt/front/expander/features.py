"""The feature identifiers, and `cond-expand`'s choice among its clauses."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from schemeopt.base.files import RUNTIME
from schemeopt.front.expander.faults import fault
from schemeopt.front.reader.syntax import Form, Identifier, Syntax, head_name, list_of

SRFI_NUMBERS = sorted([int(path.stem) for path in RUNTIME.glob("lib/srfi/*.sld")])
FEATURES = (
    *("r7rs", "exact-closed", "exact-complex", "ieee-float", "full-unicode", "ratios"),
    *("schemeopt", *[f"srfi-{number}" for number in SRFI_NUMBERS]),
    *("regexp-non-greedy", "regexp-look-around", "regexp-backrefs", "regexp-unicode"),
    *("posix", "unix", "gnu-linux" if sys.platform == "linux" else sys.platform),
    *(os.uname().machine.replace("_", "-"), "lp64", f"{sys.byteorder}-endian"),
)


def select_clause(form: Form, library_exists: Callable[[Syntax], bool]) -> list[Syntax]:
    """The forms of the first clause whose requirement holds, or no forms if there is none."""

    def holds(requirement: Syntax) -> bool:
        if type(requirement) is Identifier:
            return requirement.name == "else" or requirement.name in FEATURES
        match head_name(requirement), (list_of(requirement) or [])[1:]:
            case "and", parts:
                return False not in [holds(part) for part in parts]
            case "or", parts:
                return True in [holds(part) for part in parts]
            case "not", [part]:
                return not holds(part)
            case "library", [name]:
                return library_exists(name)
        note = "expected a feature, (library name), (and ...), (or ...) or (not requirement)"
        raise fault(requirement, "malformed `cond-expand` requirement", note)

    for clause in form.items[1:]:
        items = list_of(clause)
        if not items:
            raise fault(clause, "malformed `cond-expand`", "expected (requirement form ...)")
        if holds(items[0]):
            return items[1:]
    return []
