"""The passes in order, and the one driver that runs, skips, checks, times and stops them.

Functions are named as "module:function" and imported when they run, so that a command which
needs no pass, or only the first few, does not pay for loading the rest.
"""

from __future__ import annotations

import gc
import pkgutil
import sys
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

from schemeopt.options import Build
from schemeopt.source import Source

Result = TypeVar("Result")


class Language(NamedTuple):
    """An IR: `show(program) -> str`, and `check(program)`, which asserts its invariants."""

    show: str
    check: str | None


CORE = Language("core.printer:show", "core.checker:check")
SPLIT_CORE = Language(CORE.show, "core.checker:check_split")
KFORM = Language("kform.printer:show", "kform.checker:check")
CPS = Language("cps.printer:show", "cps.checker:check")
FRAMED = Language(CPS.show, "closure.checker:check")
C = Language("emit.units:show", None)


class Pass(NamedTuple):
    """`run(program, build) -> program`. -O0 and --disable skip the optional passes."""

    name: str
    run: str
    output: Language
    optional: bool = False


_CP0 = Pass("cp0", "cp0.optimize:optimize", CORE, optional=True)
_LETREC = Pass("letrec", "core.letrec:split_letrec", SPLIT_CORE)

PASSES = (
    Pass("expand", "syntax.program:expand_program", CORE),
    Pass("warn", "syntax.warn:warn", CORE),
    Pass("prune", "syntax.prune:prune", CORE),
    # Before cp0, which assumes that no variable is read too early.
    Pass("validate", "core.validate:guard_letrec", CORE),
    # Two rounds, as in Chez Scheme: splitting `letrec` shows the second more to inline.
    *(_CP0, _LETREC, _CP0, _LETREC),
    # Only now, so that cp0's folders have seen `map` and its kin as primitives.
    Pass("link", "syntax.link:link_library", CORE),
    Pass("inline", "cp0.optimize:optimize_linked", CORE, optional=True),
    Pass("split", _LETREC.run, SPLIT_CORE),
    # After linking, so that it copies the library's loops as it does the user's.
    Pass("specialize", "specialize.driver:specialize", SPLIT_CORE, optional=True),
    Pass("kform", "kform.normalize:normalize", KFORM),
    Pass("types", "infer.annotate:infer_types", KFORM, optional=True),
    Pass("lift", "lift.lambdas:lift_lambdas", KFORM, optional=True),
    Pass("cps", "cps.convert:convert", CPS),
    Pass("contify", "cps.contify:contify", CPS, optional=True),
    Pass("escapes", "cps.escapes:simplify_escapes", CPS, optional=True),
    Pass("environments", "closure.environments:close_functions", CPS),
    # These want closed functions, whose blocks can be copied and whose boxes are in sight.
    Pass("variables", "unbox.variables:unbox_variables", CPS, optional=True),
    Pass("results", "unbox.results:unbox_results", CPS, optional=True),
    Pass("lists", "recursion.lists:build_lists_forwards", CPS, optional=True),
    Pass("leaves", "recursion.leaves:inline_leaves", CPS, optional=True),
    # Last of them, since its two versions of a block assign the same variables.
    Pass("numbers", "unbox.numbers:unbox_numbers", CPS, optional=True),
    Pass("outline", "cps.outline:outline", CPS),
    Pass("closure", "closure.convert:close", FRAMED),
    Pass("c", "emit.units:emit_units", C),
)
PASS_NAMES = tuple(dict.fromkeys(step.name for step in PASSES))
OPTIONAL_PASS_NAMES = tuple(dict.fromkeys(step.name for step in PASSES if step.optional))


def _load(name: str) -> Any:
    return pkgutil.resolve_name(f"schemeopt.{name}")


def run_passes(
    source: Source,
    build: Build,
    until: str = "c",
    starting: Callable[[str], None] = lambda name: None,
) -> Any:
    """The program after the last pass called `until`. `starting` hears of each pass that runs."""
    last = max(index for index, step in enumerate(PASSES) if step.name == until)
    options = build.options

    def run() -> Any:
        program: Any = source
        for step in PASSES[: last + 1]:
            if step.optional and (not options.optimize or step.name in options.disable):
                continue
            starting(step.name)
            program = _load(step.run)(program, build)
            if options.check and step.output.check:
                _load(step.output.check)(program)
        return program

    return with_deep_stack(run)


def show_after(name: str, source: Source, build: Build) -> str:
    program = run_passes(source, build, name)
    language = next(step.output for step in PASSES if step.name == name)
    return with_deep_stack(lambda: str(_load(language.show)(program)))


def _call(function: Callable[[], Result]) -> Result:
    return function()


# CPython maps and unmaps a chunk of frames whenever the depth crosses a chunk's end. A frame that
# claims a huge value stack makes it map one chunk with room for all the frames above.
_call_in_one_chunk = FunctionType(_call.__code__.replace(co_stacksize=(1 << 22) + 1024), globals())
_deep_stack_lock = threading.RLock()


def with_deep_stack(function: Callable[[], Result]) -> Result:
    """Call a function that may recurse as deep as the program is long."""
    if threading.current_thread().name == "schemeopt":
        return function()
    results: list[Result] = []
    faults: list[BaseException] = []

    def work() -> None:
        try:
            results.append(_call_in_one_chunk(function))
        except BaseException as fault:
            faults.append(fault)

    with _deep_stack_lock:
        limit, collecting = sys.getrecursionlimit(), gc.isenabled()
        size = threading.stack_size(256 << 20)
        sys.setrecursionlimit(10_000_000)
        # The trees have no cycles worth finding, and looking for them triples a pass's time.
        gc.disable()
        thread = threading.Thread(target=work, name="schemeopt", daemon=True)
        try:
            thread.start()
            thread.join()
        finally:
            threading.stack_size(size)
            if not thread.is_alive():
                sys.setrecursionlimit(limit)
            if collecting:
                gc.enable()
    if faults:
        raise faults[0]
    return results[0]
