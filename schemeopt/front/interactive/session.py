"""One interpreter with its libraries and top levels. It also serves `eval` and `load`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import schemeopt
from schemeopt.base.source import CompileError, Position, Source
from schemeopt.core.forms import VOID
from schemeopt.core.ir import Definition, Expr
from schemeopt.front.expander.environment import Environment
from schemeopt.front.interactive.top_level import TopLevel
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.libraries.reporting import gathering_faults
from schemeopt.front.reader.syntax import Form, Identifier, Syntax, list_of
from schemeopt.interpreter.machine import Machine
from schemeopt.interpreter.translate import Unit
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY

_EVALUATED = Path("<eval>")


class Session:
    """`environment` becomes the interaction environment. It gets the implicit libraries too."""

    def __init__(self, libraries: Libraries, environment: Environment, is_program: bool) -> None:
        self.libraries = libraries
        self.machine = libraries.stage.machine = Machine()
        libraries.import_implicitly(environment)
        self.top_level = TopLevel(libraries, environment, is_open=True)
        # Interpreted code names an environment, or a file that it is loading, by an index here.
        self._top_levels = [self.top_level]
        self._environments: dict[str, int] = {}
        self._files: list[tuple[TopLevel, list[Syntax]]] = []
        self.machine.module.serve_evaluation(is_program, self._answer)

    def unit(self, definitions: Sequence[Definition], result: Expr = VOID) -> Unit:
        """The code, after that of the libraries which have not run yet."""
        loaded = [library.definitions for library in self.libraries.loaded]
        new = [step for steps in loaded for step in steps if not self.machine.has(steps[0][0])]
        return self.machine.unit([*new, *definitions], result)

    def _answer(self, request: str, *arguments: Any) -> list[Any] | str:
        """The other end of `ask` in runtime/lib/schemeopt/internal/interpreter/evaluation.scm."""
        try:
            return [getattr(self, f"_{request}")(*arguments)]
        except CompileError as error:
            is_placed = error.position.file != str(_EVALUATED)
            return f"{error.position if is_placed else 'eval'}: {error.cause}"

    def _read(self, text: str) -> list[Syntax]:
        return self.libraries.files.read_source(Source(_EVALUATED, text))

    def _eval(self, environment: int, text: str) -> Unit:
        return self.unit(*self._top_levels[environment].expand(self._read(text), is_lenient=True))

    def _name(self, environment: int, name: schemeopt.Symbol) -> None:
        """Let evaluated code refer to the value that the module has just provided as `name`."""
        row = Primitive(name.name, (), ANY)
        self._top_levels[environment].environment.definitions[name.name] = row

    def _load(self, environment: int, file: str) -> int:
        forms = self.libraries.files.read(Path(file), Position(file, 1, 1))
        self._files.append((self._top_levels[environment], forms))
        return len(self._files) - 1

    def _next(self, file: int, index: int) -> Unit | bool:
        top_level, forms = self._files[file]
        return index < len(forms) and self.unit(*top_level.expand([forms[index]], is_lenient=True))

    def _environment(self, text: str) -> int:
        if text not in self._environments:
            [import_sets] = self._read(text)
            keyword = Identifier("import", "import", import_sets.position)
            form = Form([keyword, *(list_of(import_sets) or [])], None, keyword.position)
            environment = Environment()
            with gathering_faults(self.libraries):
                self.libraries.import_all(environment, [form])
            self._environments[text] = len(self._top_levels)
            self._top_levels.append(TopLevel(self.libraries, environment, is_open=False))
        return self._environments[text]
