"""The passes in order, and the one driver that runs, skips, checks and stops them.

Importing this module imports every pass. So the command line and the embedding import it only
once they know that the cache does not have the result.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.core.cp0.optimize import optimize, optimize_again, optimize_linked
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Expr, PrimRef
from schemeopt.core.letrec import split_letrec
from schemeopt.core.link import link_library
from schemeopt.core.prune import prune
from schemeopt.core.redefine import assign_redefined
from schemeopt.core.specialize.driver import specialize
from schemeopt.core.validate import guard_letrec
from schemeopt.core.warn import warn
from schemeopt.cps.closure.convert import close
from schemeopt.cps.closure.environments import close_functions
from schemeopt.cps.closure_calls import inline_closure_calls
from schemeopt.cps.contify import contify
from schemeopt.cps.convert import convert
from schemeopt.cps.escapes import simplify_escapes
from schemeopt.cps.ir import Program
from schemeopt.cps.large.effort import choose_effort
from schemeopt.cps.large.outline import outline
from schemeopt.cps.large.pack import pack_variables
from schemeopt.cps.large.subdivide import subdivide
from schemeopt.cps.leaves import inline_leaves
from schemeopt.cps.lists import build_lists_forwards
from schemeopt.cps.loop_calls import inline_into_loops
from schemeopt.cps.loops.counted import free_counted_loops
from schemeopt.cps.self_calls import jump_for_self_calls
from schemeopt.cps.unbox.complexes import split_complex_numbers
from schemeopt.cps.unbox.numbers import unbox_numbers
from schemeopt.cps.unbox.results import unbox_results
from schemeopt.cps.unbox.variables import unbox_variables
from schemeopt.emit import units
from schemeopt.front.libraries.internal import InternalLibraries
from schemeopt.front.program import expand_program
from schemeopt.kform import ir as kform
from schemeopt.kform.lift.lambdas import lift_lambdas
from schemeopt.kform.normalize import normalize
from schemeopt.kform.storage import store_raw
from schemeopt.kform.types.annotate import infer_types

IR = TypeVar("IR")
NextIR = TypeVar("NextIR")


class Language(NamedTuple, Generic[IR]):
    """An IR's printer, and the checker that asserts its invariants."""

    show: Callable[[IR], str]
    check: Callable[[IR], None] | None


# A plain build neither prints nor checks, so it does not import the modules that do.
LazyLanguage: TypeAlias = Callable[[], Language[IR]]


class Pass(NamedTuple):
    name: str
    run: Callable[[Any, Build], Any]
    output: LazyLanguage[Any]
    optional: bool


class Pipeline(NamedTuple, Generic[IR]):
    """Passes that turn a source into `IR`. mypy checks that each takes what the last one gave."""

    passes: tuple[Pass, ...] = ()

    def then(
        self, name: str, run: Callable[[IR, Build], NextIR], output: LazyLanguage[NextIR]
    ) -> Pipeline[NextIR]:
        return Pipeline((*self.passes, Pass(name, run, output, optional=False)))

    def optionally(
        self, name: str, run: Callable[[IR, Build], IR], output: LazyLanguage[IR]
    ) -> Pipeline[IR]:
        """A pass that -O0 and --disable skip, and which therefore gives the IR that it takes."""
        return Pipeline((*self.passes, Pass(name, run, output, optional=True)))


def link(program: Expr, build: Build) -> Expr:
    """The one pass that needs two stages: the front end reads what the linker asks for."""
    libraries = InternalLibraries(build)
    rows = [node.primitive for node in subexpressions(program) if type(node) is PrimRef]
    if build.is_part or all(row.library != "eval" for row in rows):
        return link_library(program, build, libraries)
    from schemeopt.front.evaluation.part import SharedWithPart

    shared = SharedWithPart(libraries)
    return link_library(shared.share_values(program), build, shared)


def emit(program: Program, build: Build) -> list[units.Unit]:
    """A program that evaluates has a prebuilt part, which the passes between make if need be."""

    def find_part() -> units.Part:
        from schemeopt.emit.prebuilt import prebuilt_part

        return prebuilt_part(lambda part, own: _run(PASSES[1:-1], part, own))

    return units.emit_units(program, build, find_part)


def _core() -> Language[Expr]:
    from schemeopt.core import checker, printer

    return Language(printer.show, checker.check)


def _split_core() -> Language[Expr]:
    from schemeopt.core import checker, printer

    return Language(printer.show, checker.check_split)


def _kform() -> Language[kform.Program]:
    from schemeopt.kform import checker, printer

    return Language(printer.show, checker.check)


def _cps() -> Language[Program]:
    from schemeopt.cps import checker, printer

    return Language(printer.show, checker.check)


def _framed() -> Language[Program]:
    from schemeopt.cps import printer
    from schemeopt.cps.closure import checker

    return Language(printer.show, checker.check)


def _c() -> Language[list[units.Unit]]:
    return Language(units.show, None)


CORE, SPLIT_CORE, KFORM, CPS, FRAMED, C = _core, _split_core, _kform, _cps, _framed, _c

# The names are public: base/options.py lists them too, for the flags.
PASSES = (
    Pipeline[Source]()
    .then("expand", expand_program, CORE)
    .then("warn", warn, CORE)
    .then("prune", prune, CORE)
    # Before cp0, which assumes that no variable is read too early.
    .then("validate", guard_letrec, CORE)
    # Before cp0 and `letrec`, which assume that a top-level definition runs once.
    .then("redefine", assign_redefined, CORE)
    # Two rounds, as in Chez Scheme: splitting `letrec` shows the second more to inline.
    .optionally("cp0", optimize, CORE)
    .then("letrec", split_letrec, SPLIT_CORE)
    .optionally("cp0", optimize_again, CORE)
    .then("letrec", split_letrec, SPLIT_CORE)
    # Only now, so that cp0's folders have seen `map` and its kin as primitives.
    .then("link", link, CORE)
    .optionally("inline", optimize_linked, CORE)
    .then("split", split_letrec, SPLIT_CORE)
    # After linking, so that it copies the library's loops as it does the user's.
    .optionally("specialize", specialize, SPLIT_CORE)
    .then("kform", normalize, KFORM)
    .optionally("types", infer_types, KFORM)
    .optionally("storage", store_raw, KFORM)
    .optionally("lift", lift_lambdas, KFORM)
    .then("cps", convert, CPS)
    .optionally("contify", contify, CPS)
    .optionally("escapes", simplify_escapes, CPS)
    .then("environments", close_functions, CPS)
    # Before any pass that lists the live variables.
    .then("pack", pack_variables, CPS)
    # These need closed functions: a block can then be copied, and every use of a box is in sight.
    .optionally("variables", unbox_variables, CPS)
    .optionally("results", unbox_results, CPS)
    .optionally("lists", build_lists_forwards, CPS)
    .optionally("leaves", inline_leaves, CPS)
    .optionally("closure-calls", inline_closure_calls, CPS)
    .optionally("loop-calls", inline_into_loops, CPS)
    .optionally("complexes", split_complex_numbers, CPS)
    .then("subdivide", subdivide, CPS)
    .optionally("effort", choose_effort, CPS)
    # After them: its two versions of a block assign the same variables, which the others forbid.
    .optionally("numbers", unbox_numbers, CPS)
    .optionally("loops", free_counted_loops, CPS)
    .then("outline", outline, CPS)
    .optionally("self-calls", jump_for_self_calls, CPS)
    .then("closure", close, FRAMED)
    .then("c", emit, C)
).passes


def run_passes(
    source: Source,
    build: Build,
    until: str = "c",
    starting: Callable[[str], None] = lambda name: None,
) -> Any:
    """The program after the last pass called `until`. `starting` hears of each pass that runs."""
    last = max(index for index, step in enumerate(PASSES) if step.name == until)
    return with_deep_stack(lambda: _run(PASSES[: last + 1], source, build, starting))


def _run(
    passes: Sequence[Pass],
    program: Any,
    build: Build,
    starting: Callable[[str], None] = lambda name: None,
) -> Any:
    options = build.options
    for step in passes:
        if step.optional and (not options.optimize or step.name in options.disable):
            continue
        starting(step.name)
        program = step.run(program, build)
        if options.check and (check := step.output().check):
            check(program)
    return program


def show_after(name: str, source: Source, build: Build) -> str:
    program = run_passes(source, build, name)
    language = next(step.output() for step in PASSES if step.name == name)
    return with_deep_stack(lambda: language.show(program))
