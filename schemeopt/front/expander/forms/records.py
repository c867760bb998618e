"""`define-record-type`: a type, and small lambdas over the record primitives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from schemeopt.base.datum import MAX_RECORD_FIELDS, RecordType, Symbol
from schemeopt.base.source import Site
from schemeopt.core.forms import VOID, call_primitive
from schemeopt.core.ir import Clause, Const, Expr, Lambda, Ref, Variable
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import (
    Malformed,
    expect_distinct,
    expect_identifier,
    expect_list,
    fault,
    near_name,
)
from schemeopt.front.expander.forms.table import definition_form, expression_form
from schemeopt.front.reader.syntax import Form, Identifier, Literal, Syntax, show


class _Field(NamedTuple):
    name: Identifier
    accessor: Identifier | None = None
    modifier: Identifier | None = None


def _parse_field(syntax: Syntax) -> _Field:
    names = [syntax] if type(syntax) is Identifier else expect_list(syntax, 1)
    if len(names) > 3:
        raise Malformed(syntax)
    return _Field(*[expect_identifier(name) for name in names])


def _is_omitted(syntax: Syntax) -> bool:
    return type(syntax) is Literal and syntax.value is False


def _record_type(name: Identifier, fields: Sequence[Identifier], mutable: set[int]) -> RecordType:
    if len(fields) > MAX_RECORD_FIELDS:
        limit = f"a record may have at most {MAX_RECORD_FIELDS}"
        raise fault(name, f"`{name.name}` has {len(fields)} fields; {limit}")
    return RecordType(name.name, tuple([field.name for field in fields]), frozenset(mutable))


@definition_form(
    "(define-record-type name (constructor field ...) predicate (field accessor [modifier]) ...)"
)
def _define_record_type(expander: Expander, body: Body, form: Form) -> None:
    """Define the type's name, and a lambda for each procedure that the form names.

    A top-level form is taken to run once, so its type is a constant, which cp0 can see. In any
    other body a hidden variable holds a new type, made from that constant at each evaluation.
    """
    _, type_name, constructor, predicate, *written = expect_list(form, 4)
    name = expect_identifier(type_name)
    fields = [_parse_field(field) for field in written]
    field_names = [field.name for field in fields]
    expect_distinct(field_names, "a field")
    mutable = {index for index, field in enumerate(fields) if field.modifier}
    description = _record_type(name, field_names, mutable)
    type_: Const | Ref = Const(description)
    if not body.top_level:
        fresh = expander.primitive_call("%new-record-type", [type_], form)
        type_ = Ref(body.define_hidden(name.name, lambda: fresh), expander.site(form))

    procedures: list[tuple[Identifier, Lambda]] = []
    if not _is_omitted(constructor):
        procedures.append(_constructor(constructor, field_names, type_))
    if not _is_omitted(predicate):
        procedures.append(_operation(expect_identifier(predicate), "%record?", type_))
    for index, (_, accessor, modifier) in enumerate(fields):
        if accessor:
            procedures.append(_operation(accessor, "%record-ref", type_, index))
        if modifier:
            procedures.append(_operation(modifier, "%record-set!", type_, index))

    expect_distinct([procedure for procedure, _ in procedures], "defined")
    # R7RS gives the type's name no use, so it yields to a constructor of the same name.
    if all(procedure.key != name.key for procedure, _ in procedures):
        _define(body, name, type_)
    for procedure, value in procedures:
        _define(body, procedure, value)
    variable = expander.resolve(name)
    assert type(variable) is Variable
    expander.environment.record_types[variable] = description, type_


def _define(body: Body, name: Identifier, value: Expr) -> None:
    body.define(name, lambda: value)


def _site_in(procedure: Identifier) -> Site:
    """The site of code inside a record's procedure.

    It is marked as library code, so that a fault is reported at the user's call, as with `car`.
    """
    return Site(procedure.position._replace(library=True), procedure.name)


def _constructor(
    syntax: Syntax, fields: list[Identifier], type_: Expr
) -> tuple[Identifier, Lambda]:
    """(lambda (given ...) (%record type field ...)), where a field not given is unspecified.

    A bare name in place of (name field ...) takes every field.
    """
    if type(syntax) is Identifier:
        name, given = syntax, fields
    else:
        name, *given = [expect_identifier(item) for item in expect_list(syntax, 1)]
    expect_distinct(given)
    keys = {field.key for field in fields}
    for field in given:
        if field.key not in keys:
            notes = near_name(field.name, [other.name for other in fields])
            raise fault(field, f"`{field.name}` is not a field of this record type", *notes)
    site = _site_in(name)
    params = {field.key: Variable(field.name) for field in given}
    values = [Ref(params[field.key], site) if field.key in params else VOID for field in fields]
    clause = Clause(tuple(params.values()), None, call_primitive("%record", [type_, *values], site))
    return name, Lambda((clause,), name.name, name.position)


def _operation(
    name: Identifier, primitive: str, type_: Expr, index: int | None = None
) -> tuple[Identifier, Lambda]:
    """(lambda (record [value]) (primitive record type ['index 'name] [value]))"""
    site = _site_in(name)
    params = [Variable("record")]
    operands = [Ref(params[0], site), type_]
    if index is not None:
        operands += [Const(index), Const(Symbol(name.name))]
    if primitive == "%record-set!":
        params.append(Variable("value"))
        operands.append(Ref(params[1], site))
    clause = Clause(tuple(params), None, call_primitive(primitive, operands, site))
    return name, Lambda((clause,), name.name, name.position)


@expression_form("(%record-field type record [field [value]])")
def _record_field(expander: Expander, form: Form) -> Expr:
    """Test a record's type, read a field or store into one, for the record patterns of `match`.

    `type` is the name in a `define-record-type`. `field` is a name too, or else a list that has an
    item for each earlier field, since that is how a `syntax-rules` macro counts.
    """
    _, name, record, *rest = expect_list(form, 3)
    if len(rest) > 2:
        raise Malformed(form)
    description, type_ = _named_type(expander, name)
    operands = [expander.expression(record), type_]
    if not rest:
        return expander.primitive_call("%record?", operands, form)
    index = _field_index(description, rest[0], name)
    operands += [Const(index), Const(Symbol("match"))]
    if len(rest) == 1:
        return expander.primitive_call("%record-ref", operands, form)
    if index not in description.mutable:
        cause = f"the field `{description.fields[index]}` has no modifier, and cannot be set"
        raise fault(name, cause)
    return expander.primitive_call("%record-set!", [*operands, expander.expression(rest[1])], form)


def _named_type(expander: Expander, name: Syntax) -> tuple[RecordType, Expr]:
    """The description of the record type called `name`, and the code that gives the type."""
    binding = expander.resolve(name) if type(name) is Identifier else None
    for environment in expander.environment, *expander.loader.environments():
        if type(binding) is Variable and binding in environment.record_types:
            return environment.record_types[binding]
    note = "a record pattern takes the name that follows `define-record-type`"
    raise fault(name, f"`{show(name)}` is not the name of a record type", note)


def _field_index(description: RecordType, field: Syntax, name: Syntax) -> int:
    fields = description.fields
    note = f"its fields are ({' '.join(fields)})"
    if type(field) is Form:
        if len(field.items) >= len(fields):
            raise fault(name, f"this pattern has more fields than `{description.name}`", note)
        return len(field.items)
    if type(field) is not Identifier or field.name not in fields:
        raise fault(field, f"`{show(field)}` is not a field of `{description.name}`", note)
    return fields.index(field.name)


@expression_form("(%record-type name (field ...) (index-of-mutable-field ...))")
def _record_type_constant(expander: Expander, form: Form) -> Expr:
    """How `optimize` prints the type that a `define-record-type` left behind."""
    if len(form.items) != 4:
        raise Malformed(form)
    _, name, written, indexes = form.items
    fields = [expect_identifier(field) for field in expect_list(written)]
    mutable = set()
    for index in expect_list(indexes):
        if type(index) is not Literal or type(index.value) is not int:
            raise Malformed(index)
        mutable.add(index.value)
    return Const(_record_type(expect_identifier(name), fields, mutable))
