"""Compare configurations on random programs:  PYTHONPATH=tests python -m fuzz --programs 500"""

import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from fuzz.compare import examine
from fuzz.generate import USUAL_SIZE, generate
from fuzz.kinds import batches
from fuzz.running import BROKEN, INTERPRETED, NOT_RUN, TIGHT, USUAL, VARIANTS, source_of
from fuzz.shrink import shrink

_BY_NAME = {each.name: each for each in (*USUAL, *VARIANTS)}
# Tight limits reach the most code that the default build does not.
_VARIANT_WEIGHTS = [len(VARIANTS) / 2 if each is TIGHT else 1 for each in VARIANTS]


@click.command(
    help="Compare -O0 with other configurations on random programs.",
    context_settings={"show_default": True},
)
@click.option("--seed", type=int, help="The first program's seed. [default: random]")
@click.option("--programs", "count", default=20_000)
@click.option("--size", default=USUAL_SIZE, help="Terms in the largest programs.")
@click.option("--jobs", default=1, help="Batches to work on at once.")
@click.option("--variants", default=0.1, help="Further builds of each batch, on average.")
@click.option("--optimized-c", default=0.08, help="The share of batches whose C is optimized.")
@click.option("--checked", default=0.1, help="The share of batches whose IRs are checked.")
@click.option("--interpreted", default=0.2, help="The share of batches that are interpreted too.")
@click.option("--only", type=click.Choice(list(_BY_NAME)), help="Compare just this configuration.")
@click.option("--shrink", "seconds", default=60, help="Seconds for each fault.")
@click.option("--keep", type=Path, default="build/fuzz", help="Where faults go.")
def main(seed, count, jobs, **settings):
    seed = random.randrange(10**9) if seed is None else seed
    work, faults = batches(range(seed, seed + count)), 0
    kinds, endings, compared = Counter(), Counter(), Counter()
    with ProcessPoolExecutor(jobs) as pool:
        results = pool.map(partial(_examine, **settings), work)
        for seeds, (kind, ended, ways, reports) in zip(work, results, strict=True):
            kinds[kind] += len(seeds)
            endings.update(ended)
            compared.update(ways)
            faults += len(reports)
            for report in reports:
                click.echo(report)
            click.echo(f"{kinds.total()} programs, {faults} faults; next --seed {seeds[-1] + 1}")
    for title, counts in ("kinds", kinds), ("endings", endings), ("compared", compared):
        click.echo(f"{title}: {_listed(counts)}")
    sys.exit(bool(faults))


def _listed(counts):
    return ", ".join(f"{number} {what}" for what, number in sorted(counts.items()))


def _examine(seeds, size, variants, optimized_c, checked, interpreted, only, seconds, keep):
    """The batch's kind, its programs' endings, how many met each way to build, and its faults."""
    programs, dice = [generate(seed, size) for seed in seeds], random.Random(f"batch {seeds[0]}")
    quick_c, check = dice.random() >= optimized_c, dice.random() < checked
    further = dice.choices(VARIANTS, _VARIANT_WEIGHTS, k=int(variants + dice.random()))
    usual = [each for each in USUAL if each is not INTERPRETED or dice.random() < interpreted]
    chosen = [_BY_NAME[only]] if only else [*usual, *dict.fromkeys(further)]
    expected, found = examine(programs, [each.changed(check, quick_c) for each in chosen])
    ways = {each.name: sum(map(each.suits, programs)) for each in chosen}
    ways |= {"optimized C": len(seeds) * (not quick_c), "checked IRs": len(seeds) * check}
    reports = [_report(each, shrink(each, seconds), programs, keep) for each in found]
    return programs[0].kind.name, [_ending(line) for line in expected], ways, reports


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
