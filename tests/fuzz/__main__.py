"""Compare configurations on random programs:  PYTHONPATH=tests python -m fuzz --programs 50000"""

import itertools
import random
import sys
from collections import Counter
from pathlib import Path

import click

from fuzz.compare import differences
from fuzz.generate import USUAL_SIZE, generate
from fuzz.running import (
    BROKEN,
    CHEZ,
    DEFAULT,
    NOT_RUN,
    REFERENCE,
    VARIANTS,
    WITH_CHEZ,
    outputs,
    source_of,
)
from fuzz.shrink import shrink


@click.command(help="Compare -O0 with other configurations on random programs.")
@click.option("--seed", type=int, help="The first program's seed. [default: random]")
@click.option("--programs", "count", default=50_000, show_default=True)
@click.option(
    "--size", default=USUAL_SIZE, show_default=True, help="Terms in the largest programs."
)
@click.option("--batch", default=50, show_default=True, help="Programs in one build.")
@click.option(
    "--variants",
    default=len(VARIANTS),
    show_default=True,
    help="How many further configurations each batch gets, in turn, beside -O2 and Chez.",
)
@click.option("--only", help="Compare just this configuration, such as 'tight limits'.")
@click.option("--shrink", "seconds", default=120, show_default=True, help="Seconds for each fault.")
@click.option("--keep", type=Path, default="build/fuzz", show_default=True, help="Where faults go.")
def main(seed, count, size, batch, variants, only, seconds, keep):
    seed = random.randrange(10**9) if seed is None else seed
    turns, tally = itertools.cycle(VARIANTS), Counter()
    for start in range(seed, seed + count, batch):
        seeds = range(start, min(start + batch, seed + count))
        programs = [generate(each, size) for each in seeds]
        expected = outputs(programs, REFERENCE)
        tally.update(map(_ending, expected))
        others = [DEFAULT, *[WITH_CHEZ] * bool(CHEZ), *itertools.islice(turns, variants)]
        found = {}
        for configuration in (REFERENCE, only) if only else (REFERENCE, *others):
            for difference in differences(programs, configuration, expected):
                found.setdefault(difference.program.seed, difference)
        for difference in found.values():
            _report(difference, shrink(difference, seconds), programs, keep)
        tally["faults"] += len(found)
        summary = ", ".join(f"{number} {what}" for what, number in sorted(tally.items()))
        click.echo(f"seeds {seed} to {programs[-1].seed}: {summary}")
    sys.exit(bool(tally["faults"]))


def _ending(line):
    if line.startswith(BROKEN) or line == NOT_RUN:
        return "unfinished"
    return "raised" if "raised" in line else "ran to the end"


def _report(found, small, batch, keep):
    """A fault that no smaller program shows may need the rest of its batch."""
    keep.mkdir(parents=True, exist_ok=True)
    path = keep / f"{found.program.seed}.scm"
    path.write_text(source_of(batch if small is found else [small.program]))
    click.echo(f"{path} differs with {small.configuration} (give it 0 as input)")
    click.echo(f"{small.program.text(0)}\n  expected: {small.expected}\n  given:    {small.given}")


main()
