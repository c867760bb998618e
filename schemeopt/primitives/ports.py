"""Rows: ports, files, `read` and `write`."""

from schemeopt.base import datum
from schemeopt.primitives.characters import c_name_of
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.numeric_vectors import WRITABLE
from schemeopt.primitives.row import Flag, Primitive, Requirement
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    BYTEVECTOR,
    CHAR,
    EOF,
    FIXNUM,
    PORT,
    PROCEDURE,
    STRING,
    UNSPECIFIED,
    Type,
)

_EFFECT = Flag.OPAQUE | Flag.NO_ALLOCATION
_MAKES = Flag.OPAQUE | Flag.DISCARD
# Opening a file collects if dead ports hold the last descriptors.
_OPENS = Flag.OPAQUE | Flag.CONTROL
_PORT_AND_RANGE = (PORT, FIXNUM, FIXNUM)
_NUMBERED = (Requirement("%port-number?", (0,), "not 0, 1 or 2"),)


def _row(
    name: str, params: tuple[Type, ...], result: Type, flags: Flag, optional: tuple[Type, ...] = ()
) -> Primitive:
    return Primitive(name, params, result, flags, optional=optional, c_name=c_name_of(name))


def _kind_predicate(name: str) -> Primitive:
    # No constant is a port.
    return Primitive(
        name, (ANY,), BOOLEAN, Flag.PREDICATE, c_name=c_name_of(f"is-{name}"), fold=lambda _: False
    )


def _parameter(name: str) -> Primitive:
    # One argument sets the port. Only `parameterize` may pass two.
    return Primitive(name, (), PORT, optional=(ANY, ANY), library="ports")


def _input(name: str, params: tuple[Type, ...], result: Type, flags: Flag) -> Primitive:
    return _row(name, params, result | EOF, flags, (PORT,))


def _output(name: str, *params: Type) -> Primitive:
    return _row(name, params, UNSPECIFIED, _EFFECT, (PORT,))


ROWS = (
    type_predicate("eof-object?", EOF, "scm_is_eof"),
    Primitive("eof-object", (), EOF, Flag.PREDICATE, c_name="scm_eof_object",
              fold=lambda: datum.EOF),
    type_predicate("port?", PORT, "scm_is_port"),
    _kind_predicate("input-port?"),
    _kind_predicate("output-port?"),
    _kind_predicate("textual-port?"),
    _kind_predicate("binary-port?"),
    _row("input-port-open?", (PORT,), BOOLEAN, Flag.DISCARD | Flag.SIMPLE),
    _row("output-port-open?", (PORT,), BOOLEAN, Flag.DISCARD | Flag.SIMPLE),
    _row("close-port", (PORT,), UNSPECIFIED, _EFFECT),
    _row("close-input-port", (PORT,), UNSPECIFIED, _EFFECT),
    _row("close-output-port", (PORT,), UNSPECIFIED, _EFFECT),
    Primitive("call-with-port", (PORT, PROCEDURE), ANY, library="ports"),

    _parameter("current-input-port"),
    _parameter("current-output-port"),
    _parameter("current-error-port"),
    # The current ports are numbered 0, 1 and 2, like the descriptors that they start on.
    Primitive("%port-number?", (FIXNUM,), BOOLEAN, Flag.PURE | Flag.SIMPLE,
              c_name="scm_is_port_number", fold=lambda which: 0 <= which <= 2),
    Primitive("%current-port", (FIXNUM,), PORT, Flag.DISCARD | Flag.SIMPLE,
              c_name="scm_current_port", requires=_NUMBERED),
    Primitive("%set-current-port!", (FIXNUM, PORT), UNSPECIFIED, Flag.NO_ALLOCATION,
              c_name="scm_set_current_port", requires=_NUMBERED),

    _row("open-input-string", (STRING,), PORT, _MAKES),
    _row("open-output-string", (), PORT, _MAKES),
    _row("get-output-string", (PORT,), STRING, _MAKES),
    _row("open-input-bytevector", (BYTEVECTOR,), PORT, _MAKES),
    _row("open-output-bytevector", (), PORT, _MAKES),
    _row("get-output-bytevector", (PORT,), BYTEVECTOR, _MAKES),

    _row("open-input-file", (STRING,), PORT, _OPENS),
    _row("open-output-file", (STRING,), PORT, _OPENS),
    _row("open-binary-input-file", (STRING,), PORT, _OPENS),
    _row("open-binary-output-file", (STRING,), PORT, _OPENS),
    _row("file-exists?", (STRING,), BOOLEAN, Flag.OPAQUE),
    _row("delete-file", (STRING,), UNSPECIFIED, Flag.OPAQUE),
    Primitive("call-with-input-file", (STRING, PROCEDURE), ANY, library="ports"),
    Primitive("call-with-output-file", (STRING, PROCEDURE), ANY, library="ports"),
    Primitive("with-input-from-file", (STRING, PROCEDURE), ANY, library="ports"),
    Primitive("with-output-to-file", (STRING, PROCEDURE), ANY, library="ports"),

    _input("read-char", (), CHAR, _EFFECT),
    _input("peek-char", (), CHAR, _EFFECT),
    _input("read-line", (), STRING, Flag.OPAQUE),
    _input("read-string", (FIXNUM,), STRING, Flag.OPAQUE),
    _input("read-u8", (), FIXNUM, _EFFECT),
    _input("peek-u8", (), FIXNUM, _EFFECT),
    _input("read-bytevector", (FIXNUM,), BYTEVECTOR, Flag.OPAQUE),
    _input("read", (), ANY, Flag.OPAQUE),
    Primitive("read-bytevector!", (BYTEVECTOR,), FIXNUM | EOF, _EFFECT, optional=_PORT_AND_RANGE,
              c_name="scm_read_bytevector_into", requires=(WRITABLE,)),
    _row("%read-unescaped", (PORT, STRING, FIXNUM), FIXNUM, _EFFECT),
    _row("%port-place", (PORT,), STRING, Flag.OPAQUE),
    _row("%recode-port", (PORT, FIXNUM), UNSPECIFIED, Flag.OPAQUE),
    _row("char-ready?", (), BOOLEAN, _EFFECT, (PORT,)),
    _row("u8-ready?", (), BOOLEAN, _EFFECT, (PORT,)),

    _output("write-char", CHAR),
    _output("newline"),
    _output("write-u8", FIXNUM),
    _output("flush-output-port"),
    _output("display", ANY),
    _output("write", ANY),
    _output("write-shared", ANY),
    _output("write-simple", ANY),
    _row("write-string", (STRING,), UNSPECIFIED, _EFFECT, _PORT_AND_RANGE),
    _row("write-bytevector", (BYTEVECTOR,), UNSPECIFIED, _EFFECT, _PORT_AND_RANGE),
)  # fmt: skip
