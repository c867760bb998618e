"""Every flag that the C compiler gets. The user's $CFLAGS come after these."""

_COMMON = (
    "-std=gnu11",
    # At a lower level the C compiler makes no tail calls.
    "-O2",
    # A fused multiply-add rounds differently.
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fvisibility=hidden",
    "-fcf-protection=none",
    "-fno-stack-protector",
    # Without these, a small loop's speed depends on where the linker happens to put it.
    "-falign-functions=64",
    "-falign-loops=64",
    "-pipe",
)

# These are dropped from $CFLAGS, since they lose tail calls or take a pinned register.
IGNORED = ("-O", "-O0", "-O1", "-Og", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls")

# Executables and modules share one set of objects, of which the linker keeps what is used.
RUNTIME = (*_COMMON, "-fPIC", "-ffunction-sections", "-fdata-sections")

# A unit is one file of generated C.
EXECUTABLE_UNIT = (*_COMMON, "-fno-pie")
MODULE_UNIT = (*_COMMON, "-fPIC")

# Turns off the passes that take a third of GCC's time and find nothing to do in generated code.
GCC_UNIT = tuple(
    f"-fno-{name}"
    for name in (
        *("inline-functions", "inline-small-functions", "inline-functions-called-once"),
        *("partial-inlining", "ipa-cp", "ipa-sra", "ipa-icf", "ipa-pure-const", "ipa-vrp"),
        *("tree-vectorize", "tree-pre", "tree-pta", "tree-dse", "tree-loop-optimize"),
        *("gcse", "dse", "code-hoisting", "rerun-cse-after-loop", "store-merging"),
        "schedule-insns2",
        # For speed: comparisons and bit tests are predicted better than one indirect jump.
        "jump-tables",
    )
)

LINK_EXECUTABLE = ("-no-pie", "-Wl,--gc-sections")
LINK_MODULE = ("-shared", "-pthread", "-Wl,--gc-sections")
# GMP goes by its full name, which is there without its development package.
LIBRARIES = ("-l:libgmp.so.10", "-lm")
