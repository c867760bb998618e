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
    free_variables,
    make_let,
    map_children,
    scopes,
    subexpressions,
)
from schemeopt.core.ir import Const, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable

# The names that the printer itself writes, and those that have a meaning inside its forms.
_KEYWORDS = frozenset(
    {"quote", "lambda", "case-lambda", "define", "set!", "begin", "import", "eof-object", "void"}
    | {"if", "cond", "else", "=>", "and", "or", "not", "when", "unless"}
    | {"let", "let*", "letrec", "letrec*", "_", "...", "%record-type"}
)


def choose_names(program: Expr, top_level: Sequence[Variable]) -> dict[Variable, str]:
    """The printed name of each variable: its own, or if that clashes, one with an unused suffix.

    `top_level` lists the variables that will be printed as definitions, in one scope.
    """
    clashes = _Clashes(program, top_level)
    clashes.visit_scope(free_variables(program), [program])
    taken = {variable.name for variable in clashes.variables}
    suffixes: Counter[str] = Counter()
    names = {}
    for variable in clashes.variables:
        name = variable.name
        while variable in clashes.to_rename and name in taken:
            suffixes[variable.name] += 1
            name = f"{variable.name}.{suffixes[variable.name]}"
        names[variable] = write_symbol(name)
    return names


class _Clashes:
    """Finds the variables that cannot keep their names.

    A variable is renamed if it has the name of a keyword or of a primitive that the program uses,
    if the same form binds its name twice, or if it would hide an outer variable from a mention.
    """

    def __init__(self, program: Expr, top_level: Sequence[Variable]) -> None:
        self.variables: list[Variable] = []
        self.to_rename = _duplicates(top_level)
        self._reserved = _KEYWORDS | {
            node.primitive.name for node in subexpressions(program) if type(node) is PrimRef
        }
        # For each name, the variables in scope that still have it, innermost last.
        self._holders: defaultdict[str, list[Variable]] = defaultdict(list)

    def visit(self, expr: Expr) -> None:
        if type(expr) is Lambda or type(expr) is Letrec:
            for variables, scope in scopes(expr):
                self.visit_scope(variables, scope)
            return
        if (type(expr) is Ref or type(expr) is Set) and expr.variable not in self.to_rename:
            holders = self._holders[expr.variable.name]
            while holders and holders[-1] is not expr.variable:
                self.to_rename.add(holders.pop())
        for child in children(expr):
            self.visit(child)

    def visit_scope(self, variables: Sequence[Variable], scope: Sequence[Expr]) -> None:
        self.variables += variables
        self.to_rename.update(_duplicates(variables))
        self.to_rename.update([each for each in variables if each.name in self._reserved])
        for variable in variables:
            if variable not in self.to_rename:
                self._holders[variable.name].append(variable)
        for expr in scope:
            self.visit(expr)
        for variable in variables:
            if variable not in self.to_rename:
                self._holders[variable.name].pop()


def _duplicates(variables: Sequence[Variable]) -> set[Variable]:
    """The variables that have the name of an earlier one."""
    first = {variable.name: variable for variable in reversed(variables)}
    return {variable for variable in variables if first[variable.name] is not variable}


def name_shared_constants(program: Expr) -> Expr:
    """Bind each constant that occurs twice, since two literals would be read as two objects.

    (f '(1) '(1)), with one list in both places  =>  (let ((constant '(1))) (f constant constant))
    """
    occurrences = [
        node.value
        for node in subexpressions(program)
        if type(node) is Const and has_identity(node.value)
    ]
    counts = Counter([id(datum) for datum in occurrences])
    constants = list({id(datum): datum for datum in occurrences}.values())
    bindings: dict[Variable, Expr] = {}
    replacements: dict[int, Expr] = {}

    # A datum label such as #0= is valid only within one literal. So the constants that share parts
    # become the elements of one literal vector.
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
    """The constants that share some object with another one, in their original order."""
    if not shared_objects(constants):
        return []
    # By the id of each object: the index of the first constant that contains it.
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
