"""The body of a C function as a structure, which becomes text once it is complete.

Two things are not known where they have to be written: whether some later `goto` needs a block's
label, and which resume points the dispatch at the top must list. So each has a node of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import final

from schemeopt.base.plain import plain
from schemeopt.base.source import Position
from schemeopt.emit.text import line_directive

_INDENT = "    "


@final
@plain
class BlockLabel:
    """The start of a block. It gets a name, and so is printed, only if a `goto` leads there."""

    name: str | None = None


@final
@plain
class _ResumeCases:
    """One `case` for each resume point of the function."""

    indent: str


class Body:
    def __init__(self) -> None:
        # With -g, the first `#line`, which also stands for the prologue and the epilogue.
        self.first_directive = ""
        self.resume_points: list[int] = []
        self._nodes: list[str | BlockLabel | _ResumeCases] = []
        self._indent = _INDENT

    def add(self, *statements: str) -> None:
        self._nodes += [self._indent + statement for statement in statements]

    @contextmanager
    def when(self, condition: str) -> Iterator[None]:
        """What is added meanwhile runs only if the C expression `condition` holds."""
        outer = self._indent
        self.add(f"if ({condition}) {{")
        self._indent += _INDENT
        yield
        self._indent = outer
        self.add("}")

    def locate(self, position: Position) -> None:
        directive = line_directive(position)
        self.first_directive = self.first_directive or directive
        self._nodes.append(directive)

    def place(self, label: BlockLabel) -> None:
        self._nodes.append(label)

    def place_label(self, name: str) -> None:
        self._nodes.append(f"{name}:;")

    def place_resume_point(self, point: int) -> None:
        self.resume_points.append(point)
        self.place_label(f"resume_{point}")

    def dispatch(self, point: str) -> None:
        """Jumps to the resume point that the C expression `point` gives, if it gives one."""
        self.add(f"switch ({point}) {{")
        self._nodes.append(_ResumeCases(self._indent))
        self.add("}")

    def lines(self) -> list[str]:
        lines = []
        for node in self._nodes:
            if isinstance(node, str):
                lines.append(node)
            elif isinstance(node, _ResumeCases):
                lines += [f"{node.indent}case {n}: goto resume_{n};" for n in self.resume_points]
            elif node.name is not None:
                lines.append(f"{node.name}:")
        return lines
