"""The forms of (schemeopt c). A C function becomes a small procedure, which cp0 inlines:

(c-declare "double hypot(double, double);")
=>  (define (hypot a b)
      (if (or (no-callbacks?) (%foreign-never-calls-back? function))
          (hypot() a b)                                  ; its row: a direct call
          (%foreign-call-serving function (list '() a b))))
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from schemeopt.base.datum import NULL, String
from schemeopt.base.source import CompileError, Position, Site
from schemeopt.core.forms import TRUE, call_primitive
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, PrimRef, Ref, Variable
from schemeopt.foreign.declaration import Declaration, Function, Named
from schemeopt.foreign.interface import Interface
from schemeopt.foreign.types import CType, Types
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import Fatal, Malformed, expect_list, fault, near_name
from schemeopt.front.reader.syntax import Form, Identifier, Literal, Syntax, head_name
from schemeopt.primitives.row import Primitive

_FORBIDDEN = re.compile(r'["\\\x00-\x1f]|^$')


def _text(syntax: Syntax) -> str | None:
    return syntax.value.text if type(syntax) is Literal and type(syntax.value) is String else None


def _new_declaration(expander: Expander, position: Position) -> Declaration:
    build = expander.loader.build
    folders = [Path(position.file).parent, *build.options.include]
    return Declaration(len(Interface.of(build).declarations), position, folders)


def declare(expander: Expander, body: Body, form: Form) -> None:
    if not body.top_level:
        raise fault(form, "`c-declare` belongs at the top level of a program or library")
    interface = Interface.of(expander.loader.build)
    declaration = _new_declaration(expander, form.position)
    try:
        declaration.read(_read_clauses(form, declaration))
        interface.add(declaration)
    except CompileError as error:
        # It might have defined any name.
        raise Fatal(error.position, error.cause, error.notes) from None
    site = Site(form.position._replace(library=True))
    table = _table(interface, declaration, site)
    body.add_expression(lambda: call_primitive("%foreign-open!", [table], site))

    def define(name: str, position: Position, value: Expr) -> None:
        body.define(Identifier(name, name, position), lambda: value)

    for name, value, position in declaration.constants:
        define(name, position, Const(value))
    for function in declaration.functions:
        define(function.name, function.type.position, _caller(interface, declaration, function))


def _read_clauses(form: Form, declaration: Declaration) -> list[tuple[str, Position]]:
    """Note the headers, libraries and sources, and give the texts."""
    lists = {
        "include": declaration.headers,
        "link": declaration.libraries,
        "source": declaration.sources,
    }
    texts = []
    for clause in form.items[1:]:
        if (text := _text(clause)) is not None:
            texts.append((text, clause.position))
            continue
        if (kind := head_name(clause)) not in lists:
            raise Malformed(clause)
        for item in expect_list(clause)[1:]:
            if (name := _text(item)) is None:
                raise Malformed(item)
            if _FORBIDDEN.search(name) and (kind != "source" or "\0" in name):
                raise fault(
                    item, "this name is empty, or has a character that C does not allow there"
                )
            lists[kind].append(Named(name, item.position))
    return texts


def _table(interface: Interface, declaration: Declaration, site: Site) -> Expr:
    table = interface.tables[declaration]
    return Const(table) if isinstance(table, int) else _call(table, [], site)


def _call(row: Primitive, operands: list[Expr], site: Site) -> Expr:
    return Call(PrimRef(row), tuple(operands), site)


def _description(interface: Interface, declaration: Declaration, type_: CType, site: Site) -> Expr:
    operands = [_table(interface, declaration, site), Const(type_.index)]
    return call_primitive("%foreign-type", operands, site)


def _caller(interface: Interface, declaration: Declaration, function: Function) -> Expr:
    """The procedure for a C function, or the value of a constant."""
    position = function.type.position
    # As library code, so that a wrong argument is reported at the user's call.
    site = Site(position._replace(library=True), function.name)
    params = tuple([Variable(f"x{number}") for number in range(len(function.type.parts))])
    rest = Variable("more") if function.type.is_variadic else None

    def by_description(primitive: str) -> Expr:
        held: Expr = Ref(rest, site) if rest else Const(NULL)
        items: list[Expr] = [Const(NULL), *[Ref(param, site) for param in params]]
        for item in reversed(items):
            held = call_primitive("cons", [item, held], site)
        return call_primitive(primitive, [described, held], site)

    described = _description(interface, declaration, function.type, site)
    if function.is_value:
        return by_description("%foreign-call")
    row = interface.stub(declaration, function)
    direct = _call(row, [Ref(param, site) for param in params], site) if row else None
    is_direct: Expr = call_primitive("%foreign-never-calls-back?", [described], site)
    if not interface.load:
        is_direct = If(_call(interface.no_callbacks, [], site), TRUE, is_direct)
    serving = by_description("%foreign-call-serving")
    body = If(is_direct, direct or by_description("%foreign-call"), serving)
    return Lambda((Clause(params, rest, body),), function.name, position)


def _named_type(expander: Expander, syntax: Syntax) -> tuple[CType, Expr]:
    """The type that a string names, as the latest declaration that knows it has it."""
    if (text := _text(syntax)) is None:
        raise fault(syntax, 'a C type must be a literal string, such as "struct tm"')
    interface = Interface.of(expander.loader.build)
    if not interface.declarations:
        interface.add(_new_declaration(expander, syntax.position))
    known = [each for each in interface.declarations if each.knows(text)]
    if not known:
        raise fault(syntax, f"no `c-declare` has declared the type `{text}`")
    models = [(each, each.parse_type(text, syntax.position)) for each in reversed(known)]
    # A struct's fields may be known to only one of them.
    declaration, model = min(models, key=lambda pair: getattr(pair[1], "fldnames", ()) is None)
    if interface.load and not declaration.types.has(model):
        # Its C is built already, so the new type gets a declaration of its own.
        number = len(interface.declarations)
        declaration = replace(declaration, number=number, functions=[], types=Types())
    type_ = declaration.types.add(model, syntax.position)
    site = expander.site(syntax)
    if declaration not in interface.tables:
        interface.add(declaration)
    interface.note_types(declaration)
    return type_, _description(interface, declaration, type_, site)


def _check_field(expander: Expander, key: Syntax) -> None:
    if (name := _text(key)) is None:
        return
    declarations = Interface.of(expander.loader.build).declarations
    structs = [type_ for each in declarations for type_ in each.types.all if type_.kind == "STRUCT"]
    fields = [part.name for struct in structs for part in struct.parts]
    if name not in fields:
        raise fault(key, f"no declared struct has a field `{name}`", *near_name(name, fields))


# For each form: the row that it becomes, and how many operands it takes.
_OPERATIONS = {
    "c-new": ("%foreign-new", (1, 2)),
    "c-cast": ("%foreign-cast", (2,)),
    "c-sizeof": ("%foreign-sizeof", (1,)),
    "c-ref": ("%foreign-ref", (2,)),
    "c-set!": ("%foreign-set!", (3,)),
    "c-errno": ("%foreign-errno", (0,)),
}


def operation(name: str, expander: Expander, form: Form) -> Expr:
    row, counts = _OPERATIONS[name]
    _, *operands = form.items
    if len(operands) not in counts:
        raise Malformed(form)
    if name == "c-errno":
        Interface.of(expander.loader.build).keep_errno()
    if name in ("c-ref", "c-set!"):
        _check_field(expander, operands[1])
    if name not in ("c-new", "c-cast", "c-sizeof"):
        return expander.primitive_call(row, expander.expressions(operands), form)
    type_, described = _named_type(expander, operands[0])
    if name == "c-cast" and (type_.is_float or type_.kind not in ("POINTER", "STRING", "NUMBER")):
        raise fault(operands[0], f"`{type_.name}` is not a type of pointer or integer")
    if name != "c-cast" and not type_.has_size:
        raise fault(operands[0], f"the size of `{type_.name}` is unknown")
    return expander.primitive_call(row, [described, *expander.expressions(operands[1:])], form)
