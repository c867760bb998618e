"""The end of a Python module's program, which hands its exports to the host; and its interface."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping, Sequence

from schemeopt.base.datum import RecordType, String, Symbol
from schemeopt.base.interface import Heading, Interface, Parameters, ProcedureKey
from schemeopt.base.options import Build
from schemeopt.core.forms import NOWHERE, call_primitive, subexpressions
from schemeopt.core.ir import (
    Clause,
    Const,
    Definition,
    Expr,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Set,
    Variable,
)
from schemeopt.front.expander.environment import Binding
from schemeopt.front.libraries.library import Library, LibraryName
from schemeopt.primitives.row import Primitive

# Every module needs this library, since Python may pass it a dict.
TABLES_FOR_HOST: LibraryName = ("schemeopt", "internal", "embed-tables")
_TABLE_OPERANDS = ("empty-table", "fill-table!", "inspect-table")


def hand_over(
    bindings: Mapping[str, Binding],
    definitions: Sequence[Definition],
    tables: Library,
    build: Build,
) -> Expr:
    """The call that gives the host all exports but the macros and the record types.

        (%embed (list (cons 'name (cons assigned? (lambda () variable))) ...) ...)

    The host reads each through a thunk, so that it can see a variable's current value. This also
    sets `build.interface`.
    """
    nodes = [node for _, value in definitions for node in subexpressions(value)]
    assigned = {node.variable for node in nodes if type(node) is Set}
    values: dict[Binding, Expr] = {variable: value for variable, value in definitions}
    entries = []
    procedures: dict[str, Lambda | None] = {}
    for name, binding in bindings.items():
        value = values.get(binding)
        if isinstance(binding, Variable | Primitive) and _record_type(value) is None:
            read = Ref(binding, NOWHERE) if isinstance(binding, Variable) else PrimRef(binding)
            reader = Lambda((Clause((), None, read),), name, NOWHERE.position)
            access = call_primitive("cons", [Const(binding in assigned), reader], NOWHERE)
            entries.append(call_primitive("cons", [Const(Symbol(name)), access], NOWHERE))
            procedures[name] = value if type(value) is Lambda and binding not in assigned else None
    build.interface = _interface(procedures, nodes, build).to_json()

    operands: list[Expr] = [call_primitive("list", entries, NOWHERE)]
    for name in _TABLE_OPERANDS:
        variable = tables.exports[name]
        assert type(variable) is Variable
        operands.append(Ref(variable, NOWHERE))
    return call_primitive("%embed", operands, NOWHERE)


def _record_type(expr: Expr | None) -> RecordType | None:
    return expr.value if type(expr) is Const and type(expr.value) is RecordType else None


def _interface(exports: Mapping[str, Lambda | None], nodes: list[Expr], build: Build) -> Interface:
    """Describes the exported procedures, and all of the user's, since any may be returned."""
    described = [node for node in nodes if type(node) is Lambda and not node.position.library]
    described += [procedure for procedure in exports.values() if procedure]
    lines = {file: re.split("\r\n?|\n", text) for file, text in build.sources.items()}
    # A macro can put several procedures at one place. They are described only if they agree.
    candidates: dict[ProcedureKey, set[Heading]] = {}
    for procedure in described:
        if procedure.name or not procedure.inner:
            heading = _heading(procedure, lines.get(procedure.position.file, []))
            candidates.setdefault(_key(procedure), set()).add(heading)
    headings = {key: found.pop() for key, found in candidates.items() if len(found) == 1}

    immutable: set[tuple[str, ...]] = set()
    mutable: set[tuple[str, ...]] = set()
    for record in filter(None, [_record_type(node) for node in nodes]):
        (mutable if record.mutable else immutable).add((record.name, *record.fields))
    keys = {name: procedure and _key(procedure) for name, procedure in exports.items()}
    return Interface(headings, keys, immutable - mutable)


def _key(procedure: Lambda) -> ProcedureKey:
    return procedure.name, procedure.position.line, procedure.position.column


def _heading(procedure: Lambda, lines: list[str]) -> Heading:
    clauses = [
        Parameters(
            tuple([param.name for param in each.params]), each.rest.name if each.rest else ""
        )
        for each in procedure.clauses
    ]
    strings = [_leading_string(clause.body) for clause in procedure.clauses]
    return Heading(tuple(clauses), next(filter(None, strings), "") or _comment(procedure, lines))


def _leading_string(body: Expr) -> str:
    """A string that begins a body and is not its value, as in (lambda (x) "Doubles." (* 2 x))."""
    first = body
    if type(first) is Letrec and first.bindings and not first.bindings[0][0].name.strip("_"):
        first = first.bindings[0][1]
    while type(first) is Seq:
        first = first.first
    if first is not body and type(first) is Const and type(first.value) is String:
        return inspect.cleandoc(first.value.text)
    return ""


def _comment(procedure: Lambda, lines: list[str]) -> str:
    """The lines of comment just above the procedure's definition."""
    end = procedure.position.line - 1
    opening = re.compile(rf"\s*\(define\s+\(?{re.escape(procedure.name)}(\s|\)|$)")
    # In (define f (case-lambda ...)), the procedure often starts on the second line.
    if 0 < end < len(lines) and opening.fullmatch(lines[end - 1].rstrip()):
        end -= 1
    if not (procedure.name and end < len(lines) and opening.match(lines[end])):
        return ""
    start = end
    while start > 0 and lines[start - 1].lstrip().startswith(";"):
        start -= 1
    return "\n".join([line.strip().lstrip(";").removeprefix(" ") for line in lines[start:end]])
