"""A top level that takes its forms one at a time, and lets later ones change earlier ones.

A name that is unbound in a procedure gets a variable at once, which a later definition fills. An
imported procedure is called through a stand-in variable, which a later definition fills too:

    (define (f x) (first (g x)))    f calls the variable `g`, and a stand-in for SRFI 1's `first`
    (define (g x) ...)
    (define (first x) ...)          f now calls both of these
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from schemeopt.core.forms import assigned_in
from schemeopt.core.ir import Definition, Expr, PrimRef, Ref, Variable
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.expander.expander import Expander, make_sequence
from schemeopt.front.expander.faults import fault
from schemeopt.front.libraries.library import parse_library_name
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.libraries.reporting import gathering_faults
from schemeopt.front.program import split_declarations
from schemeopt.front.reader.syntax import Form, Identifier, Syntax, head_name
from schemeopt.primitives.row import Primitive


def _value_of(binding: Variable | Primitive) -> Expr:
    return Ref(binding) if isinstance(binding, Variable) else PrimRef(binding)


class _Expander(Expander):
    def __init__(self, top_level: TopLevel) -> None:
        super().__init__(top_level.environment, top_level.libraries)
        self._top_level = top_level

    def reference(self, name: Identifier) -> Expr:
        expr = super().reference(name)
        is_own_import = type(name.key) is str and self.environment.is_imported(name.key)
        if self.procedure and is_own_import and not self.transformer_scope:
            return self._top_level.stand_in(name.name, expr)
        return expr


class TopLevel:
    """If it is not `is_open`, it takes only expressions, as the result of `environment` does."""

    def __init__(self, libraries: Libraries, environment: Environment, is_open: bool) -> None:
        self.libraries = libraries
        self.environment = environment
        self._is_open = is_open
        self._implicit = environment.implicit
        environment.implicit = self._implicit_or_forward
        # Without this, only a procedure may use a name that is not yet defined.
        self._is_lenient = False
        self._expander: Expander = _Expander(self)
        self._stand_ins: dict[str, Variable] = {}
        # What the form that is being expanded needs to have run first.
        self._first: list[Definition] = []

    def expand(
        self, forms: Sequence[Syntax], is_lenient: bool = False
    ) -> tuple[list[Definition], Expr]:
        """The definitions that `forms` make, and their result. A fault leaves all as it was."""
        restore = self._checkpoint()
        try:
            definitions, result = self._expand(forms, _Expander(self), is_lenient)
        except BaseException:
            restore()
            raise
        steps = [step for definition in definitions for step in self._replacing(definition)]
        return self._first + steps, result

    def preview(self, forms: Sequence[Syntax]) -> tuple[list[Definition], Expr]:
        """Like `expand`, for code that will not be run. Any name in it may be unbound."""
        restore = self._checkpoint()
        try:
            return self._expand(forms, Expander(self.environment, self.libraries), is_lenient=True)
        finally:
            restore()

    def _expand(
        self, forms: Sequence[Syntax], expander: Expander, is_lenient: bool
    ) -> tuple[list[Definition], Expr]:
        self._expander, self._is_lenient, self._first = expander, is_lenient, []
        with gathering_faults(self.libraries):
            if self._is_open:
                declarations, code = split_declarations(forms, self.libraries)
                for declaration in declarations:
                    self._declare(declaration)
                definitions, expressions = expander.top_level(code)
            else:
                definitions, expressions = [], expander.expressions(forms)
        return definitions, make_sequence(expressions)

    def _checkpoint(self) -> Callable[[], None]:
        """A function that takes back the bindings and libraries that are added meanwhile."""
        environment, libraries = self.environment, self.libraries
        saved = dict(environment.definitions), dict(environment.imports), dict(self._stand_ins)
        known, loaded = set(libraries.user_libraries), set(libraries.loaded)

        def restore() -> None:
            environment.definitions, environment.imports, self._stand_ins = saved
            # One of them may be faulty. It must not run, and the user may mend its file.
            faulty = set(libraries.user_libraries.values()) - loaded
            libraries.loaded = [library for library in libraries.loaded if library not in faulty]
            libraries.forget(libraries.user_libraries.keys() - known)

        return restore

    def _implicit_or_forward(self, name: str) -> Binding | None:
        binding = self._implicit(name) if self._implicit else None
        if binding is None and self._is_open and (self._is_lenient or self._expander.procedure):
            binding = self.environment.definitions[name] = Variable(name, top_level=True)
        return binding

    def stand_in(self, name: str, value: Expr) -> Expr:
        """What a procedure's code reads for the imported `name`."""
        if not self._is_open or not isinstance(value, Ref | PrimRef):
            return value
        if name not in self._stand_ins:
            if type(value) is Ref and self._is_assigned(value.variable):
                return value
            self._stand_ins[name] = Variable(name, top_level=True)
            self._first.append((self._stand_ins[name], value))
        return Ref(self._stand_ins[name])

    def _is_assigned(self, variable: Variable) -> bool:
        """A stand-in holds a copy, which would not follow a library's own assignments."""
        for library in self.libraries.loaded:
            if any(variable is defined for defined, _ in library.definitions):
                return any(variable in assigned_in(value) for _, value in library.definitions)
        return True

    def _replacing(self, definition: Definition) -> list[Definition]:
        """The steps that put a definition in the place of the import that it may hide."""
        variable, _ = definition
        if self.environment.definitions.get(variable.name) is not variable:
            return [definition]
        steps = [definition]
        imported = self.environment.imports.pop(variable.name, None)
        if isinstance(imported, Variable | Primitive):
            # If the definition fails, the name keeps the imported value.
            steps.insert(0, (variable, _value_of(imported)))
        if variable.name in self._stand_ins:
            steps.append((self._stand_ins[variable.name], Ref(variable)))
        return steps

    def _declare(self, declaration: Form) -> None:
        if head_name(declaration) == "define-library":
            self.libraries.forget([parse_library_name(name) for name in declaration.items[1:2]])
            self.libraries.declare(declaration)
            self.libraries.exports_of(declaration.items[1])
            return
        if len(declaration.items) < 2:
            raise fault(declaration, "expected a library to import")
        fresh = Environment()
        self.libraries.import_all(fresh, [declaration])
        # An import hides what the name meant before, and reaches the procedures that use the name.
        for name, binding in fresh.imports.items():
            self.environment.imports[name] = binding
            earlier = self.environment.definitions.pop(name, None)
            if type(earlier) is Variable and type(name) is str:
                self._stand_ins.setdefault(name, earlier)
            if isinstance(binding, Variable | Primitive) and name in self._stand_ins:
                self._first.append((self._stand_ins[str(name)], _value_of(binding)))
