"""Counted loops without calls, long enough for their bare copies and vector instructions.

Their containers may be one object, and what looks invariant may be changed by the loop.
"""

from typing import NamedTuple

from fuzz.forms.table import register
from fuzz.terms import form


class Family(NamedTuple):
    """A kind of container. `first` is its element I at the start."""

    prefix: str
    zero: str
    first: str
    is_real: bool


_PORTABLE = (
    Family("", "0", "(* I I)", False),
    Family("", "0.0", "(+ I 0.5)", True),
    Family("", "0.0", "(* (+ I 1) 1e-200)", True),
)
_NUMERIC = (
    *[Family("f64", "0.0", "(* I 1.25)", True)] * 3,
    Family("f32", "0.0", "(* I 0.1)", True),
    Family("s64", "0", "(+ I 1152921504606846970)", False),
    Family("s32", "0", "(- 5 I)", False),
    Family("u8", "0", "(+ I 1)", False),
)
# The start, the test for the end, and the next value of `i`. All stay from 1 to n - 2.
_COUNTS = (
    *[("1", done, "(+ i 1)") for done in ("(= i (- n 1))", "(>= (+ i 1) n)", "(> i (- n 2))")] * 2,
    ("1", "(>= i (- n 1))", "(+ i 2)"),
    ("1", "(>= i (- n 1))", "(+ i k)"),
    ("1", "(>= i (- n i))", "(+ i 1)"),
    ("(- n 2)", "(< i 1)", "(- i 1)"),
    ("(- n 2)", "(zero? i)", "(- i 1)"),
)
_INDEXES = (*["i"] * 4, "(+ i 1)", "(- i 1)", "(- n i 1)", "k", "(+ k 3)", "(+ i (- k 1))")
_WILD_INDEXES = ("(+ i 2)", "(- i 2)", "(* i 2)", "(* i k k)", "(- n i 3)", "j")
# The start and the next value of `j`, which may overflow on the way.
_COMPANIONS = (("0", "(+ j 1)"), ("1152921504606846960", "(+ j 3)"), ("2", "(- j k)"))
# What may change in the middle of the loop. Each is read as if it were invariant.
_CHANGES = (
    "(vector-set! (vector-ref tables 0) 0 b)",
    "(vector-set! same-table 0 b)",
    "(set-car! cell b)",
    "(set! held b)",
    "(vector-fill! table b)",
)


class _Kernel:
    def __init__(self, g):
        self.g = g
        self.family = g.choice(_PORTABLE + (() if g.portable else _NUMERIC * 2))
        self.risky = g.chance(0.3) and g.takes_risk()
        self.holders = ["a", "b"]
        if g.chance(0.4):
            self.holders += ["(vector-ref table 0)"] * 3 + ["(car cell)", "held"]

    def place(self):
        is_wild = self.risky and self.g.chance(0.3)
        index = self.g.choice(_WILD_INDEXES if is_wild else _INDEXES)
        return f"{self.g.choice(self.holders)} {index}"

    def number(self, depth):
        g, is_real = self.g, self.family.is_real
        if depth == 0:
            if g.chance(0.75):
                return f"({self.family.prefix}vector-ref {self.place()})"
            return g.choice(("0.5", "scale", "scale") if is_real else ("i", "k", "j"))
        if g.chance(0.15):
            return f"({g.choice(('-', 'abs'))} {self.number(depth - 1)})"
        operator = g.choice(("+", "-", "*", "+") if is_real else ("+", "-", "min", "max"))
        return f"({operator} {self.number(g.random.randrange(depth))} {self.number(depth - 1)})"

    def statement(self):
        g, value = self.g, self.number(self.g.choice((0, 1, 1, 2)))
        if self.family.prefix in ("u8", "s32", "s64") and not self.risky:
            value = f"(modulo {value} 256)"
        store = f"({self.family.prefix}vector-set! {self.place()} {value})"
        test = g.choice(("(< (+ i 3) n)", "(> i 2)", "(odd? i)", f"(< {self.number(0)} 9)"))
        return f"(if {test} {store})" if g.chance(0.2) else store

    def loop(self):
        g = self.g
        start, done, following = g.choice(_COUNTS)
        body = [self.statement() for _ in range(g.choice((1, 1, 2)))]
        if len(self.holders) > 2 and g.chance(0.6):
            body.append(g.choice(("{}", "(if (= i 3) {})")).format(g.choice(_CHANGES)))
        total = f"(+ total {self.number(0)})" if g.chance(0.3) else "total"
        j_start, j_following = g.choice(_COMPANIONS)
        return (
            f"(do ((i {start} {following}) (j {j_start} {j_following}) (total 0 {total}))"
            f" ({done} (note! i) (note! j) (note! total)) {' '.join(body)})"
        )


@register(8)
def kernel(g, type_, place):
    made = _Kernel(g)
    family, hide = made.family, g.choice(("{}", "(opaque {})", "(+ (* 0 first-program) {})")).format
    vector = f"{family.prefix}vector"
    new = (
        f"(let ((v (make-{vector} n {family.zero})))"
        f" (do ((i 0 (+ i 1))) ((= i n) v) ({vector}-set! v i {family.first.replace('I', 'i')})))"
    )
    first = g.choice((new, new, f"(opaque {new})"))
    second = g.choice((new, new, "a", "(if (< first-program 0) " + new + " a)"))
    show = f"(do ((i 0 (+ i 1))) ((= i n)) (note! ({vector}-ref a i)) (note! ({vector}-ref b i)))"
    loop = form(made.loop())
    return form(
        f"(let* ((n {hide(g.random.randint(6, 16))}) (k {hide(g.choice((1, 2)))})"
        f" (scale {g.choice(('1.5', '(opaque 0.25)', '(inexact (opaque 3))'))})"
        f" (a {first}) (b {second}) (table (vector a b)) (tables (vector table)) (cell (list a))"
        f" (same-table (if (< first-program 0) (vector a) table)) (held a)) {{}} {show} {{}})",
        g.attempt(loop, "(note! 'failed)") if made.risky else loop,
        g.term(type_, place.share(4)),
    )


@register(3)
def calls_in_a_loop(g, type_, place):
    """A procedure that is too large for cp0, calls another, and is called twice in each turn."""
    sums = " ".join(f"(* a {g.random.randint(1, 9)}) (- b {n})" for n in range(g.choice((6, 8))))
    return form(
        f"(letrec* ((mix (lambda (a b) (modulo (+ {sums}) 1009)))"
        f" (pick (lambda (a b) (if (odd? a) (mix b a) (- (mix a b) {sums})))))"
        " (note! (do ((i 0 (+ i 1)) (total (opaque 1) (+ (pick i total) (pick total 2))))"
        f" ((= i {g.random.randint(1, 5)}) total))) {{}})",
        g.term(type_, place.share(2)),
    )


@register(2)
def moving_target(g, type_, place):
    """A loop that replaces the vector which it reads, perhaps under another name for its holder."""
    read, change = g.choice(
        (("(car cell)", "(set-car! cell b)"), ("(vector-ref table 0)", "(vector-set! alias 0 b)"))
    )
    return form(
        f"(let* ((n (+ (* 0 first-program) {g.random.randint(4, 12)}))"
        " (a (make-vector n 1)) (b (make-vector n 2)) (cell (list a)) (table (vector a))"
        " (alias (if (< first-program 0) (vector a) table)))"
        f" (note! (do ((i 0 (+ i 1)) (total 0 (+ total (vector-ref {read} i)))) ((= i n) total)"
        f" (if (= i 2) {change})))"
        " (note! (eq? (car cell) (vector-ref table 0))) (opaque cell) {})",
        g.term(type_, place.share(2)),
    )


@register(2)
def overlapping_lanes(g, type_, place):
    """An element-wise loop in which each turn may read what the turn before has stored."""
    if g.portable:
        return None
    return form(
        f"(let* ((n (+ (* 0 first-program) {g.random.randint(6, 16)})) (a (make-f64vector n 1.5))"
        " (b (if (< first-program 0) (make-f64vector n 0.5) a)))"
        " (do ((i 1 (+ i 1))) ((= i n)) (f64vector-set! a i (* 2.0 (f64vector-ref b (- i 1)))))"
        " (note! (f64vector-ref a (- n 1))) {})",
        g.term(type_, place.share(2)),
    )
