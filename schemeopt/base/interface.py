"""What Python is told about a module beyond its values: parameters, documentation and records.

The front end writes it, and the module's binary carries it as JSON. So it is a stored format.
"""

from __future__ import annotations

import json
from typing import NamedTuple

# A procedure's name, line and column. Its closure's header leads to these at run time.
ProcedureKey = tuple[str, int, int]


class Parameters(NamedTuple):
    """Those of one clause. `rest` is "" if it has no rest parameter."""

    required: tuple[str, ...]
    rest: str


class Heading(NamedTuple):
    clauses: tuple[Parameters, ...]
    documentation: str


class Interface(NamedTuple):
    headings: dict[ProcedureKey, Heading]
    # For each export, the key of the procedure that it always is, if that is known.
    exports: dict[str, ProcedureKey | None]
    # Each record type that has no modifier, as its name and then those of its fields.
    immutable_records: set[tuple[str, ...]]

    def to_json(self) -> str:
        parts = [list(self.headings.items()), self.exports, sorted(self.immutable_records)]
        return json.dumps(parts, separators=(",", ":"))

    @staticmethod
    def from_json(text: str) -> Interface:
        headings, exports, records = json.loads(text)
        return Interface(
            {
                tuple(key): Heading(
                    tuple([Parameters(tuple(required), rest) for required, rest in clauses]),
                    documentation,
                )
                for key, (clauses, documentation) in headings
            },
            {name: tuple(key) if key else None for name, key in exports.items()},
            set(map(tuple, records)),
        )
