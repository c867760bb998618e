"""Gathering the faults of one build into one CompileError."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from schemeopt.base.source import CompileError, excerpt
from schemeopt.front.expander.recovery import MAX_FAULTS, Abandoned, Stopped, Unbound, spellings
from schemeopt.front.libraries.loader import Libraries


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

    unbound = [error for error in errors if isinstance(error, Unbound)]
    mentioned = list(dict.fromkeys(spellings(libraries.files.forms_read)))
    for home in dict.fromkeys([error.home for error in unbound]):
        faults = [error for error in unbound if error.home is home]
        add_import_line(faults, libraries.import_sets.get(home, []), mentioned, libraries)
    # Plain copies, which keep no part of the expander alive.
    plain = [CompileError(error.position, error.cause, error.notes) for error in errors]
    first, *others = plain = plain[:MAX_FAULTS]
    for error in plain:
        error.excerpt = excerpt(error.position, libraries.files.build.sources)
    if len(errors) > MAX_FAULTS:
        others[-1].notes = [*others[-1].notes, f"the build stops here, after {MAX_FAULTS} errors"]
    first.others = others
    return first
