"""Running transformers while a program is expanded.

A transformer is expanded like any expression, and run by the interpreter. So are the definitions
that it needs: the whole of each library that it uses, and of the code being expanded just those
that it can reach. These run once more in the program itself, with values of their own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import schemeopt
from schemeopt.base.options import Build
from schemeopt.base.source import CompileError
from schemeopt.core.forms import free_variables, subexpressions
from schemeopt.core.ir import Definition, Expr, PrimRef, Variable
from schemeopt.front.expander.environment import Scope
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import Fatal, fault
from schemeopt.front.expander.macros import MacroUse, ProceduralTransformer
from schemeopt.front.expander.procedural.exchange import Exchange
from schemeopt.front.expander.procedural.forms import rules_as_procedure
from schemeopt.front.reader.syntax import Form, Identifier, Syntax
from schemeopt.interpreter.machine import MACRO_SECONDS, Machine

_MAX_HEAP = 1 << 30

# A build whose transformers use these depends on more than its source files.
_READS_SURROUNDINGS = ("file", "environment", "current-second", "current-jiffy", "directory")


class Stage:
    """The procedural macros of one build. `libraries` gives the code of those expanded so far."""

    def __init__(
        self, build: Build, libraries: Callable[[], Sequence[Sequence[Definition]]]
    ) -> None:
        self._build = build
        self._libraries = libraries
        # The REPL supplies its own, so that transformers see the values of its variables.
        self.machine: Machine | None = None
        self.table: list[Syntax] = []
        self.templates: list[tuple[Identifier, Scope]] = []

    def token(self, name: Identifier, scope: Scope) -> int:
        self.templates.append((name, scope))
        return len(self.templates) - 1

    def transformer(self, expander: Expander, code: Syntax, scope: Scope) -> ProceduralTransformer:
        return _Transformer(self, expander, code, scope)

    def rules_as_procedure(self, expander: Expander, form: Form) -> Expr:
        return rules_as_procedure(expander, form)

    def define(self, variable: Variable, value: Expr, expander: Expander, code: Syntax) -> Machine:
        """Give `variable` the value of the transformer that is written as `code`."""
        self.machine = self.machine or Machine(heap_limit=_MAX_HEAP)
        definitions = [*self._needed_by(value, expander, code), (variable, value)]
        nodes = [node for _, expr in definitions for node in subexpressions(expr)]
        names = {node.primitive.name for node in nodes if type(node) is PrimRef}
        if any(word in name for name in names for word in _READS_SURROUNDINGS):
            self._build.is_repeatable = False
        self.machine.define_for_macros(definitions)
        return self.machine

    def _needed_by(self, value: Expr, expander: Expander, code: Syntax) -> list[Definition]:
        """The definitions that `value` can reach and that have not run yet, in running order."""
        assert self.machine is not None
        libraries = self._libraries()
        homes = {name: home for home, part in enumerate(libraries) for name, _ in part}
        bodies = expander.open_bodies
        imported: set[int] = set()
        own: dict[Variable, Expr] = {}
        pending = [value]
        while pending:
            for variable in free_variables(pending.pop()):
                if self.machine.has(variable) or variable in own or homes.get(variable) in imported:
                    continue
                if variable in homes:
                    imported.add(homes[variable])
                    pending += [expr for _, expr in libraries[homes[variable]]]
                    continue
                body = next((body for body in bodies if variable in body.values()), None)
                if body is None:
                    cause = f"a transformer cannot use `{variable.name}`"
                    raise fault(code, cause, "it has no value until the program runs")
                own[variable] = _expand_early(expander, body.scope, body.values()[variable])
                pending.append(own[variable])
        in_order = [variable for body in bodies for variable in body.values() if variable in own]
        shared = [definition for home in sorted(imported) for definition in libraries[home]]
        return shared + [(variable, own[variable]) for variable in in_order]


def _expand_early(expander: Expander, scope: Scope, expand: Callable[[], Expr]) -> Expr:
    """Expand code that stands in `scope`, wherever the expander is. A fault in it is raised."""
    faults = expander.loader.faults
    faults.latest = None
    outer = expander.procedure, expander.transformer_scope
    expander.procedure, expander.transformer_scope = "", scope
    try:
        with expander.environment.back_in(scope.depth):
            expr = expand()
    finally:
        expander.procedure, expander.transformer_scope = outer
    if faults.latest:
        raise faults.latest
    return expr


class _Transformer(ProceduralTransformer):
    def __init__(self, stage: Stage, expander: Expander, code: Syntax, scope: Scope) -> None:
        self._stage = stage
        self._expander = expander
        self._code = code
        self._scope = scope
        self._variable = Variable("transformer")
        self._value: Expr | None = None
        self._kind: str | None = None
        self._machine: Machine | None = None
        # What to raise at any use: the transformer is faulty, or is itself being made.
        self._fault: CompileError | None = None

    def prepare(self, name: str) -> Expr:
        with self._making(name):
            if self._value is None:
                expand = self._expander.defer(self._code, name)
                self._value = _expand_early(self._expander, self._scope, expand)
        return self._value

    @contextmanager
    def _making(self, name: str) -> Iterator[None]:
        if self._fault:
            raise self._fault
        self._fault = fault(self._code, f"the macro `{name}` is used by its own transformer")
        try:
            yield
        except CompileError as error:
            self._fault = error
            raise
        self._fault = None

    def kind(self, use: MacroUse) -> str:
        if self._kind is None:
            value = self.prepare(use.macro.name)
            with self._making(use.macro.name), _reporting(use, None):
                machine = self._stage.define(self._variable, value, self._expander, self._code)
                self._machine = machine
                self._kind = machine.transformer_kind(self._variable)
                if self._kind is None:
                    note = "expected `syntax-rules`, or an expression that gives a procedure"
                    raise fault(self._code, f"`{use.macro.name}` has no transformer", note)
        return self._kind

    def transform_any(self, syntax: Syntax, keyword: Identifier, use: MacroUse) -> Syntax:
        as_symbols = self.kind(use) in ("renaming", "unhygienic")
        stage = self._stage
        assert self._machine is not None
        exchange = Exchange(stage.table, stage.templates, use, keyword)
        given = exchange.encode(syntax, as_symbols)
        with _reporting(use, exchange):
            result: Any = self._machine.transform(self._variable, given, exchange.hooks())
        return exchange.decode(result, use.position)


@contextmanager
def _reporting(use: MacroUse, exchange: Exchange | None) -> Iterator[None]:
    """Turn whatever stops a transformer into a fault at the macro's use."""
    macro = f"the macro `{use.macro.name}`"
    try:
        yield
    except schemeopt.SchemeError as error:
        cause, frames = Machine.describe(error)
        if exchange and exchange.culprit:
            raise CompileError(exchange.culprit.position, cause, [f"reported by {macro}"]) from None
        raise CompileError(use.position, f"{macro} failed: {cause}", frames) from None
    except TimeoutError:
        cause = f"{macro} has run for {MACRO_SECONDS} seconds, and seems never to stop"
        raise Fatal(use.position, cause) from None
    except MemoryError:
        cause = f"{macro} has run out of memory, and seems never to stop"
        raise Fatal(use.position, cause) from None
    except SystemExit:
        raise CompileError(use.position, f"{macro} called `exit`") from None
