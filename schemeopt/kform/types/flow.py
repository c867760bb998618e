"""Which values reach each variable: a closure analysis (Shivers's 0CFA) that narrows by tests.

The analysis walks the program and adds each step's nodes and edges to the graph. It goes past a
step only once the step has some result, into a branch only once the test can have that outcome, and
into a procedure only once something calls it, as conditional constant propagation does (Wegman and
Zadeck). Until then the rest of the walk waits on the agenda.

    (define (f x) (if (pair? x) (car x) (g x)))     `f` is entered at the call below. (g x) waits
    (f (cons 1 2))                                  for an `x` that is no pair, and none comes

When `solve` returns, each node holds every value that any run can give it, and no run reaches a
step that was not visited. A variable has one node for its whole scope, and a narrower one wherever
the facts of tests and checks say more. Since no variable is assigned, a fact also holds in the
procedures that are made where it holds.

The analysis ends because each step is visited at most once. Values that come later flow along the
edges that the visit made. So the graph is finite, and its nodes only gain values, of which there
are finitely many.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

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
    Op,
    Procedure,
    Program,
    Return,
    Var,
)
from schemeopt.kform.types import values
from schemeopt.kform.types.agenda import (
    Agenda,
    Exit,
    Facts,
    Join,
    Jump,
    Point,
    TestExit,
    ValueExit,
    Visit,
)
from schemeopt.kform.types.conditions import Conditions, Narrowing
from schemeopt.kform.types.graph import Graph, Node, Object
from schemeopt.kform.types.heap import EMPTY_LIST, Heap
from schemeopt.kform.types.irritants import Irritants
from schemeopt.kform.types.models import Models
from schemeopt.kform.types.signs import is_square
from schemeopt.kform.types.values import HINTS, UNKNOWN
from schemeopt.primitives import primitive
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, BOOLEAN, FALSE, LIST, PROCEDURE

# Facts are copied at every branch, so only the newest are kept. Forgetting one is always safe.
_MOST_FACTS = 48


class Flow:
    """The solved analysis of a program. Its tables have entries only for code that was visited."""

    def __init__(self, program: Program, has_host: bool) -> None:
        """A host is a Python program. It gets the program's value and its error objects."""
        self._agenda = Agenda()
        self.graph = Graph(on_escape=self._agenda.ready.append)
        self.nodes: dict[Var, Node] = {}
        self.results: dict[Clause, Node] = {}
        # How many steps of a block are ever begun, counting its end as one.
        self.progress: dict[Block, int] = {}
        # For a Return that ends a test: the truth values that it can have.
        self.outcomes: defaultdict[Return, set[bool]] = defaultdict(set)
        # For a check: what would have to be true of its operands for it to fail.
        self.failures: dict[Check, list[Narrowing]] = {}
        # For a check of an index: the nodes of the container and of the index.
        self.indexings: dict[Check, Sequence[Node]] = {}
        # For a call that is not yet known: the node of its operator.
        self.operators: dict[Call, Node] = {}
        self.procedures: list[Procedure] = []
        # Each operation, with the nodes of its operands and of its result.
        self.operations: dict[Op, tuple[Sequence[Node], Node]] = {}
        # Each call, with each clause that it reaches other than through `apply`.
        self.calls: list[tuple[Call, Clause]] = []

        self._has_host = has_host
        self._heap = Heap(self.graph)
        self._models = Models(self._heap)
        self._conditions = Conditions(self._heap)
        self._irritants = Irritants(self.graph)
        # How many variables had been bound before each.
        self._serials: dict[Var, int] = {}
        # The operation that gave each boolean variable its value.
        self._predicates: dict[Var, Op] = {}
        # The procedures that have not been used as values, by their variables.
        self._only_called: dict[Var, Procedure] = {}
        # The facts at the Fix that makes each clause's procedure.
        self._surroundings: dict[Clause, Facts] = {}

        if has_host:
            self._irritants.expose()
        result = self.graph.escaped if has_host else Node()
        self._agenda.ready.append(Visit(Point(program.body, 0, ValueExit(result)), {}))
        self.solve()

    def solve(self) -> None:
        """Runs tasks and carries values along edges, until neither is left to do.

        Tasks come first: the more of the graph exists, the fewer times a change crosses it.
        """
        ready, graph = self._agenda.ready, self.graph
        while ready or graph.changed:
            if not ready:
                graph.propagate(graph.changed.popleft())
            elif isinstance(task := ready.popleft(), Visit):
                self._visit(task.point, task.facts)
            elif isinstance(task, Jump):
                self._jump(task)
            else:
                self._escaped(task)

    def can_fail(self, check: Check) -> bool:
        return all([failure.compute() > HINTS for failure in self.failures[check]])

    # --- Variables

    def _node(self, atom: Atom, facts: Facts) -> Node:
        """The narrowest node for an atom. A Global names a slot and is no value, so it is empty."""
        if isinstance(atom, Var):
            if atom in self._only_called:
                made = self.graph.new_object(PROCEDURE)
                made.procedure = self._only_called.pop(atom)
                self.nodes[atom] = Node(made.value)
            return facts.get(atom) or self.nodes[atom]
        return Node(self._heap.constant(atom.value) if isinstance(atom, Const) else 0)

    def _bind(self, variable: Var | None, node: Node) -> Node:
        if variable:
            self.nodes[variable] = node
            self._serials[variable] = len(self._serials)
        return node

    def _learn(self, narrowing: Narrowing, facts: Facts) -> Node:
        """Makes a node for what the narrowing leaves, and records it as the newest fact."""
        node, atom = narrowing.node_in(self.graph), narrowing.atom
        if isinstance(atom, Var):
            facts.pop(atom, None)
            facts[atom] = node
            while len(facts) > _MOST_FACTS:
                del facts[next(iter(facts))]
        return node

    # --- Steps

    def _visit(self, point: Point, facts: Facts) -> None:
        """Goes through a block from `point`, and adds to `facts` on the way.

        It stops after a step that has no result yet, and defers the rest until one arrives. It
        also stops at a Let of an If, where the rest is visited when a branch jumps to it.
        """
        block, start, exit_ = point
        steps = block.steps
        result: Node | None
        for index in range(start, len(steps)):
            step = steps[index]
            if isinstance(step, Op):
                result = self._op(step, facts, is_square(steps, index))
            elif isinstance(step, Check):
                result = self._check(step, facts)
            elif isinstance(step, Fix):
                self._fix(step, facts)
                continue
            elif isinstance(step.value, Call):
                result = self._bind(step.target, self._call(step.value, facts))
            else:
                self.progress[block] = index + 1
                after = Join(Point(block, index + 1, exit_), facts, len(self._serials))
                self._if(step.value, ValueExit(self._bind(step.target, Node()), after), facts)
                return
            if result and result.value <= HINTS:
                self.progress[block] = index + 1
                self._agenda.defer(Visit(Point(block, index + 1, exit_), facts), until=result)
                return
        self.progress[block] = len(steps) + 1
        self._end(block.end, exit_, facts)

    def _op(self, op: Op, facts: Facts, squares: bool = False) -> Node:
        row = op.primitive
        nodes = [self._node(arg, facts) for arg in op.args]
        if op.target and row.result == BOOLEAN:
            self._predicates[op.target] = op
        if not row.has(Flag.INFALLIBLE):
            self._irritants.add(nodes)
            if row.has(Flag.SHOWS_IRRITANTS):
                self._irritants.expose()
        result = self._models.square(nodes[0]) if squares else self._models.result(op, nodes)
        self.operations[op] = (nodes, result)
        return self._bind(op.target, result)

    def _check(self, check: Check, facts: Facts) -> Node | None:
        """Learns that the check passed. Gives a node that is empty while no value can pass it."""
        nodes = [self._node(arg, facts) for arg in check.args]
        failure = self._conditions.given(check.predicate, check.args, nodes, holds=False)
        self.failures[check] = failure
        # An error that shows one operand can hold only those of its values that fail the check.
        self._irritants.add(failure if failure and check.shown == 1 else nodes)
        if check.predicate.has(Flag.TESTS_INDEX):
            self.indexings[check] = nodes
        passed = None
        for narrowing in self._conditions.given(check.predicate, check.args, nodes, holds=True):
            passed = self._learn(narrowing, facts)
        return passed

    def _fix(self, fix: Fix, facts: Facts) -> None:
        """A procedure gets an object when it is used as a value, and is visited when called."""
        known = dict(facts)
        self.procedures += fix.procedures
        for procedure in fix.procedures:
            self._only_called[procedure.variable] = procedure
            self._bind(procedure.variable, Node(values.of_type(PROCEDURE)))
            self._surroundings.update(dict.fromkeys(procedure.clauses, known))

    # --- Ends, branches and joins

    def _end(self, end: End, exit_: Exit, facts: Facts) -> None:
        """Sends a block's value, and control, to its exit. After an Abort, neither goes on."""
        if isinstance(end, If):
            self._if(end, exit_, facts)
            return
        if isinstance(end, Abort):
            self._op(end.op, facts)
            return
        node = self._node(end.value, facts) if isinstance(end, Return) else self._call(end, facts)
        if isinstance(exit_, TestExit):
            self._branch(end, node, exit_, facts)
            return
        self.graph.connect(node, exit_.result)
        if exit_.after:
            jump = Jump(exit_.after, facts, [])
            if node.value > HINTS:
                self._jump(jump)
            else:
                self._agenda.defer(jump, until=node)

    def _if(self, end: If, exit_: Exit, facts: Facts) -> None:
        """Visits the test. Each branch is a join, since a test like (or a b) has several ends."""
        bound, has_one_path = len(self._serials), not isinstance(end.test.end, If)
        then = Join(Point(end.then, 0, exit_), facts, bound, has_one_path)
        otherwise = Join(Point(end.otherwise, 0, exit_), facts, bound, has_one_path)
        self._visit(Point(end.test, 0, TestExit(then, otherwise)), dict(facts))

    def _branch(self, end: Return | Call, node: Node, exit_: TestExit, facts: Facts) -> None:
        """Starts a jump to each branch, from one end of a test whose value is in `node`."""
        # A call's result is in no variable, so a constant stands in, about which nothing is learnt.
        tested = end.value if isinstance(end, Return) else Const(True)
        for holds, join in ((True, exit_.then), (False, exit_.otherwise)):
            conditions = self._assume(tested, node, holds, facts)
            outcome = (end, holds) if isinstance(end, Return) else None
            self._jump(Jump(join, dict(facts), conditions, outcome))

    def _assume(self, atom: Atom, node: Node, holds: bool, facts: Facts) -> list[Narrowing]:
        """What follows if the atom is true, or with `holds` false, if it is #f.

        For the result of a predicate, that is something about the predicate's operands.
        """
        op = self._predicates.get(atom) if isinstance(atom, Var) else None
        if op is None:
            return [self._conditions.to_type(atom, node, ANY & ~FALSE if holds else FALSE)]
        nodes = [self._node(arg, facts) for arg in op.args]
        if op.primitive.tests == FALSE:  # `not`
            return self._assume(op.args[0], nodes[0], not holds, facts)
        return self._conditions.given(op.primitive, op.args, nodes, holds)

    def _jump(self, jump: Jump) -> None:
        """Learns each condition in turn, and waits at any that no value meets yet."""
        while jump.conditions:
            left = self._learn(jump.conditions.pop(0), jump.facts)
            if left.value <= HINTS:
                self._agenda.defer(jump, until=left)
                return
        if jump.outcome:
            test, holds = jump.outcome
            self.outcomes[test].add(holds)
        self._arrive(jump.join, jump.facts)

    def _arrive(self, join: Join, facts: Facts) -> None:
        """The first path to reach a join has it visited. A later one only adds values.

        A fact holds at a join if it holds on every path, so only what the first path narrowed can
        be narrower there. Each such variable gets a new node, into which every path's values flow.
        """
        if join.has_one_path:
            self._agenda.ready.append(Visit(join.point, facts))
        elif join.merged is None:
            join.merged = {
                variable: self._heap.join(node)
                for variable, node in facts.items()
                if node is not join.facts.get(variable)
                and self._serials[variable] < join.bound_before
            }
            self._agenda.ready.append(Visit(join.point, join.facts | join.merged))
        else:
            for variable, node in join.merged.items():
                self.graph.connect(self._node(variable, facts), node)

    # --- Calls

    def _call(self, call: Call, facts: Facts) -> Node:
        """Gives the node of a call's result. Each procedure that ever reaches the operator is
        connected to the arguments and the result when it arrives."""
        args = [self._node(arg, facts) for arg in call.args]
        if isinstance(call.callee, Clause):
            self.calls.append((call, call.callee))
            return self._enter(call.callee, args)
        if isinstance(call.callee, Primitive):
            if call.callee.name == "%apply":
                return self._apply(*args)
            if call.callee.name == "%apply-values":
                spread = self._models.unknown(primitive("%values->list"), args[1:])
                return self._apply(args[0], spread)
            return self._models.unknown(call.callee, args)
        assert call.operator is not None
        operator = self.operators[call] = self._node(call.operator, facts)
        result = Node()
        self.graph.each_object(
            operator,
            PROCEDURE,
            lambda callee: self._call_procedure(call, callee, args, result),
            unknown=lambda: self._call_unknown(args, result),
        )
        return result

    def _call_procedure(self, call: Call, callee: Object, args: list[Node], result: Node) -> None:
        assert callee.procedure is not None
        if clause := accepting_clause(callee.procedure, len(args)):
            self.calls.append((call, clause))
            self.graph.connect(self._enter(clause, self._with_rest_list(clause, args)), result)
        else:
            self._irritants.add([self.nodes[callee.procedure.variable], *args])

    def _call_unknown(self, args: list[Node], result: Node) -> None:
        self.graph.include(result, UNKNOWN)
        for arg in args:
            self.graph.escape(arg)

    def _with_rest_list(self, clause: Clause, args: list[Node]) -> list[Node]:
        if not clause.rest:
            return args
        required = len(clause.params) - 1
        extra = args[required:]
        rest = self._heap.new_list(self._heap.join(*extra)) if extra else Node(EMPTY_LIST)
        return [*args[:required], rest]

    def _apply(self, operator: Node, arguments: Node) -> Node:
        """The list's length is unknown, so any item may go to any parameter of any clause."""
        item = self._heap.items(arguments)
        # A rest list holds items of the given list, so that list's own tails can stand for it.
        rest = self._heap.tails(arguments)
        self.graph.include(rest, EMPTY_LIST)
        self._irritants.add([operator, arguments])
        result = Node()

        def apply_procedure(callee: Object) -> None:
            assert callee.procedure is not None
            for clause in callee.procedure.clauses:
                self.graph.connect(self._enter(clause, _spread(clause, item, rest)), result)

        self.graph.each_object(
            operator, PROCEDURE, apply_procedure, unknown=lambda: self._call_unknown([item], result)
        )
        return result

    def _escaped(self, lost: Object) -> None:
        """Unseen code may call a procedure with anything, and a host may reach into a record."""
        if lost.procedure:
            for clause in lost.procedure.clauses:
                args = _spread(clause, Node(UNKNOWN), Node(values.of_type(LIST)))
                self.graph.escape(self._enter(clause, args))
        elif lost.record_type and self._has_host:
            self.graph.escape(Node(lost.record_type))

    def _enter(self, clause: Clause, args: Sequence[Node]) -> Node:
        """Connects arguments to a clause's parameters, and gives the node of its result.

        All calls share those nodes. The first call has the body visited.
        """
        if clause not in self.results:
            result = self.results[clause] = Node()
            for param in clause.params:
                self._bind(param, Node())
            body = Point(clause.body, 0, ValueExit(result))
            self._agenda.ready.append(Visit(body, dict(self._surroundings[clause])))
        for param, arg in zip(clause.params, args, strict=True):
            self.graph.connect(arg, self.nodes[param])
        return self.results[clause]


def accepting_clause(procedure: Procedure, count: int) -> Clause | None:
    """The first clause that takes this many arguments."""
    for clause in procedure.clauses:
        required = len(clause.params) - clause.rest
        if count == required or (clause.rest and count > required):
            return clause
    return None


def _spread(clause: Clause, each: Node, rest: Node) -> list[Node]:
    """Arguments for a clause: `each` for every required parameter, and `rest` for the rest list."""
    if clause.rest:
        return [each] * (len(clause.params) - 1) + [rest]
    return [each] * len(clause.params)
