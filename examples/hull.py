"""Calls a Scheme library from Python. Run it as `python examples/hull.py`."""

import math
from array import array
from pathlib import Path

import schemeopt

geometry = schemeopt.load(Path(__file__).with_name("geometry.sld"))

# Lists, tuples and numbers are copied each way, and exact results stay exact.
hull = geometry.convex_hull([(0, 0), (3, 0), (1, 1), (3, 2), (0, 1)])
print("hull:", hull)
print("area:", geometry.area(hull))

# A Python function is a procedure.
print(f"integral: {geometry.integrate(math.sin, 0.0, math.pi, 1000):.4f}")

# A buffer is shared, so Scheme changes it in place.
lengths = array("d", [1.0, 2.5])
geometry["scale!"](lengths, 2.0)
print("scaled:", lengths.tolist())

try:
    geometry.convex_hull([(0, 0)])
except schemeopt.SchemeError as error:
    print(f"refused in {error.backtrace[0].procedure}: {error.message}", error.irritants)
