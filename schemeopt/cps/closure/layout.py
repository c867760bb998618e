"""Choose how the procedures of one Fix receive their free variables.

A procedure *escapes* if it is used as a value. Its free variables go in its closure; with none,
the closure is static. Any other procedure is *known*: all its calls are in sight, so they pass its
free variables as extra arguments, or in one environment record if there are many. Whoever calls a
known procedure therefore *needs* that procedure's free variables as well as its own.

Closures and environments are both *records*. One that exists already may be *shared*: a pointer to
it takes the place of the variables that it holds.

    (lambda (a b c) (define (middle x) (lambda () (list a b c x))) middle)
    ;; The closure of `middle` holds a, b and c. The inner closure holds `middle` and x.

This is safe for space because a record is shared only if all its variables are needed, or if the
record itself is. Had `middle` a fourth free variable, the inner closure would copy a, b and c.
After Shao and Appel, "Space-efficient closure representations".
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field
from typing import NamedTuple

from schemeopt.base.plain import plain
from schemeopt.cps.closure.free import FreeVariables
from schemeopt.cps.graph import in_order
from schemeopt.cps.ir import Kind, Procedure
from schemeopt.kform.ir import Var
from schemeopt.primitives import types

# How many words a known call passes in registers. Any further ones go through memory.
ARGUMENT_REGISTERS = 6
# Each pending call of a recursive procedure keeps its extra arguments in a frame, so it gets only
# this many. No procedure is limited to fewer.
_MOST_RECURSIVE_EXTRAS = 3
# Below these sizes an indirection costs more than the copying it saves.
_SMALLEST_SHARED = 3
_SMALLEST_LAYER = 4
# What fits in a closure's header.
MOST_RAW_FREE = 255


class Contents(NamedTuple):
    """What a record, or a list of extra arguments, holds."""

    fields: list[Var]
    # The fields that are shared records, to be opened for the variables in them.
    shared: list[Var]
    # The variables that it was made to supply. Each is a field, or is covered by a shared record.
    covers: frozenset[Var]
    # How many of a closure's first fields hold raw doubles.
    raw_count: int = 0


def _flat(variables: set[Var]) -> Contents:
    return Contents(in_order(variables), [], frozenset(variables))


def _flonums_first(contents: Contents) -> Contents:
    """The collector skips a closure's raw fields by their count."""
    raw = [each for each in contents.fields if each.type == types.FLONUM][:MOST_RAW_FREE]
    others = [each for each in contents.fields if each not in raw]
    return contents._replace(fields=raw + others, raw_count=len(raw))


@plain
class Layouts:
    """The decisions so far. A Fix must be planned before the Fixes inside its procedures."""

    free: dict[Procedure, FreeVariables]
    escaping: set[Procedure]
    # May closures hold raw doubles?
    stores_raw: bool
    # By a procedure's variable, what code that names it must have: the extra arguments of a known
    # procedure, or the closure of an escaping one, or nothing if that closure is static.
    needs: dict[Var, list[Var]] = field(default_factory=dict)
    # The extra arguments of each known procedure.
    arguments: dict[Procedure, Contents] = field(default_factory=dict)
    # Closures by their procedure's variable, and environment records by their own.
    records: dict[Var, Contents] = field(default_factory=dict)

    def plan(self, group: list[Procedure], available: list[Var]) -> list[Var]:
        """Lay out a Fix that may share the `available` records. Returns the records to make."""
        made, needed_by = self._relieve_crowding(group, available)
        for procedure in group:
            variable, needed = procedure.variable, needed_by[procedure]
            if procedure not in self.escaping:
                self.needs[variable] = self.arguments.setdefault(procedure, _flat(needed)).fields
            elif needed:
                self.needs[variable] = [variable]
                layers = self._layers(procedure, needed, available)
                contents = self._share(needed, [*available, *layers])
                self.records[variable] = _flonums_first(contents) if self.stores_raw else contents
                made += [*layers, variable]
            else:
                self.needs[variable] = []
        return made

    def _relieve_crowding(
        self, group: list[Procedure], available: list[Var]
    ) -> tuple[list[Var], dict[Procedure, set[Var]]]:
        """Fix the arguments of the known procedures that need too many, using records.

        Returns the new environment records, and what each procedure of the group then needs.
        The smallest set goes first. A caller needs all that its callee does, and may have room
        enough once the callee's variables have become one record. Each round settles at least one
        procedure, so the loop ends.
        """
        made: list[Var] = []
        outer = {procedure: self._outer_needs(procedure, group) for procedure in group}
        while True:
            needed_by = self._close_over_calls(group, outer)
            crowded = [each for each in group if self._is_crowded(each, needed_by[each])]
            if not crowded:
                return made, needed_by
            smallest = min([needed_by[each] for each in crowded], key=len)
            contents = self._share(smallest, [*available, *made])
            if len(contents.fields) > _MOST_RECURSIVE_EXTRAS:
                record = self._environment(contents)
                made.append(record)
                contents = Contents(fields=[record], shared=[record], covers=contents.covers)
            for procedure in crowded:
                if needed_by[procedure] == smallest:
                    self.arguments[procedure] = contents

    def _outer_needs(self, procedure: Procedure, group: list[Procedure]) -> set[Var]:
        """Its free variables from outside the group, with each procedure replaced by its needs."""
        needed: set[Var] = set()
        for variable in self.free[procedure].uses:
            needed.update(self.needs.get(variable, (variable,)))
        return needed.difference([each.variable for each in group]) if needed else needed

    def _close_over_calls(
        self, group: list[Procedure], outer: dict[Procedure, set[Var]]
    ) -> dict[Procedure, set[Var]]:
        """What each procedure needs, once the uses among the group are counted too.

        To use a known procedure takes all that it needs. To use an escaping one takes its closure,
        unless that is empty or is the user's own. A procedure whose arguments are fixed needs just
        those. The sets only grow, so this ends, and with the least solution: procedures that need
        nothing but each other get static closures.
        """
        members = {procedure.variable: procedure for procedure in group}
        users: dict[Procedure, list[Procedure]] = defaultdict(list)
        for procedure in group:
            for variable in self.free[procedure].uses:
                if variable in members and procedure not in self.arguments:
                    users[members[variable]].append(procedure)
        needed_by = {
            each: set(self.arguments[each].fields if each in self.arguments else outer[each])
            for each in group
        }
        pending = [procedure for procedure in group if needed_by[procedure]]
        while pending:
            used = pending.pop()
            passed_on = {used.variable} if used in self.escaping else needed_by[used]
            for user in users[used]:
                if new := passed_on - needed_by[user] - {user.variable}:
                    needed_by[user] |= new
                    pending.append(user)
        return needed_by

    def _is_crowded(self, procedure: Procedure, needed: set[Var]) -> bool:
        """Is it a known procedure, not yet settled, that would take too many extra arguments?"""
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

    def _share(self, needed: set[Var], available: list[Var]) -> Contents:
        """Supply the needed variables with few fields, trying the largest records first.

        A record replaces the variables that it covers in two cases, and in neither does it keep
        anything more alive: it holds only needed variables, or it has to be a field anyway.
        """
        fields = set(needed)
        shared: list[Var] = []
        for record in sorted(available, key=lambda each: -len(self.records[each].covers)):
            covers = self.records[record].covers
            covered = covers & fields
            is_worth_a_field = covers <= needed and len(covered) >= _SMALLEST_SHARED
            # A record that is being shared stays a field, even if a later one covers it.
            replaced = covered.difference(shared)
            if is_worth_a_field or (record in fields and replaced):
                fields -= replaced
                fields.add(record)
                shared.append(record)
        return Contents(in_order(fields), shared, frozenset(needed))

    def _layers(self, procedure: Procedure, needed: set[Var], available: list[Var]) -> list[Var]:
        """Split off from a closure the variables that an inner closure could share.

            (lambda () (write big) (lambda () (list a b c d)))

        The inner closure may not share the outer one, which holds `big`. So a, b, c and d, whose
        last use is at one later stage, get a record of their own, a *layer*, and both share that.
        """
        stage, uses, children = self.free[procedure]
        by_last_use: dict[int, set[Var]] = defaultdict(set)
        for variable in self._share(needed, available).fields:
            if variable in uses and uses[variable].last > stage:
                by_last_use[uses[variable].last].add(variable)
        return [
            self._environment(_flat(layer))
            for layer in by_last_use.values()
            if _SMALLEST_LAYER <= len(layer) < len(needed)
            and any(layer <= self.free[child].uses.keys() for child in children)
        ]
