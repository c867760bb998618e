"""Print the core tree as tidy Scheme that means the same."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from schemeopt.base.datum import EOF, NULL, UNSPECIFIED, Datum, Pair, RecordType, Symbol, Vector
from schemeopt.base.notation import write_datum, write_symbol
from schemeopt.core.forms import called_primitive, let_clause, subexpressions
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Expr,
    If,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Set,
    Variable,
)
from schemeopt.core.printer.layout import Form, Text, lay_out
from schemeopt.core.printer.naming import choose_names, name_shared_constants
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.types import BOOLEAN

_IMPORTS = "(import (schemeopt syntax) (schemeopt primitives))"


def show(program: Expr) -> str:
    """A whole program: imports, then definitions and commands."""
    program = name_shared_constants(program)
    items = _top_level(program)
    defined = [item.variable for item in items if item.variable]
    printer = _Printer(program, defined, literal=False)
    text = _IMPORTS + "\n"
    # A blank line follows the imports, and surrounds each form of several lines.
    stands_apart = True
    for item in items:
        form = lay_out(printer.top_level(item))
        text += ("\n" if stands_apart or "\n" in form else "") + form + "\n"
        stands_apart = "\n" in form
    return text


def show_expression(expr: Expr) -> str:
    """One expression, in the manner of Chez Scheme's `expand/optimize`."""
    expr = name_shared_constants(expr)
    return lay_out(_Printer(expr, [], literal=True).expression(expr)) + "\n"


class _Item(NamedTuple):
    """A definition, or with no variable a command."""

    variable: Variable | None
    value: Expr


def _top_level(expr: Expr) -> list[_Item]:
    """Flatten the outermost sequences and bindings into definitions and commands."""
    items = []
    while True:
        if type(expr) is Seq:
            items += [_Item(None, command) for command in _sequence(expr.first)]
            expr = expr.second
        elif type(expr) is Letrec:
            items += [_Item(variable, value) for variable, value in expr.bindings]
            expr = expr.body
        elif type(expr) is Call and (clause := let_clause(expr)) and _defines(clause):
            items += [_Item(*pair) for pair in zip(clause.params, expr.operands, strict=True)]
            expr = clause.body
        else:
            return items if _is_constant(expr, UNSPECIFIED) else [*items, _Item(None, expr)]


def _defines(let: Clause) -> bool:
    """May this `let` be printed as definitions?

    Not if it binds a local variable. Re-entering its initializer makes a new location, whereas
    re-entering a definition assigns to the old one.
    """
    return all([variable.top_level for variable in let.params])


def _sequence(expr: Expr) -> list[Expr]:
    """The steps of nested `Seq`s, in order."""
    steps: list[Expr] = []
    pending = [expr]
    while pending:
        expr = pending.pop()
        if type(expr) is Seq:
            pending += [expr.second, expr.first]
        else:
            steps.append(expr)
    return steps


def _is_constant(expr: Expr, value: Datum) -> bool:
    return type(expr) is Const and expr.value is value


def _is_reference(expr: Expr, variable: Variable) -> bool:
    return type(expr) is Ref and expr.variable is variable


def _is_predicate(expr: Expr) -> bool:
    name = called_primitive(expr)
    return name is not None and PRIMITIVES[name].result == BOOLEAN


def _constant(value: Datum) -> Text:
    if value is UNSPECIFIED:
        return "(void)"
    if value is EOF:
        return "(eof-object)"
    if isinstance(value, RecordType):
        fields = Form([write_symbol(name) for name in value.fields])
        mutable = Form([str(index) for index in sorted(value.mutable)])
        return Form(["%record-type", write_symbol(value.name), fields, mutable])
    needs_quote = value is NULL or isinstance(value, Symbol | Pair | Vector)
    return ("'" if needs_quote else "") + write_datum(value)


def _joined(keyword: str, first: Text, rest: Text) -> Form:
    """(and a (and b c)) is (and a b c)."""
    if isinstance(rest, Form) and rest.items[0] == keyword:
        return Form([keyword, first, *rest.items[1:]])
    return Form([keyword, first, rest])


class _Printer:
    def __init__(self, program: Expr, defined: Sequence[Variable], literal: bool) -> None:
        self._names = choose_names(program, defined)
        # If set, use only the forms that Chez Scheme would expand back into exactly this tree.
        self._literal = literal
        self._mentions = Counter(
            [node.variable for node in subexpressions(program) if isinstance(node, Ref | Set)]
        )

    def top_level(self, item: _Item) -> Text:
        """A definition, or only its value if that is no lambda and nothing mentions the name."""
        variable, value = item
        if variable is None or (not self._mentions[variable] and type(value) is not Lambda):
            return self.expression(value)
        name = self._names[variable]
        if type(value) is Lambda and len(value.clauses) == 1:
            clause = value.clauses[0]
            header = self._formals(clause, name)
            return Form(["define", header, *self._body(clause.body)], header=2)
        return Form(["define", name, self.expression(value)], header=2)

    def expression(self, expr: Expr) -> Text:
        """The S-expression for `expr`. A call that binds variables is printed as a `let`."""
        match expr:
            case Const(value):
                return _constant(value)
            case Ref(variable):
                return self._names[variable]
            case PrimRef(primitive):
                return primitive.name
            case Set(variable, new_value):
                return Form(["set!", self._names[variable], self.expression(new_value)], header=2)
            case If():
                return self._conditional(expr)
            case Seq():
                return Form(["begin", *self._body(expr)], header=1)
            case Lambda():
                return self._lambda(expr)
            case Letrec():
                return self._letrec(expr)
            case Call(operator, operands):
                if loop := self._named_let(operator, operands):
                    return loop
                if clause := let_clause(expr):
                    return self._let(clause, operands)
                return Form([self.expression(part) for part in (operator, *operands)])

    def _body(self, expr: Expr) -> list[Text]:
        return [self.expression(step) for step in _sequence(expr)]

    def _formals(self, clause: Clause, *head: str) -> Text:
        """The parameter list, after `head`: the name in (define (name x . rest) ...)."""
        names = [*head, *[self._names[param] for param in clause.params]]
        if clause.rest is None:
            return Form(names)
        rest = self._names[clause.rest]
        return Form([*names, ".", rest]) if names else rest

    def _lambda(self, procedure: Lambda) -> Text:
        clauses = [[self._formals(each), *self._body(each.body)] for each in procedure.clauses]
        if len(clauses) == 1:
            return Form(["lambda", *clauses[0]], header=2)
        return Form(["case-lambda", *[Form(clause, header=1) for clause in clauses]], header=1)

    def _conditional(self, expr: If) -> Text:
        """An `if`, or the derived form that says the same more briefly."""
        test, then, otherwise = expr.test, expr.then, expr.otherwise
        if _is_constant(otherwise, False):
            return _joined("and", self.expression(test), self.expression(then))
        if _is_constant(otherwise, UNSPECIFIED):
            return Form(["when", self.expression(test), *self._body(then)], header=2)
        if not self._literal:
            if _is_constant(then, UNSPECIFIED):
                return Form(["unless", self.expression(test), *self._body(otherwise)], header=2)
            if _is_constant(then, False) and _is_constant(otherwise, True):
                return Form(["not", self.expression(test)])
            # `or` returns the value of the test, so that must be #t whenever it is true.
            if _is_constant(then, True) and _is_predicate(test):
                return _joined("or", self.expression(test), self.expression(otherwise))
        if type(otherwise) is If:
            return self._cond(expr)
        return Form(["if", *[self.expression(part) for part in (test, then, otherwise)]])

    def _cond(self, chain: Expr) -> Text:
        clauses = []
        while type(chain) is If:
            clauses.append(Form([self.expression(chain.test), *self._body(chain.then)], header=1))
            chain = chain.otherwise
        if not _is_constant(chain, UNSPECIFIED):
            clauses.append(Form(["else", *self._body(chain)], header=1))
        return Form(["cond", *clauses], header=1)

    def _bindings(self, variables: Sequence[Variable], values: Sequence[Expr]) -> list[Text]:
        return [
            Form([self._names[variable], self.expression(value)])
            for variable, value in zip(variables, values, strict=True)
        ]

    def _or_alternative(self, clause: Clause) -> Expr | None:
        """If the clause is that of (let ((t a)) (if t t b)), which is (or a b), its `b`."""
        body = clause.body
        if len(clause.params) != 1 or type(body) is not If:
            return None
        [variable] = clause.params
        is_or = _is_reference(body.test, variable) and _is_reference(body.then, variable)
        return body.otherwise if is_or and self._mentions[variable] == 2 else None

    def _let(self, clause: Clause, operands: Sequence[Expr]) -> Text:
        """A `let`, an `or`, or one `let*` for nested `let`s of one variable each."""
        if alternative := self._or_alternative(clause):
            return _joined("or", self.expression(operands[0]), self.expression(alternative))
        bindings = self._bindings(clause.params, operands)
        keyword, body = "let", clause.body
        while len(operands) == 1 and type(body) is Call and (inner := let_clause(body)):
            if len(inner.params) != 1 or self._or_alternative(inner):
                break
            bindings += self._bindings(inner.params, body.operands)
            keyword, body = "let*", inner.body
        return Form([keyword, Form(bindings), *self._body(body)], header=2)

    def _letrec(self, letrec: Letrec) -> Text:
        variables = [variable for variable, _ in letrec.bindings]
        bindings = self._bindings(variables, [value for _, value in letrec.bindings])
        keyword = "letrec*" if letrec.ordered else "letrec"
        return Form([keyword, Form(bindings), *self._body(letrec.body)], header=2)

    def _named_let(self, operator: Expr, operands: Sequence[Expr]) -> Text | None:
        """((letrec ((loop (lambda (x) ...))) loop) a) is (let loop ((x a)) ...)."""
        match operator:
            case Letrec([(loop, Lambda([Clause(params, None, body)]))], Ref(result)):
                if result is loop and len(params) == len(operands):
                    bindings = Form(self._bindings(params, operands))
                    items = ["let", self._names[loop], bindings, *self._body(body)]
                    return Form(items, header=3, tall=True)
        return None
