"""From closed CPS with frames to C. Nothing is decided here that an earlier pass could decide.

In reading order:

- units.py, the pass: it writes every function, and renders the C files through Jinja2.
- function.py writes the control flow of one function, operations.py its primitive operations, and
  switch.py finds its `switch` statements. entry.py writes the code that a closure points to.
- linkage.py says how arguments travel.
- constants.py and tables.py gather the static data, and words.py encodes its values.
- partition.py, naming.py, pages.py and symbols.py choose units, names and numbers that last from
  one version of a program to the next.
- probes.py adds what the sampler needs to a profiled build.
- prebuilt.py caches the code that all programs which use `eval` share.
- agreements.py has the C compiler confirm the numbers that Python shares with the runtime.
- text.py keeps the user's text from being read as C.
"""
