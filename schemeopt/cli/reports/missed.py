"""Which of the passes' remarks tell of a missed optimization."""

from __future__ import annotations

import re
from collections.abc import Sequence

from schemeopt.base.remarks import Remark

_MISSED_KINDS = ("not-specialized", "not-fused", "not-lifted", "closure", "loop-checked", "not-raw")
# Recursion is no obstacle that a user can remove, and an unknown callee has a remark of its own.
_REMOVABLE_OBSTACLE = re.compile(r": (too big by .*|too much effort .*|the variable is assigned)$")
# The `loop-calls` pass inlines some of the calls that cp0 refused.
_INLINED_LATER = "so that its loop makes no call"
# And `closure-calls` inlines some of the calls that `types` found to have several callees.
_ALL_INLINED = "procedures that this call may reach"


def missed_among(remarks: Sequence[Remark]) -> list[Remark]:
    """Those about an optimization that a change to the program, or a flag, could bring about."""
    inlined_later = {remark.position for remark in remarks if _INLINED_LATER in remark.text}
    all_inlined = {remark.position for remark in remarks if _ALL_INLINED in remark.text}

    def is_missed(remark: Remark) -> bool:
        if remark.kind == "unknown-call":
            return remark.position not in all_inlined
        if remark.kind == "not-inlined" and remark.position not in inlined_later:
            return bool(_REMOVABLE_OBSTACLE.search(remark.text))
        return remark.kind in _MISSED_KINDS

    return [remark for remark in remarks if is_missed(remark)]
