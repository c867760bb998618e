"""Which values reach each variable: a closure analysis (0CFA, Shivers) that narrows by tests.

Each step is visited at most once, to add its part to the graph, and only when some run could get
that far. So what is never visited is dead, as in conditional constant propagation (Wegman and
Zadeck). A variable has one node for its whole life, and a narrower one wherever facts say more.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias, final

from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
    Call,
    Check,
    Clause,
    Const,
    End,
    Fix,
    If,
    Let,
    Op,
    Procedure,
    Program,
    Return,
    Var,
)
from schemeopt.kform.types import values
from schemeopt.kform.types.conditions import Conditions, Narrowing
from schemeopt.kform.types.graph import Graph, Node, Object
from schemeopt.kform.types.heap import EMPTY_LIST, Heap
from schemeopt.kform.types.models import Models
from schemeopt.kform.types.values import HINTS, UNKNOWN
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, BOOLEAN, FALSE, LIST, PROCEDURE

Facts: TypeAlias = dict[Var, Node]

# Facts are copied at every branch, so the oldest are forgotten.
_MOST_FACTS = 48


@final
@dataclass(slots=True, eq=False)
class _Join:
    """Where paths meet. `merged` has a node for each fact that the first path brought.

    Variables with a serial below `born` are in scope. A `single` join has only one path.
    """

    facts: Facts
    born: int
    resume: Callable[[Facts], None]
    single: bool = False
    merged: Facts | None = None


class _Exit(NamedTuple):
    """A block's value goes to `result`, and control to `after`; a test's to `otherwise` if #f."""

    result: Node | None
    after: _Join | None = None
    otherwise: _Join | None = None


class Flow:
    def __init__(self, program: Program, has_host: bool) -> None:
        self.graph = Graph()
        self.nodes: dict[Var, Node] = {}
        self.results: dict[Clause, Node] = {}
        # How many steps of a block are ever begun, counting its end as one.
        self.progress: dict[Block, int] = {}
        # For a Return that ends a test: whether it can be true, and whether #f.
        self.outcomes: defaultdict[Return, set[bool]] = defaultdict(set)
        self.failures: dict[Check, list[Narrowing]] = {}
        self.indexings: dict[Check, Sequence[Node]] = {}
        self.operators: dict[Call, Node] = {}
        self.procedures: list[Procedure] = []
        self.operations: list[Op] = []
        self.calls: list[tuple[Call, Clause]] = []

        self._heap = Heap(self.graph, has_host)
        self._models = Models(self._heap)
        self._conditions = Conditions(self._heap)
        self._serials: dict[Var, int] = {}
        self._predicates: dict[Var, Op] = {}
        self._surroundings: dict[Clause, Facts] = {}
        # An error object holds what a failed operation was given. That escapes only in a program
        # that takes error objects apart.
        self._irritants: list[Node | Narrowing] = []
        self._irritants_escape = has_host

        self._block(program.body, _Exit(self.graph.escaped if has_host else Node()), 0, {})
        self.graph.solve()

    def can_fail(self, check: Check) -> bool:
        return all([failure.compute() > HINTS for failure in self.failures[check]])

    def _node(self, atom: Atom, facts: Facts) -> Node:
        if isinstance(atom, Var):
            return facts.get(atom) or self.nodes[atom]
        return Node(self._heap.constant(atom.value) if isinstance(atom, Const) else 0)

    def _bind(self, variable: Var | None, node: Node) -> Node:
        if variable:
            self.nodes[variable] = node
            self._serials[variable] = len(self._serials)
        return node

    def _block(self, block: Block, exit_: _Exit, start: int, facts: Facts) -> None:
        """Visit steps until one has no result yet; its first result resumes the visit."""
        steps = block.steps
        awaited: Node | None
        for index in range(start, len(steps)):
            step = steps[index]
            if isinstance(step, Op):
                awaited = self._op(step, facts)
            elif isinstance(step, Check):
                awaited = self._check(step, facts)
            elif isinstance(step, Fix):
                self._fix(step, facts)
                continue
            elif isinstance(step.value, Call):
                awaited = self._bind(step.target, self._call(step.value, facts))
            else:
                self.progress[block] = index + 1
                self._let_if(step, facts, partial(self._block, block, exit_, index + 1))
                return
            if awaited and awaited.value <= HINTS:
                self.progress[block] = index + 1
                resume = partial(self._block, block, exit_, index + 1, facts)
                self.graph.once_inhabited(awaited, resume)
                return
        self.progress[block] = len(steps) + 1
        self._end(block.end, exit_, facts)

    def _op(self, op: Op, facts: Facts) -> Node:
        row = op.primitive
        nodes = [self._node(arg, facts) for arg in op.args]
        self.operations.append(op)
        if op.target and row.result == BOOLEAN:
            self._predicates[op.target] = op
        if not row.has(Flag.INFALLIBLE):
            self._may_irritate(nodes)
            if row.has(Flag.SHOWS_IRRITANTS):
                self._irritants_escape = True
                self._may_irritate(())
        return self._bind(op.target, self._models.result(op, nodes))

    def _may_irritate(self, operands: Sequence[Node | Narrowing]) -> None:
        self._irritants += operands
        while self._irritants_escape and self._irritants:
            part = self._irritants.pop()
            self.graph.escape(part if isinstance(part, Node) else self._narrowed(part))

    def _narrowed(self, narrowing: Narrowing) -> Node:
        return self.graph.derive(narrowing.compute, *narrowing.sources)

    def _check(self, check: Check, facts: Facts) -> Node | None:
        nodes = [self._node(arg, facts) for arg in check.args]
        given = partial(self._conditions.given, check.predicate, check.args, nodes)
        failure = self.failures[check] = given(False)
        self._may_irritate(failure if failure and check.shown == 1 else nodes)
        if check.predicate.has(Flag.TESTS_INDEX):
            self.indexings[check] = nodes
        passed = None
        for narrowing in given(True):
            passed = self._narrowed(narrowing)
            _learn(facts, narrowing.atom, passed)
        return passed

    def _let_if(self, let: Let, facts: Facts, resume: Callable[[Facts], None]) -> None:
        after = _Join(facts, len(self._serials), resume)
        self._end(let.value, _Exit(self._bind(let.target, Node()), after), facts)

    def _end(self, end: End, exit_: _Exit, facts: Facts) -> None:
        if isinstance(end, If):
            born, single = len(self._serials), not isinstance(end.test.end, If)
            then = _Join(facts, born, partial(self._block, end.then, exit_, 0), single)
            otherwise = _Join(facts, born, partial(self._block, end.otherwise, exit_, 0), single)
            self._block(end.test, _Exit(None, then, otherwise), 0, dict(facts))
            return
        if isinstance(end, Abort):
            self._op(end.op, facts)
            return
        node = self._node(end.value, facts) if isinstance(end, Return) else self._call(end, facts)
        if exit_.result:
            self.graph.connect(node, exit_.result)
            if exit_.after:
                self.graph.once_inhabited(node, partial(self._jump, exit_.after, facts))
            return
        tested = end.value if isinstance(end, Return) else Const(True)
        for holds, join in ((True, exit_.after), (False, exit_.otherwise)):
            assert join is not None
            self._branch(end, holds, self._assume(tested, node, holds, facts), join, dict(facts))

    def _assume(self, atom: Atom, node: Node, holds: bool, facts: Facts) -> list[Narrowing]:
        op = self._predicates.get(atom) if isinstance(atom, Var) else None
        if op is None:
            return [self._conditions.to_type(atom, node, ANY & ~FALSE if holds else FALSE)]
        nodes = [self._node(arg, facts) for arg in op.args]
        if op.primitive.tests == FALSE:
            return self._assume(op.args[0], nodes[0], not holds, facts)
        return self._conditions.given(op.primitive, op.args, nodes, holds)

    def _branch(
        self, test: End, holds: bool, conditions: list[Narrowing], join: _Join, facts: Facts
    ) -> None:
        """Go to `join` once each of the conditions can be met."""
        if conditions:
            node = self._narrowed(conditions[0])
            _learn(facts, conditions[0].atom, node)
            remaining = partial(self._branch, test, holds, conditions[1:], join, facts)
            self.graph.once_inhabited(node, remaining)
            return
        if isinstance(test, Return):
            self.outcomes[test].add(holds)
        self._jump(join, facts)

    def _jump(self, join: _Join, facts: Facts) -> None:
        if join.single:
            self.graph.tasks.append(partial(join.resume, facts))
        elif join.merged is None:
            join.merged = {
                variable: self._heap.join(node)
                for variable, node in facts.items()
                if node is not join.facts.get(variable) and self._serials[variable] < join.born
            }
            self.graph.tasks.append(partial(join.resume, join.facts | join.merged))
        else:
            for variable, node in join.merged.items():
                self.graph.connect(self._node(variable, facts), node)

    def _fix(self, fix: Fix, facts: Facts) -> None:
        known = dict(facts)
        self.procedures += fix.procedures
        for procedure in fix.procedures:
            made = self.graph.new_object(PROCEDURE)
            made.procedure = procedure
            made.on_escape = partial(self._call_with_anything, procedure)
            self._bind(procedure.variable, Node(made.value))
            self._surroundings.update(dict.fromkeys(procedure.clauses, known))

    def _enter(self, clause: Clause, args: Sequence[Node]) -> Node:
        if clause not in self.results:
            self.results[clause] = Node()
            for param in clause.params:
                self._bind(param, Node())
            facts = dict(self._surroundings[clause])
            visit = partial(self._block, clause.body, _Exit(self.results[clause]), 0, facts)
            self.graph.tasks.append(visit)
        for param, arg in zip(clause.params, args, strict=True):
            self.graph.connect(arg, self.nodes[param])
        return self.results[clause]

    def _call_with_anything(self, procedure: Procedure) -> None:
        for clause in procedure.clauses:
            args = [Node(UNKNOWN)] * (len(clause.params) - clause.rest)
            args += [Node(values.of_type(LIST))] * clause.rest
            self.graph.escape(self._enter(clause, args))

    def _call(self, call: Call, facts: Facts) -> Node:
        args = [self._node(arg, facts) for arg in call.args]
        if isinstance(call.callee, Clause):
            self.calls.append((call, call.callee))
            return self._enter(call.callee, args)
        if isinstance(call.callee, Primitive):
            if call.callee.name == "%apply":
                return self._apply(*args)
            return self._models.unknown(call.callee, args)
        assert call.operator is not None

        def call_known(callee: Procedure) -> Iterator[Node]:
            if clause := accepting_clause(callee, len(args)):
                self.calls.append((call, clause))
                yield self._enter(clause, self._with_rest_list(clause, args))
            else:
                self._may_irritate([self.nodes[callee.variable], *args])

        self.operators[call] = self._node(call.operator, facts)
        return self._call_each(self.operators[call], args, call_known)

    def _apply(self, operator: Node, arguments: Node) -> Node:
        item = self._heap.items(arguments)
        # Whether the rest list is new or a part of the given one, this covers it.
        rest = self._heap.tails(arguments)
        self.graph.include(rest, EMPTY_LIST)
        self._may_irritate([operator, arguments])

        def call_known(callee: Procedure) -> Iterator[Node]:
            for clause in callee.clauses:
                args = [item] * (len(clause.params) - clause.rest) + [rest] * clause.rest
                yield self._enter(clause, args)

        return self._call_each(operator, [item], call_known)

    def _call_each(
        self, operator: Node, args: list[Node], call_known: Callable[[Procedure], Iterator[Node]]
    ) -> Node:
        graph, result = self.graph, Node()

        def visit(callee: Object) -> None:
            assert callee.procedure is not None
            for returned in call_known(callee.procedure):
                graph.connect(returned, result)

        def call_unknown() -> None:
            graph.include(result, UNKNOWN)
            for arg in args:
                graph.escape(arg)

        graph.each_object(operator, PROCEDURE, visit, call_unknown)
        return result

    def _with_rest_list(self, clause: Clause, args: list[Node]) -> list[Node]:
        if not clause.rest:
            return args
        required = len(clause.params) - 1
        extra = args[required:]
        rest = self._heap.new_list(self._heap.join(*extra)) if extra else Node(EMPTY_LIST)
        return [*args[:required], rest]


def accepting_clause(procedure: Procedure, count: int) -> Clause | None:
    for clause in procedure.clauses:
        required = len(clause.params) - clause.rest
        if count == required or (clause.rest and count > required):
            return clause
    return None


def _learn(facts: Facts, atom: Atom, node: Node) -> None:
    if isinstance(atom, Var):
        facts.pop(atom, None)
        facts[atom] = node
        while len(facts) > _MOST_FACTS:
            del facts[next(iter(facts))]
