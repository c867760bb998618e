"""The C names of procedures, which an edit elsewhere in the program leaves as they are.

A procedure whose name is unique keeps it: proc_total_1. Any other gets a hash in place of a count:
of its file, if its name is unique there, or else of the procedure that first mentions it.

An anonymous procedure is shown to gdb and perf by its line. That must not be in the C, or a new
comment would change it. So the name is put into the binary once that is linked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath

from schemeopt.cps.ir import Call, Continuation, Function, Procedure
from schemeopt.emit.text import Names, c_stem, stable_hash
from schemeopt.kform.ir import Label, Op

Blocks = Mapping[Function, list[Continuation]]


def name_procedures(
    procedures: list[Procedure], blocks: Blocks, prefix: str, debug: bool
) -> dict[Procedure, str]:
    """Debugging information holds lines anyway, so with `debug` the names do too."""
    stems = {each: c_stem(_stem(each, debug)) for each in procedures}
    in_program = Counter(stems.values())
    in_file = Counter([(stem, each.position.file) for each, stem in stems.items()])
    names: dict[Procedure, str] = {}
    taken: set[str] = set()
    seen: Counter[str] = Counter()
    for procedure, user in _by_first_mention(procedures, blocks).items():
        stem, file = stems[procedure], procedure.position.file
        origin = f"{stem} {file if in_file[stem, file] == 1 or user is None else names[user]}"
        digits = 12 if _is_anonymous(procedure) and not debug else 6
        name = f"{prefix}{stem}_1" if in_program[stem] == 1 and digits == 6 else ""
        while not name or name in taken:
            seen[origin] += 1
            suffix = f"{stable_hash(f'{origin} {seen[origin]}'):016x}"[:digits]
            name = f"{prefix}{stem}_{suffix}"
        taken.add(name)
        names[procedure] = name
    return names


def shown_names(names: Mapping[Procedure, str]) -> dict[str, str]:
    """For the name of each anonymous procedure, the one to show in its place. It is no longer."""
    placed = Names("proc_")
    shown = {
        name: placed.fresh(_stem(procedure, with_line=True))
        for procedure, name in names.items()
        if _is_anonymous(procedure)
    }
    return {name: new for name, new in shown.items() if len(new) <= len(name)}


def _is_anonymous(procedure: Procedure) -> bool:
    position = procedure.position
    return not procedure.name and position.line > 0 and not position.library


def _stem(procedure: Procedure, with_line: bool) -> str:
    file, line, _, in_library = procedure.position
    if procedure.name or not line:
        return procedure.variable.name or procedure.name or "lambda"
    return f"lambda {PurePath(file).stem[:16]}" + f" line{line}" * (with_line or in_library)


def _by_first_mention(
    procedures: list[Procedure], blocks: Blocks
) -> dict[Procedure, Procedure | None]:
    """Each procedure with the one that first calls it or makes its closure, which comes earlier."""
    labelled = {each.label: each for each in procedures}
    users: dict[Procedure, Procedure | None] = {}
    for root in procedures:
        pending = [] if root in users else [root]
        users.setdefault(root, None)
        for user in pending:
            for block in [block for each in user.functions for block in blocks[each]]:
                atoms = [arg for step in block.steps if type(step) is Op for arg in step.args]
                mentioned = [labelled[a] for a in (*atoms, *block.end.args) if type(a) is Label]
                if type(block.end) is Call and type(block.end.callee) is Function:
                    mentioned.append(block.end.callee.procedure)
                for procedure in mentioned:
                    if procedure not in users:
                        users[procedure] = user
                        pending.append(procedure)
    return users
