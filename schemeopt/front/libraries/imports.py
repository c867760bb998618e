"""Import sets: which of a library's exports an `import` binds, and under which names."""

from __future__ import annotations

from collections.abc import Callable

from schemeopt.front.expander.environment import Environment
from schemeopt.front.expander.faults import (
    Malformed,
    expect_identifier,
    expect_pairs,
    fault,
    near_name,
)
from schemeopt.front.libraries.library import Exports
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Syntax,
    head_name,
    list_of,
    show,
)

_USAGES = {
    "only": "(only import-set name ...)",
    "except": "(except import-set name ...)",
    "prefix": "(prefix import-set prefix)",
    "rename": "(rename import-set (old new) ...)",
}


def import_into(
    environment: Environment, import_set: Syntax, load: Callable[[Syntax], Exports]
) -> None:
    """Carry out one set of an `import`. `load` gives the exports of a library, by its name.

    A name may be imported twice only with the same binding.
    """
    for name, binding in _evaluate(import_set, load).items():
        if environment.imports.setdefault(name, binding) is not binding:
            note = f"leave one out with (except {show(import_set)} {name}), or rename it"
            raise fault(import_set, f"`{name}` is imported twice, with two meanings", note)


def _evaluate(import_set: Syntax, load: Callable[[Syntax], Exports]) -> Exports:
    """The bindings of an import set: a library's exports, filtered and renamed from inside out."""
    operator, items = head_name(import_set), list_of(import_set) or []
    # An operator applies to a list. So (only words) is just the name of a library.
    if operator not in _USAGES or len(items) < 2 or type(items[1]) is not Form:
        return load(import_set)
    _, inner, *operands = items
    exports = _evaluate(inner, load)

    def exported(syntax: Syntax) -> str:
        name = expect_identifier(syntax).name
        if name not in exports:
            notes = near_name(name, list(exports))
            raise fault(syntax, f"{show(inner)} does not export `{name}`", *notes)
        return name

    try:
        if operator == "only":
            return {name: exports[name] for name in map(exported, operands)}
        if operator == "except":
            unwanted = set(map(exported, operands))
            return {name: binding for name, binding in exports.items() if name not in unwanted}
        if operator == "prefix":
            if len(operands) != 1:
                raise Malformed(import_set)
            prefix = expect_identifier(operands[0]).name
            return {prefix + name: binding for name, binding in exports.items()}
        pairs = expect_pairs(Form(operands, None, import_set.position))
        return _rename(exports, [(exported(old), expect_identifier(new)) for old, new in pairs])
    except Malformed as malformed:
        usage = f"expected {_USAGES[operator]}"
        raise fault(malformed.part, f"malformed `{operator}`", usage) from None


def _rename(exports: Exports, renames: list[tuple[str, Identifier]]) -> Exports:
    old_names = {old for old, _ in renames}
    result = {name: binding for name, binding in exports.items() if name not in old_names}
    for old, new in renames:
        if result.setdefault(new.name, exports[old]) is not exports[old]:
            raise fault(new, f"`{new.name}` is imported twice, with two meanings")
    return result
