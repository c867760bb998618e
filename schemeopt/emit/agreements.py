"""The numbers that both the compiler and the runtime's headers state.

Each build has the C compiler assert that they agree, so neither side can change one alone.
"""

from __future__ import annotations

from schemeopt.base.datum import FIXNUM_MAX, FIXNUM_MIN, MAX_RAW_FIELDS, MAX_RECORD_FIELDS
from schemeopt.base.options import MAX_CALLEE_SAVES
from schemeopt.cps.closure.layout import MOST_RAW_FREE
from schemeopt.cps.closure.polls import RESERVE
from schemeopt.emit import words
from schemeopt.emit.constants import MOST_RECORD_TYPES
from schemeopt.emit.linkage import CLOSURE_CALL_REGISTERS, MANY_ARGUMENTS
from schemeopt.emit.pages import FIRST_PAGED_SITE, PAGE_POINTS, PAGE_SITES
from schemeopt.emit.symbols import FIRST_MADE_SYMBOL
from schemeopt.emit.tables import SMALL_FRAME_SLOTS

# For the unit of data.
WORD_AGREEMENTS = tuple([f"{word.expression} == {word.number:#x}" for word in words.samples()])

AGREEMENTS = (
    f"SCM_FIXNUM_MIN == {FIXNUM_MIN} && SCM_FIXNUM_MAX == {FIXNUM_MAX}",
    f"SCM_CALLEE_SAVES == {MAX_CALLEE_SAVES}",
    f"SCM_REGISTER_ARGUMENTS == {CLOSURE_CALL_REGISTERS}",
    f"SCM_MANY_ARGUMENTS == {MANY_ARGUMENTS}",
    f"SCM_SMALL_FRAME_SLOTS == {SMALL_FRAME_SLOTS}",
    f"SCM_PAGE_POINTS == {PAGE_POINTS} && SCM_PAGE_SITES == {PAGE_SITES}",
    f"SCM_FIRST_PAGED_SITE == {FIRST_PAGED_SITE} && SCM_FIRST_MADE_SYMBOL == {FIRST_MADE_SYMBOL}",
    # What a poll before it allows may be followed by what a poll after it allows.
    f"SCM_INLINE_RESERVE >= 2 * {RESERVE}",
    # A header of all ones shows the largest number that a field of it can hold.
    f"scm_record_field_count(~(Value)0) == {MAX_RECORD_FIELDS}",
    f"SCM_MOST_RAW_FIELDS == {MAX_RAW_FIELDS}",
    f"scm_raw_free_count(~(Value)0) == {MOST_RAW_FREE}",
    f"scm_record_type_index(~(Value)0) == {MOST_RECORD_TYPES - 1}",
)
