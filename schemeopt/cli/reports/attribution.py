"""Charging time and allocation to the user's lines and procedures.

A sample is first spelled out as the calls that led to it, the inlined ones included. The libraries'
calls are then left out, so their time is the own time of the user's innermost line.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from schemeopt.base.source import Site
from schemeopt.cli.reports.extents import Extent
from schemeopt.cli.reports.samples import Recording, Sample

TOP_LEVEL = "top level"
_FEWEST_TO_SHARE_BY = 5


class Line(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


@dataclass(slots=True)
class Profile:
    """Time is in ticks. A procedure is known by a label, such as `area (shapes.scm:2)`."""

    seconds: float
    ticks: int = 0
    # The time that no line is charged for, by what it went to.
    apart: Counter[str] = field(default_factory=Counter)
    own_by_line: Counter[Line] = field(default_factory=Counter)
    total_by_line: Counter[Line] = field(default_factory=Counter)
    own_by_procedure: Counter[str] = field(default_factory=Counter)
    total_by_procedure: Counter[str] = field(default_factory=Counter)
    # The part of each line's own time that went to each standard procedure.
    operations: defaultdict[Line, Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    # How often each line was found in a procedure of each name.
    owners: defaultdict[Line, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # Bytes, by line; or by the name of a library procedure whose caller is unknown.
    allocated: Counter[Line | str] = field(default_factory=Counter)
    # The labels of the pending procedures, outermost first.
    stacks: Counter[tuple[str, ...]] = field(default_factory=Counter)


class _Call(NamedTuple):
    site: Site
    # What is called there, or "" if that is not known.
    callee: str


def attribute(
    recording: Recording, sites: Mapping[int, tuple[Site, str]], extents: Sequence[Extent]
) -> Profile:
    """`sites` has the site and the operation that each index stands for."""
    accountant = _Accountant(Profile(recording.seconds), sites, extents)
    for sample in recording.samples:
        accountant.charge_time(sample)
    for index, size in recording.bytes_by_site.items():
        accountant.charge_bytes(index, size)
    return accountant.profile


class _Accountant:
    def __init__(
        self, profile: Profile, sites: Mapping[int, tuple[Site, str]], extents: Sequence[Extent]
    ) -> None:
        self.profile = profile
        self.sites = sites
        self.procedures = [extent for extent in extents if not extent.is_loop]
        self.users_names = {extent.name for extent in extents}
        self.found: dict[Site, Extent | None] = {}
        # For each procedure of a library, the time that it ran on behalf of each line.
        self.clients: defaultdict[tuple[str, str], Counter[Line]] = defaultdict(Counter)

    def inlined_calls(self, index: int) -> list[_Call]:
        """The calls that one site stands for, outermost first."""
        if index not in self.sites:
            return []
        calls = [_Call(*self.sites[index])]
        while caller := calls[-1].site.caller:
            calls.append(_Call(caller, calls[-1].site.procedure))
        return calls[::-1]

    def calls_of(self, sample: Sample) -> tuple[list[_Call], list[_Call]]:
        """The user's calls, outermost first, and then the libraries' calls inside the last."""
        users: list[_Call] = []
        inside: list[_Call] = []
        is_inlined = False
        for index in (*reversed(sample.calls), sample.site):
            calls = self.inlined_calls(index)
            for call in calls:
                if not _is_users(call.site):
                    inside.append(call)
                else:
                    users.append(call)
                    inside, is_inlined = [], call is not calls[-1]
        if inside and not is_inlined:
            users += self.lost_tail_call(users, inside[0].site.procedure, sample)
        return users, inside

    def lost_tail_call(self, users: list[_Call], entered: str, sample: Sample) -> list[_Call]:
        """The call by which the library procedure `entered` was reached, if it left no frame.

            (define (ranked items) (list-sort < items))

        The program records its latest call of a library, but that may be long over. It is believed
        if it names `entered`, or if the innermost pending call is one of the user's procedures.
        """
        latest = [call for call in self.inlined_calls(sample.library_call) if _is_users(call.site)]
        if not users or not latest:
            return latest
        pending = users[-1].callee
        if pending != entered and (latest[-1].callee == entered or pending in self.users_names):
            return latest
        return []

    def charge_time(self, sample: Sample) -> None:
        profile, ticks = self.profile, sample.ticks
        profile.ticks += ticks
        users, inside = self.calls_of(sample)
        if not users:
            cause = sample.apart or "libraries"
            profile.apart[cause] += ticks
            profile.stacks[(f"[{cause}]",)] += ticks
            return
        site, operation = users[-1]
        line = _line(site)
        profile.own_by_line[line] += ticks
        profile.own_by_procedure[self.label(site)] += ticks
        # Recursion counts once.
        profile.total_by_line.update({_line(call.site): ticks for call in users})
        profile.total_by_procedure.update({self.label(call.site): ticks for call in users})
        for call in users:
            self.note_owner(call.site, ticks)
        if inside:
            self.clients[_holder(self.inlined_calls(sample.site) or inside)][line] += ticks
            operation = operation or inside[0].site.procedure
        elif not sample.site:
            operation = ""
        # The rows for libm are named `%c-log` and so on. Other internal names would mean nothing.
        operation = operation.removeprefix("%c-")
        stack = ["[deep recursion]"] * sample.is_cut + self.stack(users)
        if operation and not operation.startswith("%"):
            profile.operations[line][operation] += ticks
            stack.append(operation)
        profile.stacks[tuple(stack)] += ticks

    def stack(self, users: list[_Call]) -> list[str]:
        """A loop may have frames of its own, each of which repeats the calls inlined around it."""
        *outer, last = users
        sites = {call.site.position: call.site for call in outer}
        return [label for label, _ in groupby(map(self.label, [*sites.values(), last.site]))]

    def charge_bytes(self, index: int, size: int) -> None:
        allocated = self.profile.allocated
        calls = self.inlined_calls(index)
        if users := [call.site for call in calls if _is_users(call.site)]:
            allocated[_line(users[-1])] += size
            self.note_owner(users[-1], 1)
        elif calls and (shares := self.shares_of(_holder(calls))):
            for line, share in shares.items():
                allocated[line] += size * share // shares.total()
        else:
            allocated[(calls and calls[0].site.procedure) or "the libraries"] += size

    def shares_of(self, procedure: tuple[str, str]) -> Counter[Line]:
        """A library procedure that was not inlined has one count of bytes for all its callers.

        They share it as they share its time. With too few samples for that, it goes to the only
        line that calls the procedure by name, if there is one.
        """
        if self.clients[procedure].total() >= _FEWEST_TO_SHARE_BY:
            return self.clients[procedure]
        callers = {
            _line(site): site
            for site, callee in self.sites.values()
            if callee and callee == procedure[1] and _is_users(site)
        }
        if len(callers) != 1:
            return Counter()
        [site] = callers.values()
        self.note_owner(site, 1)
        return Counter(callers.keys())

    def note_owner(self, site: Site, ticks: int) -> None:
        extent = self.procedure_around(site)
        self.profile.owners[_line(site)][extent.name if extent else TOP_LEVEL] += ticks

    def label(self, site: Site) -> str:
        extent = self.procedure_around(site)
        return f"{extent.name} ({Line(*extent.first[:2])})" if extent else TOP_LEVEL

    def procedure_around(self, site: Site) -> Extent | None:
        """The innermost one that has the name which `site` gives.

        A site that the compiler made, such as a closure's allocation, may give no procedure's name.
        Its position alone then decides.
        """
        if site not in self.found:
            around = [each for each in self.procedures if each.holds(site.position)]
            named = [each for each in around if each.name == site.procedure]
            others = [each for each in around if each.first != site.position]
            self.found[site] = max(named or others, key=lambda each: each.first, default=None)
        return self.found[site]


def _is_users(site: Site) -> bool:
    return not site.position.library and site.position.line > 0


def _line(site: Site) -> Line:
    return Line(site.position.file, site.position.line)


def _holder(calls: list[_Call]) -> tuple[str, str]:
    """The procedure into which all of these were inlined."""
    return calls[0].site.position.file, calls[0].site.procedure
