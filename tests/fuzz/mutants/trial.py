"""One batch of the fuzzer's usual comparisons, with whichever compiler this process imports."""

from typing import NamedTuple

from fuzz.compare import examine
from fuzz.generate import generate
from fuzz.running import BROKEN, INTERPRETED, NOT_BUILT, USUAL, outputs

# The interpreter is left out, since each mutant would have to compile it again.
_CONFIGURATIONS = [each.changed(quick_c=True) for each in USUAL if each != INTERPRETED]


class Fault(NamedTuple):
    seed: int
    symptom: str


def try_batch(seeds, agreed=None):
    """The lines that the batch should print, and its faults.

    If it prints the lines that were `agreed` on before, it needs no reference.
    """
    programs = [generate(seed) for seed in seeds]
    builds = [each for each in _CONFIGURATIONS if each.recipe]
    if agreed and all(outputs(programs, each) == agreed for each in builds):
        return agreed, []
    expected, found = examine(programs, _CONFIGURATIONS)
    return expected, [Fault(each.program.seed, _symptom(each)) for each in found]


def _symptom(difference):
    if difference.given.startswith(NOT_BUILT):
        return "the build fails"
    what = "a crash" if difference.given.startswith(BROKEN) else "a difference"
    return f"{what} with {difference.configuration.name}"
