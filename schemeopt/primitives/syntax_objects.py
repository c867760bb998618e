"""Rows: the syntax objects of procedural macros. Their library describes each."""

from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY


def _row(name: str, required: int, optional: int = 0) -> Primitive:
    params, more = (ANY,) * required, (ANY,) * optional
    return Primitive(name, params, ANY, optional=more, library="syntax-objects")


ROWS = (
    # What (schemeopt extras) exports, without the %.
    _row("%identifier?", 1),
    _row("%datum->syntax", 2),
    _row("%syntax->datum", 1),
    _row("%generate-temporaries", 1),
    _row("%free-identifier=?", 2),
    _row("%bound-identifier=?", 2),
    _row("%syntax-violation", 3, optional=1),
    _row("%gensym", 0, optional=1),
    # What `syntax-case` and its kin expand into.
    _row("%match-syntax", 4),
    _row("%fill-template", 2),
    _row("%introduce", 2),
    _row("%make-transformer", 3),
    # What an expander needs to call a transformer.
    _row("%transformer-kind", 1),
    _row("%transformer-procedure", 1),
    _row("%make-identifier", 2),
    _row("%identifier-name", 1),
    _row("%identifier-token", 1),
    _row("%make-syntax-hooks", 6),
    _row("%swap-syntax-hooks!", 1),
)
