"""Which of the passes' remarks tell of a missed optimization."""

from __future__ import annotations

import re
from collections.abc import Sequence

from schemeopt.base.remarks import Remark

_MISSED_KINDS = (
    *("not-specialized", "not-fused", "not-lifted"),
    *("unknown-call", "closure", "loop-checked", "not-raw", "plain"),
)
# Recursion is no obstacle that a user can remove, and an unknown callee has a remark of its own.
_REMOVABLE_OBSTACLE = re.compile(r": (too big by .*|too much effort .*|the variable is assigned)$")
# `loop-calls` and `closure-calls` inline some of the calls that earlier passes gave up on.
_INLINED_LATER = re.compile("so that its loop makes no call|procedures that this call may reach")


def missed_among(remarks: Sequence[Remark]) -> list[Remark]:
    """Those about an optimization that a change to the program, or a flag, could bring about."""
    inlined_later = {remark.position for remark in remarks if _INLINED_LATER.search(remark.text)}

    def is_missed(remark: Remark) -> bool:
        if remark.kind in ("not-inlined", "unknown-call") and remark.position in inlined_later:
            return False
        if remark.kind == "not-inlined":
            return bool(_REMOVABLE_OBSTACLE.search(remark.text))
        return remark.kind in _MISSED_KINDS

    return [remark for remark in remarks if is_missed(remark)]
