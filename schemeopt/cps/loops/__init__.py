"""The `loops` pass: counted loops that test their types, bounds and overflow once, beforehand.

counted.py   the pass, which gives each such loop a *bare* copy without those tests
turn.py      finds the blocks of a loop's usual turn
terms.py     says what each variable of the turn holds, and how that changes from turn to turn
entrance.py  builds the code before the bare loop, which makes the tests
lanes.py     makes a second copy of an element-wise loop, which uses vector instructions
"""
