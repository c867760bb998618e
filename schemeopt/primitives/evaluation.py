"""Rows: the evaluator, and what it needs of the machine. See docs/internals/evaluation.md.

Most of them check nothing, since the evaluator makes their operands itself.
runtime/error/evaluated.h says what a place is.
"""

from schemeopt.primitives.machine import OPEN_CODED
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    FIXNUM,
    LIST,
    NOTHING,
    OTHER,
    PAIR,
    PORT,
    PROCEDURE,
    RECORD,
    STRING,
    SYMBOL,
    UNSPECIFIED,
    Type,
)

_ACCESS = Flag.INFALLIBLE | Flag.NO_ALLOCATION
_CALLS = Flag.CONTROL | Flag.INFALLIBLE


def _eval(name: str, *params: Type, optional: tuple[Type, ...] = ()) -> Primitive:
    return Primitive(name, params, ANY, Flag.CAPTURES, optional=optional, library="eval")


ROWS = (
    _eval("eval", ANY, optional=(ANY,)),
    _eval("load", STRING, optional=(ANY,)),
    Primitive("environment", (), ANY, Flag.CAPTURES, rest=ANY, library="eval"),
    _eval("interaction-environment"),
    _eval("scheme-report-environment", ANY),
    _eval("null-environment", ANY),
    # The code that front/evaluation/ adds to a program.
    _eval("%link-environments!", *[ANY] * 8),
    _eval("%link-values!", ANY, ANY),
    _eval("%late-value", SYMBOL),
    _eval("%set-late-value!", SYMBOL, ANY),
    # (%run-part (%part-main)) gives the prebuilt part's vector. The flags tell the passes what the
    # procedures in it may do. They look for one among calls, and the other among operations.
    Primitive("%part-main", (), PROCEDURE, Flag.SHOWS_IRRITANTS, c_name="scm_part_main"),
    Primitive("%run-part", (PROCEDURE,), ANY, Flag.CONTROL | Flag.CAPTURES, c_name="scm_run_part"),
    # Linking puts a constant in its place: (path . bytevector) for each file of the libraries.
    Primitive("%shipped-texts", (), LIST, c_name=OPEN_CODED),
    # Like open-input-file, but it fails in the name of the procedure that the user called.
    Primitive("%open-source", (STRING,), PORT, c_name="scm_open_input_file"),
    # (%read-source port fold-case?)
    Primitive("%read-source", (ANY, ANY), PAIR, c_name="scm_read_source"),
    # (%evaluate form find-cell)
    Primitive("%evaluate", (ANY, PROCEDURE), ANY, library="evaluator"),
    Primitive("%make-cell", (SYMBOL,), PAIR, library="evaluator"),
    Primitive("%cell-bound?", (PAIR,), BOOLEAN, library="evaluator"),
    # (%make-record-type name fields)
    Primitive("%make-record-type", (SYMBOL, LIST), OTHER, library="evaluator"),
    Primitive("%record-primitives", (), LIST, library="evaluator"),
    # (%make-place operation cause procedure file line column); line 0 is in library code.
    Primitive("%make-place", (SYMBOL,) * 4 + (FIXNUM,) * 2, FIXNUM, c_name="scm_make_place"),
    Primitive("%enter-place!", (ANY,), UNSPECIFIED, _ACCESS, c_name="scm_enter_place"),
    # (%call-2-at place procedure first second)
    *[Primitive(f"%call-{count}-at", (ANY, PROCEDURE) + (ANY,) * count, ANY, _CALLS,
                c_name=f"scm_call_{count}_at") for count in range(5)],
    Primitive("%apply-at", (ANY, PROCEDURE, LIST), ANY, _CALLS, c_name="scm_apply_at"),
    # (%fail-at place irritant): the place holds the operation and the cause.
    Primitive("%fail-at", (FIXNUM, ANY), NOTHING, c_name="scm_fail_at_place"),
    # (%fail-arity procedure count)
    Primitive("%fail-arity", (PROCEDURE, FIXNUM), NOTHING, c_name="scm_fail_arity_of"),
    # (%name-procedure! closure place)
    Primitive("%name-procedure!", (PROCEDURE, ANY), PROCEDURE, _ACCESS,
              c_name="scm_name_procedure"),
    # (%local frame node)
    Primitive("%local", (ANY, ANY), ANY, Flag.DISCARD | _ACCESS, c_name="scm_local"),
    Primitive("%set-local!", (ANY, ANY, ANY), UNSPECIFIED, _ACCESS, c_name="scm_set_local"),
    # (%slot vector index)
    Primitive("%slot", (ANY, ANY), ANY, Flag.DISCARD | _ACCESS, c_name="scm_vector_ref"),
    Primitive("%set-slot!", (ANY, ANY, ANY), UNSPECIFIED, _ACCESS, c_name="scm_vector_set"),
    # (%add-record-type names count)
    Primitive("%add-record-type", (SYMBOL, FIXNUM), OTHER, c_name="scm_add_record_type"),
    Primitive("%record-type-name", (OTHER,), STRING, c_name="scm_record_type_name"),
    Primitive("%list->record", (OTHER, LIST), RECORD, Flag.INFALLIBLE, c_name="scm_list_to_record"),
    Primitive("%record-slot", (ANY, ANY), ANY, Flag.DISCARD | _ACCESS, c_name="scm_record_slot"),
    Primitive("%set-record-slot!", (ANY, ANY, ANY), UNSPECIFIED, _ACCESS,
              c_name="scm_set_record_slot"),
)  # fmt: skip
