"""Where each of the user's procedures starts and ends, as the source has them."""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.options import Build, Options
from schemeopt.base.source import Position, Source
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Call, Expr, Lambda, Ref, Set
from schemeopt.pipeline import run_passes


class Extent(NamedTuple):
    """`name` is "lambda" if the procedure has none. `last` is where its last expression starts."""

    name: str
    first: Position
    last: Position
    is_loop: bool

    def holds(self, position: Position) -> bool:
        return self.first <= position <= self.last


def find_extents(source: Source, options: Options) -> list[Extent]:
    """Those of procedures and of named loops. One comes before those that are inside it."""
    program = run_passes(source, Build(options), "expand")
    return [
        Extent(node.name or "lambda", node.position, _last_position(node), node.inner)
        for node in subexpressions(program)
        if type(node) is Lambda and not node.position.library and (node.name or not node.inner)
    ]


def _last_position(procedure: Lambda) -> Position:
    positions = [_position(node) for node in subexpressions(procedure)]
    return max([each for each in positions if each and each.file == procedure.position.file])


def _position(node: Expr) -> Position | None:
    if type(node) is Lambda:
        return node.position
    return node.site.position if isinstance(node, Call | Ref | Set) and node.site else None
