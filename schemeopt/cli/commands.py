"""The subcommands. What only one of them needs is imported there, to start quickly."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from schemeopt import __version__
from schemeopt.base import cache
from schemeopt.base.options import PASS_NAMES, Build, Options
from schemeopt.base.source import CompileError, Source
from schemeopt.cli.flags import build_flags, to_options
from schemeopt.cli.launch import launch
from schemeopt.cli.output import check_output, default_output, import_name, write_output, write_stub
from schemeopt.cli.progress import Progress
from schemeopt.toolchain.products import build_product
from schemeopt.toolchain.receipts import Product

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(readable=False, path_type=Path)


class _Commands(click.Group):
    """Reads `schemeopt prog.scm`, which is what a #! line runs, as `schemeopt run prog.scm`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "-h", "--help", "--version"):
            is_mistyped_command = args[0].isalpha() and not os.path.exists(args[0])
            if not is_mistyped_command:
                args = ["run", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="schemeopt %(version)s")
def commands() -> None:
    """A whole-program optimizing compiler for R7RS-small Scheme.

    `schemeopt FILE [ARG]...` is short for `schemeopt run FILE [ARG]...`.
    """


@commands.command("build")
@click.argument("file", type=_FILE)
@click.option(
    "-o",
    "output",
    type=_OUTPUT,
    metavar="OUT",
    help="Where to write it; by default, FILE's name without its suffix.",
)
@click.option("--module", is_flag=True, help="Make a module that Python can import.")
@click.option(
    "--depfile",
    type=_OUTPUT,
    metavar="F",
    help="Write to F the sources that OUT depends on, as rules for make.",
)
@click.option("--static", is_flag=True, help="Make an executable that needs no shared library.")
@click.option(
    "--emit-c",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the C, the runtime and a Makefile to DIR instead.",
)
@click.option("--timings", is_flag=True, help="Print how long each step took.")
@build_flags
def build_command(
    file: Path,
    output: Path | None,
    depfile: Path | None,
    folder: Path | None,
    timings: bool,
    **flags: Any,
) -> None:
    """Compile FILE to a native executable, or to a Python module."""
    options = to_options(**flags)
    if options.module and (options.static or folder):
        raise click.UsageError("--static and --emit-c are for executables, not for --module")
    if folder:
        if output or depfile:
            raise click.UsageError("--emit-c writes only its folder; leave out -o and --depfile")
        from schemeopt.toolchain.export import export

        with _reporting(options) as build:
            export(Source(file), build, folder)
        return
    output = output or default_output(file, options.module)
    check_output(output, [file])
    if depfile:
        check_output(depfile, [file], "--depfile")
        if os.path.realpath(depfile) == os.path.realpath(output):
            raise click.UsageError(f"--depfile and -o both name {output}")
    name = import_name(output) if options.module else None
    product = _build(Source(file), options, timings, name)
    # Only the build can tell which libraries and included files are sources too.
    check_output(output, product.inputs)
    if depfile:
        from schemeopt.cli.depfile import make_rules

        check_output(depfile, product.inputs, "--depfile")
        write_output(depfile, make_rules(output, product.inputs), 0o666)
    write_output(output, product.content)
    if options.module:
        write_stub(output, product.interface)


@commands.command("run", context_settings={"allow_interspersed_args": False})
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="FILE [ARG]...")
@click.option("-e", "text", metavar="EXPR", help="Run this in place of FILE, and print its value.")
@click.option("--interpret", is_flag=True, help="Start at once, with no C compiler.")
@build_flags
def run_command(words: tuple[str, ...], text: str | None, interpret: bool, **flags: Any) -> None:
    """Compile FILE, unless that was done before, and run it. `-` is standard input."""
    options = to_options(print_result=text is not None, **flags)
    if text is not None:
        source, words = Source(Path("<expression>"), text), ("-e", *words)
    elif not words:
        raise click.UsageError("give either FILE or -e EXPR")
    elif words[0] == "-":
        source = Source(Path("<stdin>"), sys.stdin.buffer.read().decode(errors="surrogateescape"))
    else:
        source = Source(_FILE(words[0]))
    if interpret:
        from schemeopt.cli.interpret import run_interpreted

        with _reporting(options) as build:
            run_interpreted(source, build, words)
    launch(_build(source, options), list(words))


@commands.command("profile", context_settings={"allow_interspersed_args": False})
@click.argument("words", nargs=-1, required=True, type=click.UNPROCESSED, metavar="FILE [ARG]...")
@click.option("--svg", type=_OUTPUT, metavar="OUT", help="Draw a flame graph in OUT.")
@click.option("--folded", type=_OUTPUT, metavar="OUT", help="Write the folded stacks to OUT.")
@build_flags
def profile_command(
    words: tuple[str, ...], svg: Path | None, folded: Path | None, **flags: Any
) -> None:
    """Run FILE, and report on standard error where its time and memory went."""
    from schemeopt.cli.profile import Profiler

    with _reporting(to_options(**{**flags, "debug": True, "profile": True})) as build:
        profiler = Profiler(Source(_FILE(words[0])), build, svg, folded)
    profiler.run(list(words))


@commands.command("repl")
@click.argument("file", type=_FILE, required=False)
@build_flags
def repl_command(file: Path | None, **flags: Any) -> None:
    """Evaluate what you type, after loading FILE."""
    from schemeopt.cli.repl.loop import run_repl

    sys.exit(run_repl(file, Build(to_options(**flags))))


@commands.command("check")
@click.argument("files", type=_FILE, nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print the messages as JSON.")
@build_flags
def check_command(files: tuple[Path, ...], as_json: bool, **flags: Any) -> None:
    """Report the errors and warnings in programs and libraries."""
    from schemeopt.cli import check

    messages = check.check(files, to_options(**flags))
    if as_json:
        _print(check.as_json(messages))
    elif messages:
        click.echo("\n".join([message.text for message in messages]), err=True)
    sys.exit(int(any(message.severity == "error" for message in messages)))


@commands.command("show", epilog=f"PASS is one of: {', '.join(PASS_NAMES)}.")
@click.argument("name", type=click.Choice(PASS_NAMES), metavar="PASS")
@click.argument("file", type=_FILE)
@build_flags
def show_command(name: str, file: Path, **flags: Any) -> None:
    """Print the program as it is after a pass; `show c` prints the C."""
    from schemeopt.pipeline import show_after

    with _reporting(to_options(**flags)) as build:
        text = show_after(name, Source(file), build)
    _print(text)


@commands.command("optimize")
@click.argument("file", type=_FILE, required=False)
@click.option("-e", "expression", metavar="EXPR", help="Optimize this expression instead.")
@build_flags
def optimize_command(file: Path | None, expression: str | None, **flags: Any) -> None:
    """Print what cp0 leaves of FILE, as runnable Scheme."""
    from schemeopt.cli.residual import residual_expression, residual_program

    with _reporting(to_options(**flags)) as build:
        if file is not None and expression is None:
            text = residual_program(Source(file), build)
        elif file is None and expression is not None:
            text = residual_expression(expression, build)
        else:
            raise click.UsageError("give either FILE or -e EXPR")
    _print(text)


@commands.command("explain")
@click.argument("file", type=_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the remarks as JSON.")
@click.option("--module", is_flag=True, help="Explain the build of a Python module.")
@click.option("--missed", is_flag=True, help="Only the missed optimizations that you can act on.")
@click.option("--only", multiple=True, metavar="PROCEDURE", help="Only the remarks inside this.")
@build_flags
def explain_command(
    file: Path, as_json: bool, missed: bool, only: tuple[str, ...], **flags: Any
) -> None:
    """Report by line what was optimized, what was not, and why."""
    from schemeopt.cli.explain import explain

    with _reporting(to_options(**flags)) as build:
        text = explain(Source(file), build, as_json, missed, only)
    _print(text)


@commands.command("cache")
@click.option("--clear", is_flag=True, help="Delete all that the cache holds.")
def cache_command(clear: bool) -> None:
    """Print the place and size of the build cache."""
    if clear:
        cache.clear()
    _print(f"{cache.folder()}: {cache.size() / 2**20:.1f} MB of {cache.LIMIT >> 20} MB")


def _build(
    source: Source, options: Options, timings: bool = False, name: str | None = None
) -> Product:
    """Build `source`, or find it in the cache. `name` is a module's name for Python's `import`.

    With `timings` an earlier build is not reused, since there would be nothing to time.
    """
    with _reporting(options) as build, Progress() as progress:
        product = build_product(
            source, build, progress.starting, reuse=not timings, import_name=name
        )
        build.warnings = product.warnings
    if timings:
        click.echo(progress.timings(), err=True)
    return product


@contextmanager
def _reporting(options: Options) -> Iterator[Build]:
    """Give a new Build. Afterwards print its warnings, or print its fault and exit."""
    build = Build(options)
    try:
        yield build
    except CompileError as fault:
        click.echo(fault, err=True)
        sys.exit(1)
    for warning in build.warnings:
        click.echo(warning, err=True)


def _print(text: str) -> None:
    click.echo(text.rstrip("\n").encode(errors="surrogateescape"))
