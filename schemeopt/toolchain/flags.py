"""Every flag that the C compiler gets. The user's $CFLAGS come after these."""

_COMMON = (
    "-std=gnu11",
    # No less, or the C compiler makes no tail calls.
    "-O2",
    # A fused multiply-add rounds differently.
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fvisibility=hidden",
    "-fcf-protection=none",
    "-fno-stack-protector",
    # Or a small loop's speed depends on where the linker happens to put it.
    "-falign-functions=64",
    "-falign-loops=64",
    "-pipe",
)

# Left out of $CFLAGS, where they are common: they lose tail calls, or take a pinned register.
IGNORED = ("-O", "-O0", "-O1", "-Og", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls")

# Executables and modules share one set of objects, of which the linker keeps what is used.
RUNTIME = (*_COMMON, "-fPIC", "-ffunction-sections", "-fdata-sections")

_GENERATED = (*_COMMON,)
EXECUTABLE_UNIT = (*_GENERATED, "-fno-pie")
MODULE_UNIT = (*_GENERATED, "-fPIC")

# Passes that take a third of GCC's time and find nothing left to do in generated code.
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
