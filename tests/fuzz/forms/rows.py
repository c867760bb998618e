"""Calls of any public primitive, with arguments made from the signature in its row.

Each argument is new, and holds items of a type of its own. After the call the result and the
arguments are searched for each of those types, by tests in line. So if the row's model in the type
inference loses a value, some test is folded to the wrong answer.
"""

import re
from typing import NamedTuple

from fuzz.forms.table import register
from fuzz.terms import FLOAT, INT, Term, form, holes
from schemeopt.primitives import PRIMITIVES, system, types
from schemeopt.primitives.row import Flag

# Why a row is not drawn.
EXCLUSIONS = {
    "it is internal, and is reached through the public rows": lambda row: row.name[0] == "%",
    "it reads the clock or the environment, or ends the process": lambda row: row in system.ROWS,
    "it would link the evaluator into the whole batch": lambda row: row.library == "eval",
    "it takes the name of a file": lambda row: (
        "file" in row.name and row.params[:1] == (types.STRING,)
    ),
}
DRAWN = [row for row in PRIMITIVES.values() if not any(test(row) for test in EXCLUSIONS.values())]
# A row that moves values between containers has more to get wrong.
_WEIGHTS = [30 if row.stores else 8 if row.returns is not None else 1 for row in DRAWN]
# The size of their result is exponential in that of their second operand.
_EXPLOSIVE = ("expt", "arithmetic-shift")


class Item(NamedTuple):
    test: str
    literals: tuple


_INTEGERS = Item("exact-integer?", ("0", "1", "2", "97"))
_CHARACTERS = Item("char?", ("#\\a", "#\\B", "#\\7", "#\\space", "#\\x3bb"))
_SYMBOLS = Item("symbol?", ("'a", "'b"))
_BOOLEANS = Item("boolean?", ("#t", "#f"))
_STRINGS = Item("string?", ('"abcd"', '"AbCd"', '"12.5"', '"\\x3bb;x yz"', '""'))
# `eq?` is defined on these.
_WORDS = (_INTEGERS, _CHARACTERS, _SYMBOLS, _BOOLEANS)
_ITEMS = (*_WORDS, _STRINGS, Item("real?", ("0.5", "-1e300")), Item("null?", ("'()",)))

_LITERALS = {
    types.BIGNUM: (str(2**60), str(-(2**60) - 1), str(2**64 - 1)),
    types.RATNUM: ("1/2", "-7/3"),
    types.COMPNUM: ("1+2i", "-0.5-1.5i"),
    types.NULL: ("'()",),
    types.TRUE: ("#t",),
    types.FALSE: ("#f",),
    types.CHAR: _CHARACTERS.literals,
    types.SYMBOL: _SYMBOLS.literals,
    types.STRING: [f"(string-copy {text})" for text in _STRINGS.literals],
    types.BYTEVECTOR: ("(bytevector 97 0 127 98)", "(bytevector 206 187 49 255)"),
    types.RECORD: ("(make-other@ 1)",),
    types.EOF: ("(eof-object)",),
}
_PORTS = {
    ("text", "in"): '(open-input-string "(a 1) b")',
    ("text", "out"): "(open-output-string)",
    ("bytes", "in"): "(open-input-bytevector (bytevector 1 255 3))",
    ("bytes", "out"): "(open-output-bytevector)",
}
_TESTS = ("exact-integer?", "real?", "number?", "boolean?", "not", "null?", "eof-object?")


@register(16)
def primitive_call(g, type_, place):
    if g.portable:
        return None
    (row,) = g.random.choices(DRAWN, _WEIGHTS)
    if not is_allowed(row, g.kind) or not g.takes_risk():
        return None
    call = Call(g, row, place.share(8).quiet()).term()
    return form("(begin {} {})", call, g.term(type_, place._replace(size=place.size * 2 // 3)))


def is_allowed(row, kind):
    if row.has(Flag.SHOWS_IRRITANTS):
        return kind.irritants
    return kind.captures or not (row.library == "control" or types.OTHER in row.params)


class Call:
    """One call of `row`. Names hint at what the signature leaves open, so most calls succeed."""

    def __init__(self, g, row, place):
        self.g, self.row, self.place = g, row, place
        self.items = _WORDS if row.has(Flag.COMPARES_IDENTITY) else _ITEMS
        self.tests = []
        # What to look at after the call.
        self.probes = []

    def term(self):
        g, row = self.g, self.row
        names = [f"a{index}" for index in range(self._count())]
        arguments = [self._argument(index, name) for index, name in enumerate(names)]
        style = g.choice(("({} {})",) * 8 + ("((opaque {}) {})", "(apply {} (list {}))"))
        call = style.format(row.name, " ".join(names))
        tests = " ".join(dict.fromkeys([*self.tests, g.choice(_TESTS)]))
        attempt = g.attempt(Term(self._use(call, tests)), "(note! 'failed)")
        probes = " ".join(self.probes).replace("TESTS", tests)
        bindings = " ".join(f"({name} {{}})" for name in names)
        return form(f"(let ({bindings}) {{}} {probes})", *arguments, attempt)

    def _count(self):
        row = self.row
        least = len(row.params)
        if row.result == types.PORT and not least:
            # An argument would set the current port.
            return 0
        if types.PORT in row.optional:
            # The standard ports belong to the harness.
            least += row.optional.index(types.PORT) + 1
        most = len(row.params) + len(row.optional) + (3 if row.rest else 0)
        return self.g.choice((least, *range(least, most + 1), *[2] * (2 * (least < 2 < most))))

    def _use(self, call, tests):
        row = self.row
        if row.result in (types.UNSPECIFIED, types.NOTHING):
            return call
        if row.result == types.VALUES or row.name == "values":
            return f"(call-with-values (lambda () {call}) (lambda all (probe-list all {tests})))"
        uses = [f"(probe result {tests})"]
        if row.result & types.PAIR:
            uses.append(f"(probe-list result {tests})")
        if row.result & types.VECTOR:
            uses.append(f"(if (vector? result) (probe-vector result {tests}))")
        if row.result & types.FIXNUM and row.result != types.ANY:
            # These rest on the range that is inferred for it.
            edge = self.g.choice((*(row.result_range or ()), 0, 1, 255))
            edge = edge if isinstance(edge, int) else 0
            uses.append(
                f"(if (exact-integer? result) (note! (list (< result {edge}) (> result {edge})"
                f" (+ result {self.g.choice((2**60 - 1, -(2**60)))}))))"
            )
        return f"(let ((result {call})) {' '.join(uses)})"

    def _argument(self, index, name):
        g, row, wanted = self.g, self.row, self.row.param_type(index)
        if g.chance(0.03) and wanted != types.PORT:
            return Term(self._item())
        if wanted == types.FIXNUM or (index and row.name in _EXPLOSIVE):
            # It may be a size. The later of two indexes is usually the greater.
            usual = (0, 1, 2) if index < 2 or row.stores else (2, 3)
            number = g.choice(usual if g.chance(0.8) else (-1, 0, 4, 5, 10, 16, 255, 256))
            return Term(g.choice(("{}", "(opaque {})")).format(number))
        if wanted == types.ANY:
            if row.name == "apply" or g.chance(0.7 if re.search("list|append", row.name) else 0.2):
                wanted = g.choice((types.PAIR, types.PAIR, types.PAIR, types.VECTOR))
            else:
                return Term(self._item())
        return self.of_kind(g.choice(self._kinds(wanted)), name)

    def _kinds(self, wanted):
        kinds = [1 << bit for bit in range(wanted.bit_length()) if wanted >> bit & 1]
        return kinds + 3 * [kind for kind in kinds if kind & (types.FIXNUM | types.PAIR)]

    def of_kind(self, kind, name):
        """A value of one kind. A kind that no case here makes is a KeyError."""
        g, row = self.g, self.row
        match kind:
            case types.FIXNUM | types.FLONUM:
                return g.term(INT if kind == types.FIXNUM else FLOAT, self.place)
            case types.PAIR if len(row.path) > 1:
                tree = self._item()
                for step in row.path:
                    tree = f"(cons {tree} 0)" if step == "a" else f"(cons 0 {tree})"
                return Term(tree)
            case types.PAIR:
                self.probes.append(f"(probe-list {name} TESTS)")
                item = "(cons {} 0)" if row.name.startswith("ass") else "{}"
                return Term(f"(list {self._contents(item)})")
            case types.VECTOR:
                self.probes.append(f"(probe-vector {name} TESTS)")
                return Term(f"(vector {self._contents('{}')})")
            case types.NUMERIC_VECTOR:
                tag = re.search(r"[usf]\d+(?=vector)|$", row.name)[0] or "f64"
                self._note_if_changed(f"({tag}vector->list {name})")
                return Term(f"({tag}vector 0 1 127 2)")
            case types.PROCEDURE:
                return Term(f"(lambda all (note! (length all)) {self._item()})")
            case types.PORT:
                return Term(self._port(name))
            case types.OTHER:
                return Term(f'(guard (e (#t e)) (error "message" {self._item()}))')
            case types.STRING | types.BYTEVECTOR:
                self._note_if_changed(name)
        return Term(g.choice(_LITERALS[kind]))

    def _note_if_changed(self, shown):
        if not self.row.has(Flag.DISCARD):
            self.probes.append(f"(note! {shown})")

    def _new_type(self):
        name, chance = self.row.name, self.g.chance
        if re.search("(->|^)string(-map)?$", name) and chance(0.9):
            item = _CHARACTERS
        elif re.search(r"\dvector", name) and chance(0.9):
            item = _INTEGERS
        else:
            # A search finds only what is of its key's type.
            used = [each for each in self.items if each.test in self.tests]
            searches = self.row.result & types.FALSE and self.row.result != types.ANY
            others = [each for each in self.items if each not in used]
            item = self.g.choice(used if used and searches and chance(0.7) else others or used)
        self.tests.append(item.test)
        return item

    def _item(self):
        return self.g.choice(self._new_type().literals)

    def _contents(self, template):
        literals = self._new_type().literals
        count = self.g.choice((1, 3, 4, 4))
        return holes(count).format(
            *[template.format(self.g.choice(literals)) for _ in range(count)]
        )

    def _port(self, name):
        unit = "bytes" if re.search("u8|bytevector", self.row.name) else "text"
        way = "out" if re.search("write|display|newline|output", self.row.name) else "in"
        if self.g.chance(0.15):
            unit, way = self.g.choice(list(_PORTS))
        if way == "out":
            contents = "get-output-string" if unit == "text" else "get-output-bytevector"
            self.probes.append(f"(if (output-port-open? {name}) (note! ({contents} {name})))")
        return _PORTS[unit, way]
