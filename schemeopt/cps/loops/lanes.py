"""Runs an element-wise loop on two doubles at a time, with the processor's vector instructions.

    bare(i): x = %f64-load(a, i); y = %fl-add(x, k); %f64-store(b, i, y)
 => wide(i): x = %lanes-load(a, i); y = %lanes-add(x, ks); %lanes-store(b, i, y)

Each *lane* does the operations of one turn, in their order, so every result is rounded as before.
That needs turns which are independent: no variable carries anything but a count to the next turn,
and no turn touches an element that its neighbour stores. The entrance tests the latter, by address.

The wide loop comes before the bare one, and leaves that at least one turn.
"""

from __future__ import annotations

from schemeopt.cps.ir import Branch, Continuation, Jump, Step
from schemeopt.cps.loops.entrance import RULES, Entrance
from schemeopt.cps.loops.terms import ADD, Change, Term
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import lanes
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.unboxed import FIXNUMS_DIFFER

_LOAD, _STORE = "%f64-load", "%f64-store"
# How many times the wide loop repeats its work before it tests for the end.
_UNROLLED = 2


def add_lanes(entrance: Entrance, counter: Var, bare: Continuation) -> bool:
    """Puts a wide loop before `bare`, if its turn allows. That must have no test left."""
    terms = entrance.terms
    work = [
        step
        for block in terms.turn.blocks
        for step in block.steps
        if type(step) is Op and not _is_linear(terms.results.get(step), entrance)
    ]
    is_counting = all([_is_linear(terms.of_atom(param), entrance) for param in terms.params])
    widener = _Widener(entrance)
    if not (is_counting and any(map(_is_store, work)) and all(map(widener.accepts, work))):
        return False

    params = tuple(terms.params)
    entrance.give_way = Continuation([], [], Jump(bare, params))
    widener.test_independence([op for op in work if op.primitive.name in (_LOAD, _STORE)])
    group = Const(-lanes.COUNT * _UNROLLED)
    turns = entrance.apply(RULES["%fx-and"].fast, entrance.later_turns, group)
    entrance.test(RULES["%fx-less"].fast, Const(0), turns)
    stop = entrance.advanced(counter, turns)

    wide = Continuation([*params], [], entrance.last.end, "wide", is_bounded=True)
    now: dict[Atom, Atom] = {param: param for param in params}
    for _ in range(_UNROLLED):
        now = widener.widen(work, now, wide.steps)
    passed = tuple([now[param] for param in params])
    done, again = [Continuation([], [], Jump(to, passed)) for to in (bare, wide)]
    wide.end = Branch(FIXNUMS_DIFFER, (now[counter], stop), entrance.site, again, done, guard=True)
    entrance.last.end = Jump(wide, params)
    return True


def _is_linear(term: Term | None, entrance: Entrance) -> bool:
    return term is not None and entrance.terms.change(term) is not Change.VARIES


def _is_store(op: Op) -> bool:
    return op.primitive.name == _STORE


class _Widener:
    def __init__(self, entrance: Entrance) -> None:
        self.entrance = entrance
        self.terms = entrance.terms
        self.accepted: set[Atom | None] = set()

    def accepts(self, op: Op) -> bool:
        """Has the operation a wide form, and are its operands invariant or wide? Ask in order."""
        terms, args = self.terms, self.terms.operands[op]
        reals = list(zip(op.args, args, strict=True))
        if op.primitive.name in (_LOAD, _STORE):
            address, index = args[:2]
            slopes = (1,) if _is_store(op) else (0, 1)
            if terms.change(address) is not Change.INVARIANT or not _is_linear(
                index, self.entrance
            ):
                return False
            if terms.slope(index) not in slopes:
                return False
            reals = reals[2:]
        elif op.primitive.name not in lanes.WIDE_FORMS:
            return False
        is_known = all([x in self.accepted or not terms.change(term) for x, term in reals])
        self.accepted.add(op.target)
        return is_known

    def test_independence(self, accesses: list[Op]) -> None:
        entrance, terms = self.entrance, self.terms
        for store in filter(_is_store, accesses):
            stored = terms.operands[store][:2]
            for other in accesses:
                touched = terms.operands[other][:2]
                if touched != stored:
                    places = [entrance.value(term) for term in (*stored, *touched)]
                    if terms.slope(touched[1]):
                        entrance.test(lanes.ARE_APART, *places)
                    else:
                        entrance.test(lanes.IS_PASSED_BY, *places, entrance.later_turns)

    def widen(self, work: list[Op], now: dict[Atom, Atom], steps: list[Step]) -> dict[Atom, Atom]:
        """Adds the steps for one turn in each lane. Takes and gives the parameters' values."""
        entrance, terms = self.entrance, self.terms
        wide: dict[Atom, Atom] = {}
        scalars: dict[Term, Atom] = {}

        def add(row: Primitive, *args: Atom) -> Atom:
            result = Var("", row.result)
            steps.append(Op(None if row is lanes.STORE else result, row, args, entrance.site))
            return result

        def scalar(term: Term) -> Atom:
            """A linear term's value in the first lane."""
            if not terms.change(term):
                return entrance.value(term)
            if term.row and term not in scalars:
                scalars[term] = add(term.row, *[scalar(arg) for arg in term.args])
            return now[term.atom] if term.atom else scalars[term]

        def real(atom: Atom, term: Term) -> Atom:
            return wide[atom] if terms.change(term) else entrance.apply(lanes.SPREAD, scalar(term))

        for op in work:
            args = terms.operands[op]
            if _is_store(op):
                add(lanes.STORE, scalar(args[0]), scalar(args[1]), real(op.args[2], args[2]))
            elif op.primitive.name == _LOAD and op.target:
                place = [scalar(arg) for arg in args]
                if terms.slope(args[1]):
                    wide[op.target] = add(lanes.LOAD, *place)
                else:
                    wide[op.target] = add(lanes.SPREAD, add(op.primitive, *place))
            elif op.target:
                reals = [real(*pair) for pair in zip(op.args, args, strict=True)]
                wide[op.target] = add(lanes.WIDE_FORMS[op.primitive.name], *reals)
        following = dict(now)
        for param in terms.params:
            if param in terms.steps:
                gain = entrance.advanced(param, Const(lanes.COUNT), start=Const(0))
                following[param] = add(RULES[ADD].fast, now[param], gain)
        return following
