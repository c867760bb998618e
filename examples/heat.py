"""A NumPy kernel: heat spreads through a plate. Run it as `python examples/heat.py`."""

from pathlib import Path

import numpy

import schemeopt

heat = schemeopt.load(Path(__file__).with_name("heat.sld"))

# The top edge is held at 100 degrees, and the others at 0.
plate = numpy.zeros((5, 7))
plate[0] = 100
spare = plate.copy()

# Scheme reads and writes the arrays' own memory.
while heat.diffuse(plate, spare, width=7) > 1e-9:
    plate, spare = spare, plate
print("middle row:", plate[2].round(1).tolist())

# A vector that Scheme makes is copied by asarray. A transposed array arrives as a read-only copy.
print("row means:", numpy.asarray(heat.row_means(plate, 7)).round(1).tolist())
print("column means:", numpy.asarray(heat.row_means(plate.T, 5)).round(1).tolist())
try:
    heat.diffuse(plate.T, spare.T, 5)
except schemeopt.SchemeError as error:
    print("refused:", error.message)
