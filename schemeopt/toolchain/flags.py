"""Every flag that the C compiler gets.

A command has TUNING first, then the user's flags, and last the flags that the code depends on. So
$CFLAGS may change how fast a program runs, but not what it computes.
"""

import re
from collections.abc import Iterable

from schemeopt.base.options import Effort

TUNING = (
    # At a lower level the C compiler makes no tail calls.
    "-O2",
    "-fno-stack-protector",
    # Without these, a small loop's speed depends on where the linker happens to put it.
    "-falign-functions=64",
    "-falign-loops=64",
    "-pipe",
)

# Given when linking too, where fast math would add code that flushes tiny flonums to zero.
_ALWAYS = (
    "-fno-fast-math",
    "-fno-unsafe-math-optimizations",
    # Link-time optimization merges files that pin different registers.
    "-fno-lto",
)

_REQUIRED = (
    *_ALWAYS,
    "-std=gnu11",
    "-foptimize-sibling-calls",
    # The frame pointer's register is pinned.
    "-fomit-frame-pointer",
    # A fused multiply-add rounds differently.
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fvisibility=hidden",
    # The runtime drops C frames without telling a shadow stack.
    "-fcf-protection=none",
)

# Wide vectors would need the frame pointer, to align the stack.
ON_X86 = ("-mprefer-vector-width=128",)

# The user's flags that no later flag undoes in both GCC and Clang, and that are dropped instead.
_HARMFUL = (
    # These lose tail calls, or need the frame pointer.
    r"-O[01g]?|-pg?|--coverage|-fprofile-(arcs|generate.*)|-finstrument-functions.*",
    r"-ftree-loop-vectorize|-mstackrealign",
    # These change arithmetic.
    r"-Ofast|-ffast-math|-fcx-(limited-range|fortran-rules)|-fsingle-precision-constant",
    r"-mfpmath=.*|-mpc(32|64)|-mdaz-ftz",
    # Generated C has unused labels and variables.
    r"-Werror(=.*)?|-pedantic-errors",
)

# A module is a shared library, which finds Python's symbols only when it is loaded.
_FOR_EXECUTABLES_ONLY = r"-static|-Wl,(-z,defs|--no-undefined)"


def harmless(words: Iterable[str]) -> list[str]:
    """The user's flags that are kept. No executable is position-independent, even a static one."""
    kept = [word for word in words if not re.fullmatch("|".join(_HARMFUL), word)]
    return ["-static" if word == "-static-pie" else word for word in kept]


def fit_for_profile(linker: Iterable[str]) -> list[str]:
    """The sampler stands in for these functions, and the report needs the table of lines."""
    wrapped = ("scm_start", "scm_collect", "scm_allocate_slowly", "scm_rest_arguments")
    kept = [word for word in linker if not re.fullmatch(r"-s|-Wl,(-[sS]|--strip-\w+)", word)]
    return [*kept, *[f"-Wl,--wrap={name}" for name in wrapped]]


def naming_folders(words: Iterable[str]) -> list[str]:
    return [word for word in words if re.fullmatch(r"-[IL].+|-Wl,-rpath[,=].+", word)]


def fit_for_module(words: Iterable[str]) -> list[str]:
    return [word for word in words if not re.fullmatch(_FOR_EXECUTABLES_ONLY, word)]


# Executables and modules share one set of objects, of which the linker keeps what is used.
RUNTIME = (*_REQUIRED, "-fPIC", "-ffunction-sections", "-fdata-sections")

# A unit is one file of generated C.
_UNIT = (*_REQUIRED, "-fno-tree-vectorize", "-fno-tree-slp-vectorize")
EXECUTABLE_UNIT = (*_UNIT, "-fno-pie", "-DSCM_WITHOUT_HOST")
MODULE_UNIT = (*_UNIT, "-fPIC")

# Turns off the passes that take a third of GCC's time and find nothing to do in generated code.
GCC_UNIT = tuple(
    f"-fno-{name}"
    for name in (
        *("inline-functions", "inline-small-functions", "inline-functions-called-once"),
        *("partial-inlining", "ipa-cp", "ipa-sra", "ipa-icf", "ipa-pure-const", "ipa-vrp"),
        *("tree-pre", "tree-pta", "tree-dse", "tree-loop-optimize"),
        *("gcse", "dse", "code-hoisting", "rerun-cse-after-loop", "store-merging"),
        "schedule-insns2",
        # For speed: comparisons and bit tests are predicted better than one indirect jump.
        "jump-tables",
    )
)

_NOT_FOR_ONE_RUN = (
    *("tree-dominator-opts", "thread-jumps", "tree-fre", "tree-copy-prop", "tree-bit-ccp"),
    *("tree-sink", "tree-sra", "tree-ch", "tree-reassoc", "tree-slsr", "ssa-phiopt"),
    *("forward-propagate", "if-conversion", "if-conversion2", "cprop-registers"),
    *("move-loop-invariants", "shrink-wrap", "ipa-reference"),
)
# These come last. The tail calls stay, since a flag that names them outlasts a later level.
GCC_FOR_EFFORT = {
    Effort.FULL: (),
    # A quarter less of GCC's time, for code that is about a tenth slower.
    Effort.PLAIN: ("-O1", "-freorder-blocks-algorithm=stc"),
    # Half of its time, for code that is slower by a third.
    Effort.LEAST: ("-O1", *[f"-fno-{name}" for name in _NOT_FOR_ONE_RUN]),
}

# The user's own C, and the wrappers that are compiled with it.
FOREIGN = (*_ALWAYS, "-fPIC", "-ffunction-sections", "-fvisibility=hidden", "-Wno-deprecated")
LINK_FOREIGN = (*_ALWAYS, "-shared", "-pthread", "-Wl,--no-undefined", "-Wl,--trace")

LINK_EXECUTABLE = (*_ALWAYS, "-no-pie", "-Wl,--gc-sections")
LINK_MODULE = (*_ALWAYS, "-shared", "-pthread", "-Wl,--gc-sections")


def libraries(linker: Iterable[str]) -> list[str]:
    """The shared GMP goes by its full name, which is there without its development package."""
    return ["-lgmp" if "-static" in linker else "-l:libgmp.so.10", "-lm"]
