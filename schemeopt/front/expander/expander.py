"""Expand expressions and bodies into the core tree.

The expander applies macros, resolves names and builds calls. It knows the four kinds of special
form, but no particular one: those are in forms/, and reach it as the bindings of their names.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar, final

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Site
from schemeopt.core.forms import VOID, call_primitive, make_let
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Definition,
    Expr,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Variable,
)
from schemeopt.front.expander.body import Body, Deferred
from schemeopt.front.expander.budget import Budgets
from schemeopt.front.expander.environment import (
    Binding,
    BuiltInKeyword,
    Environment,
    Keyword,
    Scope,
)
from schemeopt.front.expander.faults import Malformed, expect_identifier, fault
from schemeopt.front.expander.formals import Formals
from schemeopt.front.expander.macros import Macro, MacroUse, ProceduralTransformer, Transformer
from schemeopt.front.expander.recovery import Advice, FaultLog, Unbound, spellings
from schemeopt.front.reader.syntax import Form, Identifier, Reference, Syntax, show, to_datum
from schemeopt.primitives.row import Primitive

Handler = TypeVar("Handler")


class SpecialForm(BuiltInKeyword, Generic[Handler]):
    """A keyword that Python expands. If `handler` raises Malformed, the message shows `usage`."""

    def __init__(self, name: str, usage: str, handler: Handler) -> None:
        super().__init__(name)
        self.usage = usage
        self.handler = handler


@final
class ExpressionForm(SpecialForm[Callable[["Expander", Form], Expr]]):
    """Like `if`: it gives an expression."""


@final
class DefinitionForm(SpecialForm[Callable[["Expander", Body, Form], None]]):
    """Like `define`: it adds to the body in which it stands."""


@final
class SplicingForm(SpecialForm[Callable[["Expander", Form], list[Syntax]]]):
    """Like `begin`: it gives the forms, definitions or expressions, that stand in its place."""


@final
class TransformerForm(SpecialForm[Callable[[Form, Scope], Transformer]]):
    """Like `syntax-rules`: it gives the transformer of a macro that is defined in the scope."""


class Stage(Protocol):
    """What runs the procedural macros of a build."""

    def transformer(self, expander: Expander, code: Syntax, scope: Scope) -> ProceduralTransformer:
        """The transformer that is written in `scope` as the expression `code`."""

    def rules_as_procedure(self, expander: Expander, form: Form) -> Expr:
        """The procedure that a `syntax-rules` form stands for."""

    def token(self, name: Identifier, scope: Scope) -> int:
        """The number by which expanded code refers to an identifier in a template."""


class Loader(Protocol):
    """What expansion needs to know about files and other libraries."""

    build: Build
    faults: FaultLog

    @property
    def stage(self) -> Stage: ...

    def exists(self, syntax: Syntax) -> bool:
        """Can the library that `syntax` names be found?"""

    def include(self, form: Form, fold_case: bool) -> list[Syntax]:
        """The contents of the files that (include "file" ...) names."""

    def environments(self) -> list[Environment]:
        """Those of the libraries that have been loaded."""

    def advise(self, name: str, home: Environment) -> Advice:
        """What to say about a name that is unbound in `home`."""


# Stands for the keyword of a form whose first name is unbound.
_UNKNOWN = Keyword("")


def _undotted(form: Form) -> Form:
    if form.tail is not None:
        raise Malformed(form)
    return form


def _misuse(keyword: Keyword, form: Form, malformed: Malformed) -> CompileError:
    assert isinstance(keyword, SpecialForm)
    error = fault(form, f"malformed `{keyword.name}`", f"expected {keyword.usage}")
    return CompileError(malformed.part.position, error.cause, error.notes)


def make_sequence(exprs: Sequence[Expr]) -> Expr:
    result = exprs[-1] if exprs else VOID
    for expr in reversed(exprs[:-1]):
        result = Seq(expr, result)
    return result


class Expander:
    """Expands the code of one program or library."""

    def __init__(self, environment: Environment, loader: Loader) -> None:
        self.environment = environment
        self.loader = loader
        # The name of the procedure whose text is being expanded, for sites; "" at the top level.
        self.procedure = ""
        # The `name` given to `expression`, for the special form that it has just entered.
        self.defined_name = ""
        # While a transformer or its helper is expanded, the scope in which that stands.
        self.transformer_scope: Scope | None = None
        # The bodies that are being scanned or expanded, outermost first.
        self.open_bodies: list[Body] = []
        self._budgets = Budgets()
        # The references to datum labels that are being expanded, to detect circular code.
        self._open_labels: set[Reference] = set()

    # Expressions

    def expression(self, syntax: Syntax, name: str = "") -> Expr:
        """Expand one expression. If it is written as a lambda, that is called `name`.

        A faulty expression is logged, and gives a stand-in.
        """
        keyword = None
        try:
            syntax, keyword = self._expand_head(syntax)
            if type(syntax) is Identifier:
                return self.reference(syntax)
            if type(syntax) is Reference:
                return self._labelled(syntax)
            if type(syntax) is not Form:
                return Const(to_datum(syntax))
            if keyword is None:
                return self._call(syntax)
            return self._special_form(keyword, syntax, name)
        except CompileError as error:
            self._log(error, syntax, keyword)
            return VOID

    def _special_form(self, keyword: Keyword, form: Form, name: str) -> Expr:
        try:
            if type(keyword) is ExpressionForm:
                self.defined_name = name
                return keyword.handler(self, _undotted(form))
            if type(keyword) is SplicingForm:
                return self.sequence(keyword.handler(self, _undotted(form)))
            if type(keyword) is TransformerForm and self.transformer_scope:
                return self.loader.stage.rules_as_procedure(self, _undotted(form))
        except Malformed as malformed:
            raise _misuse(keyword, form, malformed) from None
        if keyword is _UNKNOWN:
            return self._unknown_form(form)
        if type(keyword) is DefinitionForm:
            note = "definitions belong at the top level or directly in a body"
            raise fault(form, f"`{keyword.name}` stands where an expression is needed", note)
        raise fault(form, f"`{keyword.name}` has no meaning here")

    def _unknown_form(self, form: Form) -> Expr:
        """Log that the form's first name is unbound, and check its operands if they are code."""
        head, *operands = form.items
        assert type(head) is Identifier
        faults = self.loader.faults
        if faults.is_excused(head.name):
            return VOID
        error = self._unbound(head)
        faults.add(error)
        if error.may_be_syntax(form):
            faults.excuse(form, error.advice.meant or head.name, error)
            return VOID
        return self.sequence(operands)

    def _log(self, error: CompileError, syntax: Syntax, keyword: Keyword | None) -> None:
        self.loader.faults.add(error)
        if type(syntax) is Form and keyword is not None:
            self.loader.faults.excuse(syntax, keyword.name, error)

    def expressions(self, forms: Sequence[Syntax]) -> list[Expr]:
        return [self.expression(form) for form in forms]

    def sequence(self, forms: Sequence[Syntax]) -> Expr:
        return make_sequence(self.expressions(forms))

    def _expand_head(self, syntax: Syntax, scanning: bool = False) -> tuple[Syntax, Keyword | None]:
        """Apply macros until `syntax` is not a use of one.

        Gives the result, and the built-in keyword that it starts with, if there is one. While
        `scanning` a body, a later definition may yet hide an implicit name. So an implicit macro
        waits, unless it makes definitions itself, as its name shows.
        """
        while type(syntax) is Form and syntax.items:
            head, binding = syntax.items[0], None
            if type(head) is Identifier:
                binding = self.environment.lookup(head.key)
                if binding is None and (not scanning or head.name.startswith("def")):
                    binding = self._implicit(head) or _UNKNOWN
            if type(binding) is not Macro:
                self._budgets.charge_form(syntax)
                return syntax, binding if isinstance(binding, Keyword) else None
            syntax = binding.transformer.transform(syntax, self._use(binding, syntax))
        return syntax, None

    def _use(self, macro: Macro, form: Form) -> MacroUse:
        return MacroUse(macro, form, self.environment, self._budgets.charge_step(form, macro.name))

    def _call(self, form: Form) -> Expr:
        if not form.items:
            raise fault(form, "`()` is not an expression", "the empty list is written '()")
        if form.tail is not None:
            raise fault(form, "a call cannot have a dot")
        operator, *operands = self.expressions(form.items)
        return Call(operator, tuple(operands), self.site(form))

    def reference(self, name: Identifier) -> Expr:
        binding = self.resolve(name)
        if type(binding) is Variable and not self.procedure:
            # Top-level code that runs before a definition still sees the import that it hides.
            # Otherwise (define old-assoc assoc) (define (assoc ...) ...) could only fail.
            binding = self.environment.hidden_imports.get(binding, binding)
        if type(binding) is Variable:
            return Ref(binding, self.site(name))
        if type(binding) is Primitive:
            return PrimRef(binding)
        assert isinstance(binding, Keyword)
        if rewritten := self.rewrite_as_variable(binding, name, name, ("plain", "variable")):
            return self.expression(rewritten)
        raise fault(name, f"`{name.name}` is {binding.description}")

    def rewrite_as_variable(
        self, macro: Keyword, name: Identifier, syntax: Syntax, kinds: Sequence[str]
    ) -> Syntax | None:
        """Apply an identifier macro of one of these `kinds` to a reference or an assignment."""
        if type(macro) is not Macro or not isinstance(macro.transformer, ProceduralTransformer):
            return None
        use = self._use(macro, Form([name], None, syntax.position))
        if macro.transformer.kind(use) not in kinds:
            return None
        return macro.transformer.transform_any(syntax, name, use)

    def _labelled(self, reference: Reference) -> Expr:
        if reference in self._open_labels:
            raise fault(reference, "only a quoted constant may be circular")
        assert reference.target is not None
        self._open_labels.add(reference)
        result = self.expression(reference.target)
        self._open_labels.remove(reference)
        return result

    def resolve(self, name: Identifier) -> Binding:
        binding = self.environment.lookup(name.key) or self._implicit(name)
        if binding is None:
            raise self._unbound(name)
        return binding

    def _implicit(self, name: Identifier) -> Binding | None:
        if self.loader.faults.is_excused(name.name):
            return None
        return self.environment.lookup_implicit(name.key)

    def _unbound(self, name: Identifier) -> Unbound:
        home, _ = self.environment.origin(name.key)
        advice = self.loader.advise(name.name, home)
        error = fault(name, f"`{name.name}` is not defined", *advice.notes)
        return Unbound(error, name.name, home, advice)

    # Scopes and bodies

    def bind(self, names: Sequence[Identifier]) -> list[Variable]:
        """Bind each name to a new variable, in the innermost scope."""
        variables = [Variable(name.name) for name in names]
        for name, variable in zip(names, variables, strict=True):
            self.environment.bind(name.key, variable)
        return variables

    def top_level(self, forms: Sequence[Syntax]) -> tuple[list[Definition], list[Expr]]:
        """The definitions of a program or library, and the expressions after the last of them."""
        return self._expand_body(forms, Body(self.environment, top_level=True))

    def _expand_body(
        self, forms: Sequence[Syntax], body: Body
    ) -> tuple[list[Definition], list[Expr]]:
        self.open_bodies.append(body)
        try:
            self._scan(forms, body)
            return body.expand()
        finally:
            self.open_bodies.pop()

    def body(self, forms: Sequence[Syntax], owner: Form) -> Expr:
        """Expand the body of the form `owner`, in a scope of its own."""
        with self.environment.scope():
            bindings, results = self._expand_body(forms, Body(self.environment, top_level=False))
        if not results:
            raise fault(owner, "a body must end with an expression")
        result = make_sequence(results)
        return Letrec(tuple(bindings), result, ordered=True) if bindings else result

    def _scan(self, forms: Sequence[Syntax], body: Body) -> None:
        """Add `forms` to `body`, expanding each only far enough to tell if it is a definition."""
        pending = list(reversed(forms))
        while pending:
            written = form = pending.pop()
            keyword = None
            try:
                form, keyword = self._expand_head(written, scanning=True)
                pending += reversed(self._scan_form(form, keyword, body))
            except CompileError as error:
                self._log(error, form, keyword)
                if type(keyword) is not DefinitionForm and self._may_define(written):
                    # A macro failed, and it might have defined any of its operands.
                    self.loader.faults.excuse_names(spellings([written]), error)
                body.add_expression(lambda: VOID)

    def _may_define(self, form: Syntax) -> bool:
        """Any macro may make definitions, but a shipped one shows by its name whether it does."""
        head = form.items[0] if type(form) is Form and form.items else None
        macro = self.environment.lookup(head.key) if type(head) is Identifier else None
        return type(macro) is not Macro or not macro.is_shipped or "define" in macro.name

    def _scan_form(self, form: Syntax, keyword: Keyword | None, body: Body) -> list[Syntax]:
        """Add `form` to `body`, or give the forms that stand in its place."""
        try:
            if type(form) is Form and type(keyword) is SplicingForm:
                return keyword.handler(self, _undotted(form))
            if type(form) is Form and type(keyword) is DefinitionForm:
                keyword.handler(self, body, _undotted(form))
            else:
                body.add_expression(self.defer(form))
        except Malformed as malformed:
            assert type(form) is Form and keyword is not None
            raise _misuse(keyword, form, malformed) from None
        return []

    def defer(self, syntax: Syntax, name: str = "") -> Deferred:
        return lambda: self.expression(syntax, name)

    def clause(self, formals: Formals, forms: Sequence[Syntax], owner: Form) -> Clause:
        with self.environment.scope():
            return formals.clause(self.bind(formals.names()), self.body(forms, owner))

    def make_procedure(
        self, name: str, clauses: Sequence[tuple[Formals, Sequence[Syntax]]], owner: Form
    ) -> Lambda:
        """A lambda that the user wrote as a procedure, so that backtraces name it."""
        if owner.position.library:
            # An internal library defines the primitive `map` as `$map`.
            name = name.removeprefix("$")
        outer, self.procedure = self.procedure, name or "lambda"
        try:
            expanded = [self.clause(formals, forms, owner) for formals, forms in clauses]
        finally:
            self.procedure = outer
        return Lambda(tuple(expanded), name, owner.position)

    def keyword(self, name: Identifier, syntax: Syntax, scope: Scope) -> Keyword:
        """The meaning that (define-syntax name syntax), in `scope`, gives to `name`.

        That is a new macro, unless `syntax` is itself a keyword, which then gets a second name.
        """
        syntax, keyword = self._expand_head(syntax)
        if type(syntax) is Form and type(keyword) is TransformerForm:
            try:
                return Macro(name, scope, syntax, keyword.handler(_undotted(syntax), scope))
            except Malformed as malformed:
                raise _misuse(keyword, syntax, malformed) from None
        if type(syntax) is Form and keyword is _UNKNOWN:
            raise self._unbound(expect_identifier(syntax.items[0]))
        if type(syntax) is Identifier and isinstance(same := self.resolve(syntax), Keyword):
            return same
        if not isinstance(syntax, Form | Identifier):
            raise fault(syntax, f"expected `syntax-rules` or a procedure, not {show(syntax)}")
        return Macro(name, scope, syntax, self.loader.stage.transformer(self, syntax, scope))

    def check_transformer(self, keyword: Keyword) -> None:
        """Log the faults in a procedural macro's transformer, even if nothing uses the macro."""
        if type(keyword) is Macro and isinstance(keyword.transformer, ProceduralTransformer):
            try:
                keyword.transformer.prepare(keyword.name)
            except CompileError as error:
                self.loader.faults.add(error)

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
        """A lambda that only implements a form such as `do`, and that backtraces leave out."""
        return Lambda((clause,), name, origin.position, inner=True)

    def thunk(self, body: Expr, origin: Syntax) -> Lambda:
        return self.inner_lambda(Clause((), None, body), origin)
