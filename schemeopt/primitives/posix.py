"""Rows: the file system and the process, for SRFI 170; and running other programs.

The libraries check every argument that has no test in line, and the ranges of the numbers. A *file*
is a name or a port, and a *time* is a pair of seconds and nanoseconds.
"""

from schemeopt.primitives.characters import c_name_of
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    BYTEVECTOR,
    EXACT_INTEGER,
    FALSE,
    FIXNUM,
    LIST,
    PAIR,
    PORT,
    STRING,
    UNSPECIFIED,
    Type,
)

_FILE = STRING | PORT


def _row(name: str, params: tuple[Type, ...], result: Type = UNSPECIFIED) -> Primitive:
    return Primitive(name, params, result, c_name=c_name_of(name))


ROWS = (
    # The name of the errno that an error object holds, or #f.
    _row("%posix-error-name", (ANY,), STRING | FALSE),
    # (%open-file name use options mode): an ScmPortUse, and a sum of the library's open/ constants.
    Primitive("%open-file", (STRING, FIXNUM, FIXNUM, FIXNUM), PORT, Flag.OPAQUE | Flag.CONTROL,
              c_name="scm_open_file"),
    # The number is an ScmFlushing.
    _row("%set-port-flushing!", (PORT, FIXNUM)),
    _row("%port-is-terminal?", (PORT,), BOOLEAN),

    _row("%create-directory", (STRING, FIXNUM)),
    _row("%create-fifo", (STRING, FIXNUM)),
    _row("%create-hard-link", (STRING, STRING)),
    _row("%create-symlink", (STRING, STRING)),
    # The pattern ends in XXXXXX.
    _row("%create-temp-file", (STRING,), STRING),
    _row("%rename-file", (STRING, STRING)),
    _row("%delete-directory", (STRING,)),
    _row("%set-file-mode", (STRING, FIXNUM)),
    _row("%set-file-owner", (STRING, FIXNUM, FIXNUM)),
    # In place of a time, #t means now, and #f no change.
    _row("%set-file-times", (STRING, PAIR | BOOLEAN, PAIR | BOOLEAN)),
    _row("%truncate-file", (_FILE, FIXNUM)),

    _row("%read-symlink", (STRING,), STRING),
    _row("%real-path", (STRING,), STRING),
    # (%file-status file follow?) is a list of the fields of SRFI 170's file-info, in order.
    _row("%file-status", (_FILE, ANY), PAIR),
    _row("%file-space", (_FILE,), EXACT_INTEGER),
    # They are sorted, and include "." and "..".
    _row("%directory-names", (STRING,), LIST),

    _row("%set-directory!", (STRING,)),
    _row("%swap-umask!", (FIXNUM,), FIXNUM),
    # From 0 to 4: the process, its user, its group, its effective user and its effective group.
    _row("%process-identity", (FIXNUM,), FIXNUM),
    # A value of #f deletes the variable.
    _row("%set-variable!", (STRING, STRING | FALSE)),
    _row("%calendar-time", (), PAIR),

    # (%spawn arguments piped) is (id stdin stdout stderr). Each of the three is a port if its bit
    # is set in `piped`, and otherwise #f.
    _row("%spawn", (PAIR, FIXNUM), PAIR),
    # (%exchange to bytes from) writes the bytes unless `to` is #f, gives all the text that comes
    # back, and closes both ports.
    _row("%exchange", (PORT | FALSE, BYTEVECTOR, PORT), STRING),
    # The exit status, or a signal's number negated; #f if the wait was interrupted.
    _row("%wait-for-child", (FIXNUM,), FIXNUM | FALSE),
    _row("%signal-child", (FIXNUM, FIXNUM)),
    # For at most this many nanoseconds, which make less than a second.
    _row("%sleep", (FIXNUM,)),
)  # fmt: skip
