"""From source text to syntax objects.

syntax.py    the syntax objects, and their conversion to plain data
numbers.py   the notation of numbers
foreign.py   where other systems' notation ends
parser.py    all other notation
"""
