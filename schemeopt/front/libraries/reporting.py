"""Gathering the faults of one build into one CompileError."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from schemeopt.base.source import CompileError, excerpt
from schemeopt.front.expander.recovery import MAX_FAULTS, Abandoned, Stopped, Unbound, spellings
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.reader.syntax import Form


@contextmanager
def gathering_faults(libraries: Libraries) -> Iterator[None]:
    """Let expansion go on after a fault. At the end, raise the first fault, with the others."""
    log = libraries.faults
    log.collecting = True
    try:
        with suppress(Abandoned, Stopped):
            try:
                yield
            except CompileError as error:
                log.add(error)
    finally:
        log.collecting = False
        errors = log.take()
    if errors:
        raise _combine(errors, libraries)


def _combine(errors: Sequence[CompileError], libraries: Libraries) -> CompileError:
    from schemeopt.front.libraries.hints import add_import_line
    from schemeopt.front.libraries.other_systems import IMPORT_FORMS, advise_on_import

    unbound = [error for error in errors if isinstance(error, Unbound)]
    mentioned = list(dict.fromkeys(spellings(libraries.files.forms_read)))
    for home in dict.fromkeys([error.home for error in unbound]):
        faults = [error for error in unbound if error.home is home]
        add_import_line(faults, libraries.import_sets.get(home, []), mentioned, libraries)
    for fault in unbound:
        if fault.name in IMPORT_FORMS and (form := _form_headed_at(fault, libraries)):
            fault.notes = [*fault.notes, *advise_on_import(form)]
    # Plain copies, which keep no part of the expander alive.
    plain = [CompileError(error.position, error.cause, error.notes) for error in errors]
    plain = _with_advice_on_notation(plain, libraries.files.build.sources)
    first, *others = plain[:MAX_FAULTS]
    for error in first, *others:
        error.excerpt = excerpt(error.position, libraries.files.build.sources)
    if len(errors) > MAX_FAULTS:
        others[-1].notes = [*others[-1].notes, f"the build stops here, after {MAX_FAULTS} errors"]
    first.others = others
    return first


def _form_headed_at(error: CompileError, libraries: Libraries) -> Form | None:
    """The top-level form whose first name has the fault."""
    forms = [form for form in libraries.files.forms_read if type(form) is Form and form.items]
    return next((form for form in forms if form.items[0].position == error.position), None)


def _with_advice_on_notation(
    errors: Sequence[CompileError], sources: Mapping[str, str]
) -> list[CompileError]:
    """Add a note to each error that is placed at another system's notation, such as #:key."""
    from schemeopt.front.libraries.other_systems import advise_on_notation

    kept: list[CompileError] = []
    for error in errors:
        file, number, column, _ = error.position
        line = "".join(sources.get(file, "").split("\n")[number - 1 : number])
        error.notes = [*error.notes, *advise_on_notation(line[column - 1 :])]
        # The name of the language is not a variable.
        if not (line.startswith("#lang ") and column > 1 and kept):
            kept.append(error)
    return kept
