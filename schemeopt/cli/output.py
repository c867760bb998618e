"""Putting a file where the user asked for it, without harming anything else."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import click

from schemeopt.base.files import BuildError, replace_file


def default_output(source: Path, module: bool) -> Path:
    # A module uses only the stable ABI, so it suits later Pythons too.
    return Path(source.stem.replace("-", "_") + ".abi3.so" if module else source.stem)


def import_name(output: Path) -> str:
    name = output.name.partition(".")[0]
    if not (name.isascii() and name.isidentifier()):
        raise click.UsageError(f"Python cannot import a module called {name!r}; name it with -o")
    return name


def check_output(output: Path, sources: Iterable[Path], flag: str = "-o") -> None:
    """Refuse an output that is a folder, lies in no folder, or is one of the sources."""
    if output.is_dir():
        raise click.UsageError(f"the output {output} is a folder; name a file with {flag}")
    if not output.parent.is_dir():
        raise click.UsageError(f"cannot write {output}: there is no folder {output.parent}")
    for source in sources:
        if output.is_file() and os.path.isfile(source) and output.samefile(source):
            raise click.UsageError(
                f"the output would overwrite the source {source}; name another file with {flag}"
            )


def write_stub(module: Path, interface: str) -> None:
    """Write the module's `.pyi` beside it, unless a file of that name is the user's own."""
    from schemeopt.base.interface import Interface
    from schemeopt.embed.stubs import FIRST_LINE, stub_for

    stub = module.with_name(f"{import_name(module)}.pyi")
    if not module.is_file():
        return
    if stub.exists() and not (stub.is_file() and FIRST_LINE.encode() in stub.read_bytes()):
        click.echo(f"warning: {stub} was not written by schemeopt, and is left as it is", err=True)
    else:
        write_output(stub, stub_for(Interface.from_json(interface)).encode(), 0o666)


def write_output(output: Path, content: bytes, mode: int = 0o777) -> None:
    try:
        if output.exists() and not output.is_file():
            # Write into a device or a pipe, rather than replacing it by a file.
            output.write_bytes(content)
        else:
            replace_file(Path(os.path.realpath(output)), content, mode)
    except OSError as fault:
        raise BuildError(f"cannot write {output}: {fault.strerror}") from None
