"""Deep recursion and large data, within the heap limit that every program runs under.

`(large n)` is n, or a small number where n would be too slow. So nothing that is printed here may
depend on it.
"""

from fuzz.forms.table import register
from fuzz.terms import ANY, CELL, FLOAT, INT, RECORD, STRING, form

_HELD = (INT, FLOAT, STRING, CELL, RECORD, ANY)


def _then(g, template, type_, place):
    """Runs `template`, in which `held` is some value, and goes on to a term of the type."""
    return form(
        f"(begin (let ((held {{}})) {template}) {{}})",
        g.term(g.choice(_HELD), place.share(4)),
        g.term(type_, place.share(2)),
    )


@register(2)
def deep_recursion(g, type_, place):
    """Deeper than the C stack goes, with values that must outlive each call."""
    down = g.choice(("down", "down", "(opaque down)"))
    bottom = "(begin (note! held) 0)"
    if g.kind.captures and g.chance(0.5):
        bottom = "(call/cc (lambda (k) (set! again k) 0))"
    step = g.choice(
        (
            "(+ 1 DEEPER)",
            "((opaque (lambda (below) (+ below 1))) DEEPER)",
            "(let* ((mine (cons n held)) (below DEEPER)) (+ below (- (car mine) n -1)))",
            "(let* ((half (* n 0.5)) (below DEEPER)) (if (= (+ half half) n) (+ below 1) 0))",
            "(let* ((a (opaque n)) (b (vector n)) (c (list n)) (d (+ a 1)) (below DEEPER))"
            " (+ below (- d a) (- (vector-ref b 0) (car c))))",
        )
    ).replace("DEEPER", f"({down} (- n 1))")
    template = (
        "(let ((depth (large 280000)) (again #f))"
        f" (define (down n) (if (= n 0) {bottom} {step}))"
        " (note! (- (down depth) depth)) (note! held)"
        " (if again (let ((k again)) (set! again #f) (k 1))))"
    )
    return _then(g, template, type_, place)


# How to make an object, to store NEW in it once it is OLD, and to read that back.
_STORES = (
    ("(cons 0 0)", "(set-car! OLD NEW)", "(car OLD)"),
    ("(cons 0 0)", "(set-cdr! OLD NEW)", "(cdr OLD)"),
    ("(make-vector 3 0)", "(vector-set! OLD 2 NEW)", "(vector-ref OLD 2)"),
    ("(make-vector (large 50000) 0)", "(vector-set! OLD 2 NEW)", "(vector-ref OLD 2)"),
    # This one is too large for the nursery, so it is old from the start.
    ("0", "(set! OLD (make-vector (large 1000000) NEW))", "(vector-ref OLD 2)"),
    ("(make-vector 3 0)", "(vector-fill! OLD NEW)", "(vector-ref OLD 1)"),
    ("(make-point@ 0 0 0.5)", "(set-point-item!@ OLD NEW)", "(point-item@ OLD)"),
    ("0", "((opaque (lambda () (set! OLD NEW))))", "OLD"),
)
_YOUNG = ("(list held 1)", "(vector held)", "(* (opaque 3) 1e300)", "(make-string 2 #\\n)")


@register(3)
def old_holds_young(g, type_, place):
    """Stores new objects in some that have survived collections, and collects again."""
    bindings = stores = notes = ""
    for name, (make, store, read) in zip(("one", "two"), g.random.sample(_STORES, 2), strict=True):
        bindings += f"({name} (opaque {make}))"
        stores += store.replace("OLD", name).replace("NEW", f"(opaque {g.choice(_YOUNG)})")
        notes += f"(note! {read.replace('OLD', name)})"
    return _then(g, f"(let ({bindings}) (churn!) {stores} (churn!) {notes})", type_, place)


@register(1)
def long_list(g, type_, place):
    """Built across collections, by a recursion that may become a loop."""
    item = g.choice(("held", "(cons n held)", "(vector n held)"))
    use = g.choice(("items", "(reverse items)", "(map (lambda (x) x) items)", "(append items '())"))
    template = (
        "(let* ((count (large 150000))"
        f" (items (let make ((n count)) (if (= n 0) '() (cons {item} (make (- n 1)))))))"
        f" (churn!) (note! (- (length {use}) count)) (note! (list-tail items (- count 2))))"
    )
    return _then(g, template, type_, place)


@register(1)
def stream(g, type_, place):
    """Passes through more data than the heap holds, unless something keeps the stream's head."""
    delay, force = g.choice((("(lambda () REST)", "(NEXT)"), ("(delay REST)", "(force NEXT)")))
    rest = delay.replace("REST", "(from (+ n 1))")
    template = (
        f"(let () (define (from n) (cons (make-vector 200 held) {rest}))"
        " (define (skip items n) (if (= n 0) (vector-ref (car items) 0)"
        f" (skip {force.replace('NEXT', '(cdr items)')} (- n 1))))"
        " (let* ((head (from 0)) (last (skip head (large 50000)))) (note! last)))"
    )
    return _then(g, template, type_, place)
