"""The `.pyi` file that tells editors and type checkers what a built module exports."""

from __future__ import annotations

import keyword
from inspect import Parameter

from schemeopt.base.interface import Heading, Interface
from schemeopt.embed.module import attribute_names
from schemeopt.embed.signatures import signature_of

FIRST_LINE = "# Written by `schemeopt build --module`. Remove this line to keep your changes."


def stub_for(interface: Interface) -> str:
    """Exports that Python can reach only by subscript are left out."""
    lines = [FIRST_LINE, "import typing as __typing", ""]
    for attribute, name in attribute_names(list(interface.exports)).items():
        if attribute.isidentifier() and not keyword.iskeyword(attribute):
            key = interface.exports[name]
            heading = interface.headings.get(key) if key else None
            lines += _function(attribute, heading) if heading else [f"{attribute}: __typing.Any"]
    return "\n".join(lines) + "\n"


def _function(name: str, heading: Heading) -> list[str]:
    parameters = [
        f"{'*' * (each.kind is Parameter.VAR_POSITIONAL)}{each.name}: __typing.Any"
        + " = ..." * (each.default is not Parameter.empty)
        for each in signature_of(heading.clauses).parameters.values()
    ]
    opening = f"def {name}({', '.join(parameters)}) -> __typing.Any:"
    if not heading.documentation:
        return [f"{opening} ..."]
    escaped = [
        "".join([repr(letter)[1:-1] for letter in line]).replace('"', '\\"')
        for line in heading.documentation.split("\n")
    ]
    return [opening, '    """' + "\n    ".join(escaped) + '"""']
