"""The `repl` command.

lines.py        input from a terminal, with editing, history and completion, or from a pipe
inspection.py   what `,expand` and `,optimize` show
loop.py         reading forms, running them, and reporting their faults
"""
