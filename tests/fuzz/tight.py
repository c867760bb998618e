"""Other size limits for the passes, so that small programs go the ways of large ones, or back."""

import importlib

from schemeopt.primitives.types import PAIR, PROCEDURE, VALUES, VECTOR

TIGHT = {
    "base.source": {"_MAX_FRAMES": 2},
    "core.cp0.bindings": {"_SEARCH_LIMIT": 4},
    "core.once": {"_FEW_CALLS": 0},
    "core.cp0.optimize": {"_MANY_VARIABLES": 0},
    "core.cp0.inlining": {"_MAX_SPECULATION_DEPTH": 1, "_MOST_GROWTH": 500},
    "core.specialize.copies": {"_LIMIT_FOR_CALLS_IN_LOOPS": 40, "_LIMIT_FOR_ONE_CALL": 15},
    "core.specialize.driver": {"_LARGE_PROGRAM": 0},
    "kform.normalize": {"_MOST_LIVE_ITEMS": 2, "_MOST_JOINS": 1},
    "kform.types.flow": {"_MOST_FACTS": 2},
    "kform.types.heap": {"_LAST_ELEMENT": 1, "_DEEPEST_LEVEL": 1},
    "kform.types.graph": {
        "_MOST_OBJECTS": {PAIR: 2, VECTOR: 2, PROCEDURE: 2, VALUES: 1},
        "_FEWEST": 1,
        "_MOST_BITS": 150,
    },
    "kform.types.relations": {"_LONGEST_PATH": 2},
    "cps.contify": {"_LARGEST_MERGED": 6, "_MOST_STATES": 1, "_DEEPEST": 1},
    "cps.loops.counted": {"_FEWEST_TURNS": 1, "_MOST_TURNS_UNPOLLED": 5, "_NODES_PER_SAVING": 999},
    "cps.large.pack": {"_MOST_LIVE": 4, "_MOST_LEFT": 3, "_RECORD_SIZE": 2},
    "cps.large.subdivide": {"_LARGEST": 40, "_PIECE_SIZE": 16},
    "cps.large.effort": {"_BUDGET": 1500, "_SMALL_PROGRAM": 0, "_FEW_THUNKS": 0},
    "cps.large.outline": {"_PIECE_SIZE": 12},
    "cps.closure.layout": {
        "ARGUMENT_REGISTERS": 3,
        "_MOST_RECURSIVE_EXTRAS": 1,
        "_SMALLEST_SHARED": 2,
        "_SMALLEST_LAYER": 2,
    },
    "cps.closure.polls": {"RESERVE": 12, "LARGEST_INLINE_OBJECT": 4},
    "cps.unbox.versions": {"_LONGEST_COPIED": 1},
    "emit.linkage": {"_WORD_REGISTERS": 2, "_DOUBLE_REGISTERS": 1},
    "emit.partition": {"_LARGEST_UNIT": 600},
    "emit.switch": {"_FEWEST_CASES": 2},
}

# A batch is large, but each of its programs should be optimized as fully as it would be alone.
ROOMY = {
    "core.once": {"_FEW_CALLS": 10**9},
    "core.cp0.optimize": {"_MANY_VARIABLES": 10**9},
    "core.specialize.budget": {"_MOST_OF_HALF": 10**9},
    "kform.types.graph": {"_MOST_BITS": 10**9},
    "cps.large.effort": {"_BUDGET": 10**9, "_FEW_THUNKS": 10**9},
}


def set_limits(table):
    """Changes the compiler in this process, for good."""
    for module_name, limits in table.items():
        module = importlib.import_module(f"schemeopt.{module_name}")
        assert limits.keys() <= vars(module).keys(), module_name
        vars(module).update(limits)
