"""Count the programs that catch each mutant:  PYTHONPATH=tests python -m fuzz.mutants [NAME]..."""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import click

from fuzz.kinds import batches
from fuzz.mutants.faults import MUTANTS
from fuzz.mutants.trial import try_batch


@click.command(
    help="Fuzz a copy of the compiler for each planted fault, or for those that NAMES match.",
    context_settings={"show_default": True},
)
@click.argument("names", nargs=-1)
@click.option("--seed", default=0, help="The first program's seed.")
@click.option("--programs", "count", default=2000, help="How many to try before giving up.")
@click.option("--jobs", default=1, help="Mutants to work on at once.")
def main(names, seed, count, jobs):
    for name in names:
        if not any(fnmatch(each.name, name) for each in MUTANTS):
            raise click.UsageError(f"no mutant is called {name}")
    chosen = [each for each in MUTANTS if any(fnmatch(each.name, name) for name in names or ["*"])]
    missed = 0
    with _fresh_process() as original, ThreadPoolExecutor(jobs) as pool:
        hunt = _Hunt(range(seed, seed + count), original)
        hunts = {pool.submit(hunt.first_fault, mutant): mutant for mutant in chosen}
        for ended in as_completed(hunts):
            mutant, fault = hunts[ended], ended.result()
            missed += fault is None
            if fault:
                click.echo(f"{fault.seed - seed + 1:6}  {mutant.name}: {fault.symptom}")
            else:
                click.echo(f"missed  {mutant.name}")
    click.echo(f"{len(chosen) - missed} of {len(chosen)} caught")
    sys.exit(bool(missed))


def _fresh_process(*setup):
    """One that has not imported the compiler yet."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), *setup)


class _Hunt:
    def __init__(self, seeds, original):
        self.batches = [tuple(each) for each in batches(seeds)]
        # What each batch printed when no fault was found in it.
        self.agreed = {}
        # A fault that the original compiler has too is not the mutant's.
        self.try_original = cache(lambda seeds: original.submit(try_batch, seeds))

    def first_fault(self, mutant):
        with tempfile.TemporaryDirectory() as folder:
            mutant.plant(Path(folder))
            with _fresh_process(exec, (f"import sys; sys.path.insert(0, {folder!r})",)) as copy:
                for seeds in self.batches:
                    lines, faults = copy.submit(try_batch, seeds, self.agreed.get(seeds)).result()
                    if faults:
                        lines, old = self.try_original(seeds).result()
                        faults = [each for each in faults if each.seed not in [o.seed for o in old]]
                    self.agreed[seeds] = lines
                    if faults:
                        return faults[0]
        return None


if __name__ == "__main__":
    main()
