"""What `explain` and `profile` make their reports from.

    extents.py      where the user's procedures start and end
    missed.py       picks the missed optimizations from the remarks
    samples.py      reads what the sampler left, and finds the site of each address
    attribution.py  charges time and allocation to the user's lines and procedures
    tables.py       a profile as text
    flame.py        a profile as folded stacks, and as a flame graph

emit/probes.py and runtime/host/profile/ are the parts that go into a profiled program.
"""
