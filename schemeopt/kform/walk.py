"""The default traversals of K-normal form, after Ficus's `fold_kexp` and `walk_kexp`.

A pass subclasses one and overrides the methods for the nodes that it cares about. An override calls
`super()` where it wants the node's parts to be visited. Both go in the order of the printed
program, and enter a procedure's clauses at its Fix.

A `Fold` only reads. Whatever depends on the place in the tree is an attribute, which the override
sets on the way in and restores on the way out:

    class Depths(Fold):                    # In how many procedures is each variable bound?
        def __init__(self):
            self.depth, self.depths = 0, {}

        def visit_procedure(self, procedure):
            self.depth += 1
            super().visit_procedure(procedure)
            self.depth -= 1

        def bind(self, variable):
            self.depths[variable] = self.depth

    Depths().visit_block(program.body)

A `Walk` rewrites. Its methods append to `steps`, the block being built, so that one node can become
several steps or none:

    class FoldTrue(Walk):                  # (if #t a b)  =>  a
        def walk_if(self, end, steps):
            match end.test:
                case Block([], Return(Const(True))):
                    return self.splice(end.then, steps)
            return super().walk_if(end, steps)

    program.body = FoldTrue().walk_block(program.body)

A pass that needs another order, as `sweep` goes backwards, has its own loop and uses `operands`.
"""

from __future__ import annotations

from typing import TypeAlias

from schemeopt.kform.ir import (
    NOWHERE,
    Abort,
    Atom,
    Block,
    Call,
    Check,
    Clause,
    End,
    Fix,
    If,
    Let,
    Op,
    Procedure,
    Return,
    Step,
    Var,
)
from schemeopt.primitives import lowered

# The nodes that read atoms. The others only hold blocks or nodes.
Reader: TypeAlias = Op | Check | Call | Return


def operands(node: Reader) -> tuple[Atom, ...]:
    """The atoms that a node reads. A call's operator is last, so arguments keep their indexes."""
    if isinstance(node, Return):
        return (node.value,)
    if isinstance(node, Call) and node.operator is not None:
        return (*node.args, node.operator)
    return node.args


def append_binding(steps: list[Step], target: Var | None, value: Return | Call | If) -> None:
    """Appends a step that gives `target` the value of a block's end, or that only runs the end."""
    if not isinstance(value, Return):
        steps.append(Let(target, value))
    elif target:
        steps.append(Op(target, lowered.COPY, (value.value,), NOWHERE))


class Fold:
    """Visits every node, and tells `bind` of each variable before any `use` of it."""

    def use(self, node: Reader, atoms: tuple[Atom, ...]) -> None:
        """Hears of each node that reads atoms, with its `operands`."""

    def bind(self, variable: Var) -> None:
        """Hears of each target, parameter and procedure's variable where its scope begins."""

    def visit_block(self, block: Block) -> None:
        for step in block.steps:
            if isinstance(step, Op):
                self.visit_op(step)
            elif isinstance(step, Check):
                self.visit_check(step)
            elif isinstance(step, Let):
                self.visit_let(step)
            else:
                self.visit_fix(step)
        self.visit_end(block.end)

    def visit_op(self, op: Op) -> None:
        """Visits a step, or the operation of an Abort."""
        self.use(op, op.args)
        if op.target:
            self.bind(op.target)

    def visit_check(self, check: Check) -> None:
        self.use(check, check.args)

    def visit_let(self, let: Let) -> None:
        self.visit_end(let.value)
        if let.target:
            self.bind(let.target)

    def visit_fix(self, fix: Fix) -> None:
        for procedure in fix.procedures:
            self.bind(procedure.variable)
        for procedure in fix.procedures:
            self.visit_procedure(procedure)

    def visit_procedure(self, procedure: Procedure) -> None:
        for clause in procedure.clauses:
            self.visit_clause(clause)

    def visit_clause(self, clause: Clause) -> None:
        for param in clause.params:
            self.bind(param)
        self.visit_block(clause.body)

    def visit_end(self, end: End) -> None:
        """Visits the end of a block, or the value of a Let."""
        if isinstance(end, Return):
            self.visit_return(end)
        elif isinstance(end, Call):
            self.visit_call(end)
        elif isinstance(end, If):
            self.visit_if(end)
        else:
            self.visit_op(end.op)

    def visit_return(self, end: Return) -> None:
        self.use(end, operands(end))

    def visit_call(self, call: Call) -> None:
        self.use(call, operands(call))

    def visit_if(self, end: If) -> None:
        self.visit_block(end.test)
        self.visit_block(end.then)
        self.visit_block(end.otherwise)


class Walk:
    """Makes new blocks, Lets and Ifs, and keeps every other node that no override replaces.

    A clause stays the same object and gets a new body, since known calls point to it. The old
    blocks are not changed, so an override may look them up in an analysis's tables.
    """

    def walk_block(self, block: Block) -> Block:
        steps: list[Step] = []
        return Block(steps, self.splice(block, steps))

    def splice(self, block: Block, steps: list[Step]) -> End:
        """Appends the block's rewritten steps to `steps`, and returns its rewritten end.

        No name can be captured in the larger block, since each variable is bound only once. If a
        Let's value becomes an Abort, that is the end, and the rest of the block is dropped.
        """
        for step in block.steps:
            if isinstance(step, Let):
                value = self.walk_end(step.value, steps)
                if isinstance(value, Abort):
                    return value
                append_binding(steps, step.target, value)
                continue
            if isinstance(step, Fix):
                for procedure in step.procedures:
                    for clause in procedure.clauses:
                        clause.body = self.walk_block(clause.body)
            steps.append(step)
        return self.walk_end(block.end, steps)

    def walk_end(self, end: End, steps: list[Step]) -> End:
        """Rewrites the end of a block, or the value of a Let."""
        if isinstance(end, Return):
            return self.walk_return(end, steps)
        if isinstance(end, Call):
            return self.walk_call(end, steps)
        if isinstance(end, If):
            return self.walk_if(end, steps)
        return end

    def walk_return(self, end: Return, steps: list[Step]) -> End:
        return end

    def walk_call(self, call: Call, steps: list[Step]) -> End:
        return call

    def walk_if(self, end: If, steps: list[Step]) -> End:
        test = self.walk_block(end.test)
        return If(test, self.walk_block(end.then), self.walk_block(end.otherwise))
