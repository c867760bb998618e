"""A top-level (load "file") of a file that exists at build time stands for the file's forms."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from schemeopt.base.datum import String
from schemeopt.front.expander.recovery import spellings
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.reader.syntax import Form, Identifier, Literal, Syntax, head_name, list_of

_EXPORTERS = (["scheme", "load"], ["scheme", "r5rs"])


def compile_in_loads(forms: list[Syntax], libraries: Libraries) -> list[Syntax]:
    """Gives `forms` itself if there is nothing to compile in.

    A file may define a library that the program imports, so this comes before any import, and goes
    by spelling. A `load` that it passes over is carried out when the program runs.
    """
    if not any(map(_has_load, forms)) or not _means_load(forms, libraries):
        return forms
    result: list[Syntax] = []
    found = False
    pending = forms[::-1]
    while pending:
        form = pending.pop()
        if type(form) is not Form or not _has_load(form):
            result.append(form)
        elif head_name(form) == "begin":
            pending += reversed(form.items[1:])
        elif head_name(form) == "cond-expand":
            pending += reversed(libraries.flatten([form]))
        elif _exists(form, libraries):
            pending += reversed(libraries.include(form, fold_case=False))
            found = True
        else:
            result.append(form)
    return result if found else forms


def _has_load(form: Syntax) -> bool:
    match head_name(form), (list_of(form) or [])[1:]:
        case "load", [Literal(String())]:
            return True
        case "begin", parts:
            return True in [_has_load(part) for part in parts]
        case "cond-expand", clauses:
            return True in [_has_load(part) for each in clauses for part in list_of(each) or ()]
    return False


def _exists(form: Form, libraries: Libraries) -> bool:
    match form.items[1]:
        case Literal(String(name), position) if "\0" not in name:
            files = libraries.files
            return files.find(name, [Path(position.file).parent, *files.folders]) is not None
    return False


def _means_load(forms: Sequence[Syntax], libraries: Libraries) -> bool:
    """It does unless the program defines it, or an earlier import may give it another meaning."""
    for form in forms:
        match head_name(form), (list_of(form) or [])[1:2]:
            case str(keyword), [Identifier("load") | Form([Identifier("load"), *_])]:
                if keyword.startswith("def"):
                    return False
    first = next(index for index, form in enumerate(forms) if _has_load(form))
    imports = [
        form for form in libraries.flatten(list(forms[:first])) if head_name(form) == "import"
    ]
    sets = [list(spellings([each])) for form in imports for each in (list_of(form) or [])[1:]]
    return not sets or any(
        words in _EXPORTERS
        or (words[:1] == ["only"] and words[1:3] in _EXPORTERS and "load" in words[3:])
        for words in sets
    )
