"""Vectors and records that hold only flonums, or nearly so, and the roots that decide that."""

from fuzz.forms.table import register, then
from fuzz.terms import form

_FLONUMS = ("1.5", "-0.25", "1e-200", "3e100", "(if (< first-program 0) 1.0 2.5)")
_MAKERS = (
    "(make-vector 3 X)",
    "(vector X 0.5 X)",
    "(list->vector (list X 2.0 X))",
    "(vector-copy (make-vector 4 X) 1)",
    "(vector-map (lambda (x) (* x X)) (vector 1.0 2.0 4.0))",
)
# Each may make a web plain, or must work on a raw vector.
_USES = (
    "(vector-set! v 1 X)",
    "(vector-fill! v X 1 2)",
    "(vector-copy! v 1 w 0 2)",
    "(note! (vector->list v 1))",
    "(note! (vector-ref (if (< first-program 0) w v) 2))",
    "(note! (vector-ref (if (< first-program 0) v '#(1.0 2.0)) 1))",
    "(note! (vector-ref (if (< first-program 0) v (opaque w)) 1))",
    "(note! (equal? (list v) (list (if (< first-program 0) w (vector 1.5 1.5 1.5)))))",
    "(note! (equal? v '#(1.5 1.5 1.5)))",
    "(note! (vector-ref (vector-append v w) 4))",
    "(vector-set! v 0 7)",
    "(churn!)",
)


def _flonum(g):
    return g.choice(_FLONUMS)


def _filled(g, template):
    while "X" in template:
        template = template.replace("X", _flonum(g), 1)
    return template


@register(8)
def flonum_vectors(g, type_, place):
    if g.portable:  # Chez Scheme's procedures on vectors take no ranges.
        return None
    makers = [_filled(g, g.choice(_MAKERS)) for _ in range(2)]
    uses = [_filled(g, g.choice(_USES)) for _ in range(g.random.randint(1, 3))]
    uses.append("(write (list v w v))")
    return form(
        f"(let ((v {makers[0]}) (w {makers[1]})) {' '.join(uses)}"
        " (do ((i 0 (+ i 1))) ((= i 3)) (note! (vector-ref v i)) (note! (vector-ref w i))) {})",
        g.term(type_, place.share(2)),
    )


@register(3)
def flonum_field(g, type_, place):
    """The bits of 1e-300 look like a pair's address."""
    made = f"(make-point@ (list 1) 2 {g.choice(('1e-300', _flonum(g)))})"
    statement = f"(let ((p {made})) (churn!) (write p) (note! (point-weight@ p)))"
    return not g.portable and then(g, statement, type_, place)


# The counter's start, step and last test. The first four pass every index.
_COUNTS = (
    *(("0", "(+ i 1)", "(= i n)"), ("0", "(+ i 1)", "(>= i (vector-length v))")),
    *(("(- n 1)", "(- i 1)", "(< i 0)"), ("0", "(+ 1 i)", "(> i (- n 1))")),
    *(("1", "(+ i 1)", "(= i n)"), ("0", "(+ i 2)", "(>= i n)")),
    *(("(- n 1)", "(- i 1)", "(<= i 0)"), ("0", "(+ i 1)", "(= i (- n 1))")),
)
# The first two store at the index, and do nothing else with the vector.
_TURNS = (
    "(vector-set! v i X)",
    "(if (odd? i) (vector-set! v i X) (vector-set! v i 2.0))",
    "(if (odd? i) (vector-set! v i X))",
    "(vector-set! v (quotient i 2) X)",
    "(note! (vector-ref v (- n 1))) (vector-set! v i X)",
    "(peek) (vector-set! v i X) (peek)",
)


@register(6)
def filled_vector(g, type_, place):
    """A loop that replaces all of a new vector's zeros before they are read, or nearly does."""
    flaw = g.choice(("none", "count", "turn"))
    start, step, test = g.choice(_COUNTS[4:] if flaw == "count" else _COUNTS[:4])
    turn = _filled(g, g.choice(_TURNS[2:] if flaw == "turn" else _TURNS[:2]))
    return form(
        "(let* ((n (opaque 4)) (v (make-vector n 0))"
        " (peek (lambda () (do ((j 0 (+ j 1))) ((= j n)) (note! (vector-ref v j))))))"
        f" (do ((i {start} {step})) ({test}) {turn}) (peek) {{}})",
        g.term(type_, place.share(2)),
    )


@register(3)
def signed_root(g, type_, place):
    """A root that is real only if the sign of its operand was inferred rightly."""
    if g.portable:
        return None

    def number(depth):
        if depth == 0:
            return g.choice(("x", "x", "y", "2.0", "0.0", "-0.0", "3", "1/2", "(car p)"))
        operator = g.choice(("+", "*", "*", "/", "-", "min", "abs", "square", "expt"))
        if operator in ("abs", "square"):
            return f"({operator} {number(depth - 1)})"
        if operator in ("expt", "/"):
            others = ("2", "3", "-1", "0.5") if operator == "expt" else ("y", "-0.0", "(abs y)")
            return f"({operator} {number(depth - 1)} {g.choice(others)})"
        return f"({operator} {number(depth - 1)} {number(g.random.randrange(depth))})"

    x, y = [g.choice(("-1.5", "2.5", "-0.0", "4.0")) for _ in range(2)]
    test = g.choice(("#t", "#t", "(> r 0)", "(not (< r 0.0))", "(>= r -2.0)", "(< r 1)"))
    return form(
        f"(let* ((x (if (< first-program 0) 1.0 {x})) (y (if (< first-program 0) 1.0 {y}))"
        f" (p (list x)) (r {number(g.choice((1, 2)))}))"
        f" (if (and (real? r) {test}) (probe ({g.choice(('sqrt', 'log'))} r) real?)) {{}})",
        g.term(type_, place.share(2)),
    )


@register(2)
def fixnum_beside_flonum(g, type_, place):
    """Comparisons, powers and quotients whose fast forms hold only for some operands."""
    if g.portable:
        return None
    fixnums = "9007199254740993 -9007199254740993 9007199254740992 3 -6 2 0"
    flonums = "9007199254740992.0 -9007199254740992.0 -1.0 -0.0 2.5 +inf.0"
    uses = (
        *[f"({name} {order})" for name in ("=", "<", ">=") for order in ("n x", "x n")],
        *("(expt x n)", "(expt n x)", "(expt x 2)", "(expt (- x) 0.5)", "(expt n 2)", "(expt n 3)"),
        *("(/ n 2)", "(/ n 3)", "(finite? x)", "(infinite? x)", "(nan? (* x 0.0))"),
    )
    inner = f"(lambda (x) (note! (list {' '.join(g.random.sample(uses, 5))})))"
    loops = f"(for-each (lambda (n) (for-each {inner} '({flonums}))) '({fixnums}))"
    return then(g, loops, type_, place)


@register(2)
def flonums_in_closure(g, type_, place):
    """Two flonums and a list, in a closure and in one inside it, across collections."""
    first, second = [f"(if (opaque #t) {g.choice(('1e-300', _flonum(g)))} 1.5)" for _ in range(2)]
    made = "(lambda (n) (note! items) (note! x) (lambda () (note! (+ x y)) (note! items) y))"
    statement = (
        f"(let* ((items (opaque (list 1))) (x {first}) (y {second}) (outer (opaque {made})))"
        " (churn!) (let ((inner (opaque (outer 0)))) (churn!) (note! (inner))))"
    )
    return then(g, statement, type_, place)


@register(2)
def records_from_two_places(g, type_, place):
    """One holds a number and the other a list, until a store that may not know which it has."""
    target = g.choice(("one", "(opaque one)", "(if (opaque #t) one two)", "(car (list one two))"))
    if g.kind.captures and g.choice((True, False)):  # The analysis loses sight of what is raised.
        target = "(guard (caught (#t caught)) (raise one))"
    statement = (
        "(let ((one (make-point@ 1 2 0.5)) (two (make-point@ (list 1) 2 0.5)))"
        f" (set-point-item!@ {target} {g.choice(('#f', '(vector)', '2.5'))})"
        " (note! (exact-integer? (point-item@ one))) (note! (pair? (point-item@ two))))"
    )
    return then(g, statement, type_, place)
