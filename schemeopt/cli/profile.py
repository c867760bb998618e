"""The `profile` command: running a profiled build, and reporting on it however it ends."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import click

from schemeopt.base import cache
from schemeopt.base.files import BuildError
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.cli.output import check_output, write_output
from schemeopt.cli.progress import Progress
from schemeopt.cli.reports.attribution import Profile, attribute
from schemeopt.cli.reports.extents import find_extents
from schemeopt.cli.reports.flame import flame_graph, folded
from schemeopt.cli.reports.samples import check_tools, read_recording
from schemeopt.cli.reports.tables import report
from schemeopt.toolchain.products import build_product

_ENDINGS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


class Profiler:
    """The build of one program for profiling. `svg` and `folded` name the files to write."""

    def __init__(self, source: Source, build: Build, svg: Path | None, folded: Path | None) -> None:
        self.build, self.svg, self.folded = build, svg, folded
        check_tools()
        self.check_outputs([source.path])
        build.remarks.wanted = True
        with Progress() as progress:
            # The report needs the passes' remarks and sites, which the cache does not keep.
            self.product = build_product(source, build, progress.starting, reuse=False)
        self.check_outputs(self.product.inputs)
        self.extents = find_extents(source, build.options)

    def check_outputs(self, sources: list[Path]) -> None:
        for flag, output in ("--svg", self.svg), ("--folded", self.folded):
            if output:
                check_output(output, sources, flag)
        if self.svg and self.folded and os.path.realpath(self.svg) == os.path.realpath(self.folded):
            raise click.UsageError(f"--svg and --folded both name {self.svg}")

    def run(self, arguments: list[str]) -> NoReturn:
        """Runs the program, reports on it, and ends as it did."""
        with open(os.memfd_create("profile", flags=0), "rb") as file:
            status = _wait_for(cache.path(self.product.key), arguments, file.fileno())
            recording = read_recording(file.fileno(), self.product.content)
        if recording:
            self.write(attribute(recording, self.build.sites, self.extents), arguments)
        if status < 0:
            # A shell stops a script at Ctrl-C only if the command has died of that signal.
            if -status in _ENDINGS:
                signal.signal(-status, signal.SIG_DFL)
                signal.raise_signal(-status)
            status = 128 - status
        sys.exit(status)

    def write(self, profile: Profile, arguments: list[str]) -> None:
        click.echo("\n" + report(profile, self.build), err=True, nl=False)
        if self.folded:
            write_output(self.folded, folded(profile).encode(), 0o666)
        if self.svg:
            write_output(self.svg, flame_graph(profile, " ".join(arguments)).encode(), 0o666)
        for flag in sorted({"--svg", "--folded"}.intersection(arguments)):
            click.echo(f"\nnote: {flag} went to the program, since it came after FILE", err=True)


def _wait_for(program: Path, arguments: list[str], descriptor: int) -> int:
    """Runs the program with this process's files, and passes on the signals that would end this.

    A terminal sends Ctrl-C to both, but a second one changes nothing for the program. Afterwards
    these signals are ignored, so that a late one does not lose the report.
    """
    child: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def pass_on(number: int, frame: object) -> None:
        if child is None:
            early.append(number)
        else:
            child.send_signal(number)

    for number in _ENDINGS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, pass_on)
    environment = {**os.environ, "SCHEMEOPT_PROFILE": str(descriptor)}
    try:
        child = subprocess.Popen(arguments, executable=program, env=environment, close_fds=False)
    except OSError as fault:
        raise BuildError(f"cannot run {program}: {fault.strerror}") from None
    for each in early:
        child.send_signal(each)
    return child.wait()
