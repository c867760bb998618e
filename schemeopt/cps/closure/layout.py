"""What each procedure of one Fix needs from outside, and the records that bring it.

Follows Shao and Appel, "Space-efficient closure representations". A known procedure's needs
include those of the known procedures it calls; it takes them as arguments, or in one record if
they are many. An escaping procedure's needs are its closure; with none, it is static. A record
that exists already replaces its variables only if all of them are needed, so that sharing
keeps nothing dead alive.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from schemeopt.cps.closure.free import FreeVariables
from schemeopt.cps.graph import in_order
from schemeopt.cps.ir import Kind, Procedure
from schemeopt.kform.ir import Var
from schemeopt.primitives import types

ARGUMENT_REGISTERS = 6
# Each pending call of a recursive procedure keeps its extra arguments in a frame.
_MOST_RECURSIVE_EXTRAS = 3
# Below these sizes an indirection costs more than the copying it saves.
_SMALLEST_SHARED = 3
_SMALLEST_LAYER = 4


class Contents(NamedTuple):
    """Variables to hold. `covers` are those reachable: `fields`, and what `shared` ones cover."""

    fields: list[Var]
    shared: list[Var]
    covers: frozenset[Var]


@dataclass(slots=True)
class Layouts:
    free: dict[Procedure, FreeVariables]
    escaping: set[Procedure]
    # What a reference to a procedure needs: its extra arguments, its closure, or nothing.
    needs: dict[Var, list[Var]] = field(default_factory=dict)
    arguments: dict[Procedure, Contents] = field(default_factory=dict)
    # Closures by their procedure's variable, and environment records by their own.
    records: dict[Var, Contents] = field(default_factory=dict)

    def plan(self, group: list[Procedure], available: list[Var]) -> list[Var]:
        """Lay out a Fix where the `available` records are at hand; return the records to make."""
        made: list[Var] = []
        outer = {procedure: self._outer_needs(procedure, group) for procedure in group}
        while True:
            wanted = self._close_over_calls(group, outer)
            crowded = [each for each in group if self._is_crowded(each, wanted[each])]
            if not crowded:
                break
            smallest = min([wanted[each] for each in crowded], key=len)
            contents = self._thin(smallest, [*available, *made])
            if len(contents.fields) > _MOST_RECURSIVE_EXTRAS:
                made.append(self._environment(contents))
                contents = Contents([made[-1]], [made[-1]], contents.covers)
            for procedure in crowded:
                if wanted[procedure] == smallest:
                    self.arguments[procedure] = contents
        for procedure in group:
            variable, needed = procedure.variable, wanted[procedure]
            if procedure not in self.escaping:
                plain = Contents(in_order(needed), [], frozenset(needed))
                self.needs[variable] = self.arguments.setdefault(procedure, plain).fields
            elif needed:
                self.needs[variable] = [variable]
                layers = self._layers(procedure, needed, available)
                self.records[variable] = self._thin(needed, [*available, *layers])
                made += [*layers, variable]
            else:
                self.needs[variable] = []
        return made

    def _outer_needs(self, procedure: Procedure, group: list[Procedure]) -> set[Var]:
        needed: set[Var] = set()
        for variable in self.free[procedure].uses:
            needed.update(self.needs.get(variable, (variable,)))
        return needed.difference([each.variable for each in group]) if needed else needed

    def _close_over_calls(
        self, group: list[Procedure], outer: dict[Procedure, set[Var]]
    ) -> dict[Procedure, set[Var]]:
        members = {procedure.variable: procedure for procedure in group}
        users: dict[Procedure, list[Procedure]] = defaultdict(list)
        for procedure in group:
            for variable in self.free[procedure].uses:
                if variable in members and procedure not in self.arguments:
                    users[members[variable]].append(procedure)
        wanted = {
            each: set(self.arguments[each].fields if each in self.arguments else outer[each])
            for each in group
        }
        pending = [procedure for procedure in group if wanted[procedure]]
        while pending:
            used = pending.pop()
            passed_on = {used.variable} if used in self.escaping else wanted[used]
            for user in users[used]:
                if new := passed_on - wanted[user] - {user.variable}:
                    wanted[user] |= new
                    pending.append(user)
        return wanted

    def _is_crowded(self, procedure: Procedure, needed: set[Var]) -> bool:
        if procedure in self.escaping or procedure in self.arguments:
            return False
        room = min([ARGUMENT_REGISTERS - len(each.entry.params) for each in procedure.functions])
        if any(each.kind is Kind.KNOWN_RECURSIVE for each in procedure.functions):
            room = 0
        return len(needed) > max(room, _MOST_RECURSIVE_EXTRAS)

    def _environment(self, contents: Contents) -> Var:
        record = Var("environment", types.OTHER)
        self.records[record] = contents
        return record

    def _thin(self, needed: set[Var], available: list[Var]) -> Contents:
        fields = set(needed)
        shared: list[Var] = []
        for record in sorted(available, key=lambda each: -len(self.records[each].covers)):
            covers = self.records[record].covers
            saves = len(covers & fields) >= _SMALLEST_SHARED and covers <= needed
            if saves or (record in fields and covers & fields - set(shared)):
                fields = (fields - covers) | {record, *shared}
                shared.append(record)
        return Contents(in_order(fields), shared, frozenset(needed))

    def _layers(self, procedure: Procedure, needed: set[Var], available: list[Var]) -> list[Var]:
        """Records for variables that die together at a later stage, for closures there to share."""
        stage, uses, children = self.free[procedure]
        by_last_use: dict[int, set[Var]] = defaultdict(set)
        for variable in self._thin(needed, available).fields:
            if variable in uses and uses[variable].last > stage:
                by_last_use[uses[variable].last].add(variable)
        return [
            self._environment(Contents(in_order(layer), [], frozenset(layer)))
            for layer in by_last_use.values()
            if _SMALLEST_LAYER <= len(layer) < len(needed)
            and any(layer <= self.free[child].uses.keys() for child in children)
        ]
