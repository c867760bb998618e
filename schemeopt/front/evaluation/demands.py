"""Which environments a program can ask for, judged by the code that it can reach."""

from __future__ import annotations

from dataclasses import dataclass, field

from schemeopt.base.datum import Datum, Pair, Symbol
from schemeopt.core.forms import called_primitive, subexpressions
from schemeopt.core.ir import Call, Const, Expr, PrimRef
from schemeopt.primitives.row import Primitive

_MODIFIERS = ("only", "except", "prefix", "rename")


@dataclass(slots=True)
class Demands:
    evaluates: bool = False
    # The names of the libraries in constant import sets, each with the call that has it.
    named: list[tuple[Datum, Call]] = field(default_factory=list)
    # It may ask for any library.
    everything: bool = False
    # It may use the interaction environment.
    interaction: bool = False
    loads: bool = False


def find_demands(program: Expr) -> Demands:
    demands = Demands()
    # A call comes just before its operator.
    call: Call | None = None
    for node in subexpressions(program):
        if type(node) is PrimRef and node.primitive.library == "eval":
            _add(demands, node.primitive, call)
        call = node if type(node) is Call and called_primitive(node) else None
    demands.everything |= demands.interaction
    return demands


def _add(demands: Demands, row: Primitive, call: Call | None) -> None:
    """`call` is None if the primitive is used as a value."""
    demands.evaluates = True
    match row.name:
        case "environment" if call and all(type(each) is Const for each in call.operands):
            sets = [each.value for each in call.operands if type(each) is Const]
            demands.named += [(_library_in(each), call) for each in sets]
        case "scheme-report-environment" | "environment":
            demands.everything = True
        case "eval" | "load":
            demands.interaction |= call is None or len(call.operands) == 1
            # A file may import anything.
            demands.loads |= row.name == "load"
            demands.everything |= demands.loads
        case "interaction-environment" | "%late-value":
            demands.interaction = True


def _library_in(import_set: Datum) -> Datum:
    # A constant may be circular, and no import set is nested so deeply.
    for _ in range(100):
        match import_set:
            case Pair(car=Symbol(name=operator), cdr=Pair(car=Pair() as inner)):
                if operator in _MODIFIERS:
                    import_set = inner
    return import_set
