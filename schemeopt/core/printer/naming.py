"""Names for printing: the user's own, with a suffix only where one would capture another."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from schemeopt.base.datum import Datum, RecordType, Vector
from schemeopt.base.notation import has_identity, parts, shared_objects, write_symbol
from schemeopt.core.forms import (
    NOWHERE,
    call_primitive,
    children,
    clause_variables,
    make_let,
    map_children,
    subexpressions,
)
from schemeopt.core.ir import Const, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable

_KEYWORDS = frozenset(
    {"quote", "lambda", "case-lambda", "define", "set!", "begin", "import", "eof-object", "void"}
    | {"if", "cond", "else", "=>", "and", "or", "not", "when", "unless"}
    | {"let", "let*", "letrec", "letrec*", "_", "...", "%record-type"}
)


def choose_names(program: Expr, top_level: Sequence[Variable]) -> dict[Variable, str]:
    """`top_level` lists the variables that will be printed as definitions, in one scope."""
    reserved = _KEYWORDS | {
        node.primitive.name for node in subexpressions(program) if type(node) is PrimRef
    }
    everyone: list[Variable] = []
    renamed = _duplicates(top_level)
    # For each name, the variables in scope that still have it, innermost last.
    holders: defaultdict[str, list[Variable]] = defaultdict(list)

    def visit_scope(variables: Sequence[Variable], scope: Sequence[Expr]) -> None:
        everyone.extend(variables)
        renamed.update(_duplicates(variables))
        renamed.update([variable for variable in variables if variable.name in reserved])
        for variable in variables:
            if variable not in renamed:
                holders[variable.name].append(variable)
        for expr in scope:
            visit(expr)
        for variable in variables:
            if variable not in renamed:
                holders[variable.name].pop()

    def visit(expr: Expr) -> None:
        if type(expr) is Lambda:
            for clause in expr.clauses:
                visit_scope(clause_variables(clause), [clause.body])
        elif type(expr) is Letrec:
            visit_scope([variable for variable, _ in expr.bindings], children(expr))
        else:
            if (type(expr) is Ref or type(expr) is Set) and expr.variable not in renamed:
                stack = holders[expr.variable.name]
                while stack and stack[-1] is not expr.variable:
                    renamed.add(stack.pop())
            for child in children(expr):
                visit(child)

    visit(program)
    taken = {variable.name for variable in everyone}
    suffixes: Counter[str] = Counter()
    names = {}
    for variable in everyone:
        name = variable.name
        while variable in renamed and name in taken:
            suffixes[variable.name] += 1
            name = f"{variable.name}.{suffixes[variable.name]}"
        names[variable] = write_symbol(name)
    return names


def _duplicates(variables: Sequence[Variable]) -> set[Variable]:
    first = {variable.name: variable for variable in reversed(variables)}
    return {variable for variable in variables if first[variable.name] is not variable}


def name_shared_constants(program: Expr) -> Expr:
    """Bind each constant that occurs twice, since two literals would be two objects."""
    occurrences = [
        node.value
        for node in subexpressions(program)
        if type(node) is Const and has_identity(node.value)
    ]
    counts = Counter([id(datum) for datum in occurrences])
    constants = list({id(datum): datum for datum in occurrences}.values())
    bindings: dict[Variable, Expr] = {}
    replacements: dict[int, Expr] = {}

    # Datum labels reach no further than one literal, so constants that share parts go in one.
    overlapping = _overlapping(constants)
    if overlapping:
        table = Variable("constants", top_level=True)
        bindings[table] = Const(Vector(overlapping))
        for index, datum in enumerate(overlapping):
            operands: list[Expr] = [Ref(table), Const(index)]
            replacements[id(datum)] = call_primitive("vector-ref", operands, NOWHERE)
    for datum in constants:
        if counts[id(datum)] > 1 and id(datum) not in replacements:
            name = datum.name if isinstance(datum, RecordType) else "constant"
            variable = Variable(name, top_level=True)
            bindings[variable] = Const(datum)
            replacements[id(datum)] = Ref(variable)

    def replace(expr: Expr) -> Expr:
        if type(expr) is Const:
            return replacements.get(id(expr.value), expr)
        return map_children(replace, expr)

    if not bindings:
        return program
    return make_let(list(bindings), list(bindings.values()), replace(program))


def _overlapping(constants: list[Datum]) -> list[Datum]:
    if not shared_objects(constants):
        return []
    owners: dict[int, int] = {}
    found: set[int] = set()
    for index, constant in enumerate(constants):
        pending = [constant]
        while pending:
            datum = pending.pop()
            if id(datum) in owners:
                if owners[id(datum)] != index:
                    found |= {owners[id(datum)], index}
            elif has_identity(datum):
                owners[id(datum)] = index
                pending += parts(datum)
    return [constants[index] for index in sorted(found)]
