"""Running the core tree in the evaluator, with no pass and no C compiler.

translate.py   the core tree as the data that the evaluator takes
machine.py     the module that holds the evaluator
"""
