"""Which of the passes' remarks tell of a missed optimization."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.remarks import Bearing, Remark

_MISSED_KINDS = (
    *("not-specialized", "not-fused", "not-lifted"),
    *("unknown-call", "closure", "loop-checked", "not-raw", "plain"),
)


def missed_among(remarks: Sequence[Remark]) -> list[Remark]:
    """Those about an optimization that a change to the program, or a flag, could bring about."""
    inlined_later = {remark.position for remark in remarks if remark.bearing is Bearing.MAKES_UP}

    def is_missed(remark: Remark) -> bool:
        if remark.kind in ("not-inlined", "unknown-call") and remark.position in inlined_later:
            return False
        return remark.kind in _MISSED_KINDS or remark.bearing is Bearing.REMOVABLE

    return [remark for remark in remarks if is_missed(remark)]
