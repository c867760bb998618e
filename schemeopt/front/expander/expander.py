"""Expand expressions into the core tree. The special forms themselves are in `forms`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from schemeopt.base.source import CompileError, Site
from schemeopt.core.forms import VOID, call_primitive, make_let
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, PrimRef, Ref, Seq, Variable
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.budget import Budgets
from schemeopt.front.expander.environment import Binding, Environment, Keyword, Scope
from schemeopt.front.expander.faults import (
    Malformed,
    expect_distinct,
    expect_identifier,
    fault,
    near_name,
)
from schemeopt.front.expander.syntax_rules import Macro, compile_macro
from schemeopt.front.reader.syntax import Alias, Form, Identifier, Reference, Syntax, show, to_datum
from schemeopt.primitives.row import Primitive

if TYPE_CHECKING:
    from schemeopt.front.libraries.loader import Libraries

Context = TypeVar("Context")
Result = TypeVar("Result")


class Formals(NamedTuple):
    required: list[Identifier]
    rest: Identifier | None

    @staticmethod
    def parse(syntax: Syntax) -> Formals:
        if type(syntax) is not Form:
            return Formals([], expect_identifier(syntax))
        required = [expect_identifier(item) for item in syntax.items]
        formals = Formals(required, syntax.tail and expect_identifier(syntax.tail))
        expect_distinct(formals.names())
        return formals

    def names(self) -> list[Identifier]:
        return self.required if self.rest is None else [*self.required, self.rest]

    def clause(self, variables: Sequence[Variable], body: Expr) -> Clause:
        """`variables` has one for each of the names."""
        count = len(self.required)
        return Clause(tuple(variables[:count]), variables[count] if self.rest else None, body)


def make_sequence(exprs: Sequence[Expr]) -> Expr:
    result = exprs[-1] if exprs else VOID
    for expr in reversed(exprs[:-1]):
        result = Seq(expr, result)
    return result


class Expander:
    """Expands the code of one program or library."""

    def __init__(self, environment: Environment, libraries: Libraries) -> None:
        self.environment = environment
        self.libraries = libraries
        # The procedure whose text is being expanded, as sites name it.
        self.procedure = ""
        # The name that the special form just entered is the value of, or "".
        self.defined_name = ""
        # The imports that top-level definitions hide, until those definitions have run.
        self.hidden_imports: dict[Variable, Variable | Primitive] = {}
        self._budgets = Budgets()
        self._open_labels: set[Reference] = set()

    # Expressions

    def expression(self, syntax: Syntax, name: str = "") -> Expr:
        """If the result is a lambda, it is called `name`."""
        syntax, keyword = self.expand_head(syntax)
        if type(syntax) is Identifier:
            return self._reference(syntax)
        if type(syntax) is Reference:
            return self._labelled(syntax)
        if type(syntax) is not Form:
            return Const(to_datum(syntax))
        if keyword is None:
            return self._call(syntax)
        if keyword.expand is not None:
            self.defined_name = name
            return self.special_form(keyword, keyword.expand, self, syntax)
        if keyword.splice is not None:
            return self.sequence(self.special_form(keyword, keyword.splice, self, syntax))
        if keyword.define is not None:
            note = "definitions belong at the top level or directly in a body"
            raise fault(syntax, f"`{keyword.name}` stands where an expression is needed", note)
        raise fault(syntax, f"`{keyword.name}` has no meaning here")

    def expressions(self, forms: Sequence[Syntax]) -> list[Expr]:
        return [self.expression(form) for form in forms]

    def sequence(self, forms: Sequence[Syntax]) -> Expr:
        return make_sequence(self.expressions(forms))

    def expand_head(self, syntax: Syntax) -> tuple[Syntax, Keyword | None]:
        """Apply macros until `syntax` is no macro's use; and say if it is a special form."""
        while type(syntax) is Form and syntax.items:
            head = syntax.items[0]
            binding = self.environment.lookup(head.key) if type(head) is Identifier else None
            if type(binding) is not Macro:
                self._budgets.charge_form(syntax)
                return syntax, binding if type(binding) is Keyword else None
            budget = self._budgets.charge_step(syntax, binding.name)
            syntax = binding.expand(syntax, self.environment, budget)
        return syntax, None

    def special_form(
        self,
        keyword: Keyword,
        function: Callable[[Context, Form], Result],
        context: Context,
        form: Form,
    ) -> Result:
        try:
            if form.tail is not None:
                raise Malformed(form)
            return function(context, form)
        except Malformed as malformed:
            error = fault(form, f"malformed `{keyword.name}`", f"expected {keyword.usage}")
            raise CompileError(malformed.part.position, error.cause, error.notes) from None

    def _call(self, form: Form) -> Expr:
        if not form.items:
            raise fault(form, "`()` is not an expression", "the empty list is written '()")
        if form.tail is not None:
            raise fault(form, "a call cannot have a dot")
        operator, *operands = self.expressions(form.items)
        return Call(operator, tuple(operands), self.site(form))

    def _reference(self, name: Identifier) -> Expr:
        binding = self.resolve(name)
        if type(binding) is Variable and not self.procedure:
            # (define old-assoc assoc) (define (assoc ...) ...) could otherwise only fail.
            binding = self.hidden_imports.get(binding, binding)
        if type(binding) is Variable:
            return Ref(binding, self.site(name))
        if type(binding) is Primitive:
            return PrimRef(binding)
        raise fault(name, f"`{name.name}` is syntax, and has no value")

    def _labelled(self, reference: Reference) -> Expr:
        if reference in self._open_labels:
            raise fault(reference, "only a quoted constant may be circular")
        assert reference.target is not None
        self._open_labels.add(reference)
        result = self.expression(reference.target)
        self._open_labels.remove(reference)
        return result

    def resolve(self, name: Identifier) -> Binding:
        binding = self.environment.lookup(name.key)
        if binding is not None:
            return binding
        key, home = name.key, self.environment
        while isinstance(key, Alias):
            home, key = key.scope.environment, key.original
        notes = self.libraries.missing_import(key) or near_name(key, home.visible_names())
        raise fault(name, f"`{name.name}` is not defined", *notes)

    # Scopes

    def bind(self, names: Sequence[Identifier]) -> list[Variable]:
        """New variables in the innermost scope."""
        variables = [Variable(name.name) for name in names]
        for name, variable in zip(names, variables, strict=True):
            self.environment.bind(name.key, variable)
        return variables

    def body(self, forms: Sequence[Syntax], owner: Form) -> Expr:
        with self.environment.scope():
            body = Body(self, top_level=False)
            body.scan(forms)
            bindings, results = body.expand()
        if not results:
            raise fault(owner, "a body must end with an expression")
        result = make_sequence(results)
        return Letrec(tuple(bindings), result, ordered=True) if bindings else result

    def clause(self, formals: Formals, forms: Sequence[Syntax], owner: Form) -> Clause:
        with self.environment.scope():
            return formals.clause(self.bind(formals.names()), self.body(forms, owner))

    def make_procedure(
        self, name: str, clauses: Sequence[tuple[Formals, Sequence[Syntax]]], owner: Form
    ) -> Lambda:
        """A lambda that the user wrote as a procedure."""
        if owner.position.library:
            name = name.removeprefix("$")
        outer, self.procedure = self.procedure, name or "lambda"
        expanded = [self.clause(formals, forms, owner) for formals, forms in clauses]
        self.procedure = outer
        return Lambda(tuple(expanded), name, owner.position)

    def transformer(self, name: Identifier, syntax: Syntax, scope: Scope) -> Binding:
        """What `define-syntax` and its kin bind `name` to."""
        syntax, keyword = self.expand_head(syntax)
        if type(syntax) is Form and keyword is not None and keyword.name == "syntax-rules":
            return self.special_form(
                keyword, lambda _, form: compile_macro(name.name, form, scope), self, syntax
            )
        if type(syntax) is Identifier and isinstance(same := self.resolve(syntax), Keyword | Macro):
            return same
        cause = f"expected `syntax-rules`, the only kind of macro in R7RS, not {show(syntax)}"
        raise fault(syntax, cause)

    # Pieces of the core tree, placed at `origin`

    def site(self, origin: Syntax) -> Site:
        return Site(origin.position, self.procedure)

    def primitive_call(self, name: str, operands: Sequence[Expr], origin: Syntax) -> Call:
        return call_primitive(name, operands, self.site(origin))

    def let(
        self, variables: Sequence[Variable], values: Sequence[Expr], body: Expr, origin: Syntax
    ) -> Expr:
        return make_let(variables, values, body, self.site(origin))

    def inner_lambda(self, clause: Clause, origin: Syntax, name: str = "") -> Lambda:
        return Lambda((clause,), name, origin.position, inner=True)

    def thunk(self, body: Expr, origin: Syntax) -> Lambda:
        return self.inner_lambda(Clause((), None, body), origin)
