"""Compare configurations on random programs:  PYTHONPATH=tests python -m fuzz --programs 50000"""

import math
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from fuzz.compare import differences
from fuzz.generate import USUAL_SIZE, generate
from fuzz.kinds import batch_number, batches
from fuzz.running import BROKEN, NOT_RUN, REFERENCE, USUAL, VARIANTS, outputs, source_of
from fuzz.shrink import shrink

_BY_NAME = {each.name: each for each in (*USUAL, *VARIANTS)}
# These have no factor in common with the number of batches in a round, so every kind gets its turn.
_CHECKED_EVERY, _OPTIMIZED_C_EVERY = 3, 5


@click.command(
    help="Compare -O0 with other configurations on random programs.",
    context_settings={"show_default": True},
)
@click.option("--seed", type=int, help="The first program's seed. [default: random]")
@click.option("--programs", "count", default=50_000)
@click.option("--size", default=USUAL_SIZE, help="Terms in the largest programs.")
@click.option("--jobs", default=1, help="Batches to work on at once.")
@click.option("--variants", default=1.0, help="Further builds of each batch, on average.")
@click.option("--only", type=click.Choice(list(_BY_NAME)), help="Compare just this configuration.")
@click.option("--quick-c", is_flag=True, help="Optimize the C of only one batch in five.")
@click.option("--shrink", "seconds", default=120, help="Seconds for each fault.")
@click.option("--keep", type=Path, default="build/fuzz", help="Where faults go.")
def main(seed, count, jobs, **settings):
    seed = random.randrange(10**9) if seed is None else seed
    work, kinds, endings, faults = batches(range(seed, seed + count)), Counter(), Counter(), 0
    with ProcessPoolExecutor(jobs) as pool:
        results = pool.map(partial(_examine, **settings), work)
        for seeds, (kind, ended, reports) in zip(work, results, strict=True):
            kinds[kind] += len(seeds)
            endings.update(ended)
            faults += len(reports)
            for report in reports:
                click.echo(report)
            click.echo(
                f"{kinds.total()} programs ({_listed(kinds)}): {_listed(endings)};"
                f" {faults} faults; next --seed {seeds[-1] + 1}"
            )
    sys.exit(bool(faults))


def _listed(counts):
    return ", ".join(f"{number} {what}" for what, number in sorted(counts.items()))


def _examine(seeds, size, variants, only, quick_c, seconds, keep):
    """The batch's kind, how each of its programs ended, and a report of each fault."""
    programs, number = [generate(seed, size) for seed in seeds], batch_number(seeds[0])
    turns = range(math.floor(number * variants), math.floor((number + 1) * variants))
    chosen = [_BY_NAME[only]] if only else [*USUAL, *(VARIANTS[n % len(VARIANTS)] for n in turns)]
    changes = {
        "check": number % _CHECKED_EVERY == 0,
        "quick_c": quick_c and number % _OPTIMIZED_C_EVERY != 0,
    }
    expected, found = outputs(programs, REFERENCE.changed(**changes)), {}
    for configuration in (REFERENCE, *chosen):
        for difference in differences(programs, configuration.changed(**changes), expected):
            found.setdefault(difference.program.seed, difference)
    reports = [_report(each, shrink(each, seconds), programs, keep) for each in found.values()]
    return programs[0].kind.name, [_ending(line) for line in expected], reports


def _ending(line):
    if line.startswith(BROKEN) or line == NOT_RUN:
        return "unfinished"
    return "raised" if "raised" in line else "ran to the end"


def _report(found, small, batch, keep):
    """A fault that no smaller program shows may need the rest of its batch."""
    keep.mkdir(parents=True, exist_ok=True)
    path = keep / f"{found.program.seed}.scm"
    path.write_text(source_of(batch if small is found else [small.program]))
    return (
        f"{path} differs with {small.configuration.name} (give it 0 as input)\n"
        f"{small.program.text(0)}\n  expected: {small.expected}\n  given:    {small.given}"
    )


if __name__ == "__main__":
    main()
