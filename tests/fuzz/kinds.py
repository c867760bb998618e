"""The kinds of program. A seed alone decides its program's kind, and the batch that it is built in.

Several passes ask a question of the whole build, such as whether anything captures a continuation.
So only programs of one kind are built together.
"""

import itertools
from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    # It may use continuations, handlers and dynamic-wind.
    captures: bool = False
    # A continuation may run its top level again, which turns all later definitions to assignments.
    reenters: bool = False
    # It may look at an error's irritants, which lets the operands of every check escape.
    irritants: bool = False
    # It is the only program of its build, and its body is at the top level.
    alone: bool = False
    # It is optimized as a Python module, and called from Python.
    module: bool = False


PLAIN = Kind("plain")
CONTROL = Kind("control", captures=True)
REENTRY = Kind("re-entry", captures=True, reenters=True)
IRRITANTS = Kind("irritants", captures=True, irritants=True)
MODULE = Kind("module", captures=True, module=True)
PLAIN_ALONE = Kind("plain alone", alone=True)
CONTROL_ALONE = Kind("control alone", captures=True, reenters=True, alone=True)

# The batches of each 200 seeds, with their sizes. The first are small, to find a gross fault soon.
_ROUND = (
    *((REENTRY, 10), (PLAIN, 10), (CONTROL, 30), (PLAIN, 30), (IRRITANTS, 22), (MODULE, 20)),
    *((CONTROL, 26), (PLAIN, 36), (REENTRY, 10)),
    *[(PLAIN_ALONE, 1)] * 4,
    *[(CONTROL_ALONE, 1)] * 2,
)
_BATCH_OF = [number for number, (_, size) in enumerate(_ROUND) for _ in range(size)]


def kind_of(seed):
    return _ROUND[_BATCH_OF[seed % len(_BATCH_OF)]][0]


def batch_number(seed):
    rounds, place = divmod(seed, len(_BATCH_OF))
    return rounds * len(_ROUND) + _BATCH_OF[place]


def batches(seeds):
    """The seeds, as a list for each build."""
    return [list(group) for _, group in itertools.groupby(seeds, batch_number)]
