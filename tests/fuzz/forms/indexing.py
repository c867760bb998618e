"""Counted loops over vectors and their kin, with indexes at the edges or just beyond them."""

from fuzz.forms.table import register
from fuzz.terms import ANY, FLOAT, INT, UNIT, VectorOf, form

# The start, the test for the end, the step and the index of a loop. I is its counter, N the length.
_WITHIN = (
    *[("0", f"({test} I N)", 1, "I") for test in ("=", ">=")],
    ("0", "(>= I N)", 2, "I"),
    ("0", "(>= I (- N 1))", 1, "(+ I 1)"),
    ("0", "(>= (+ I 1) N)", 2, "(+ I 1)"),
    ("1", "(>= I N)", 1, "(- I 1)"),
    ("1", "(> I N)", 1, "(- I 1)"),
    ("(- N 1)", "(< I 0)", -1, "I"),
    ("N", "(= I 0)", -1, "(- I 1)"),
    ("0", "(>= I N)", 1, "(- N I 1)"),
    ("0", "(>= I N)", 1, "(quotient (+ I N) 2)"),
    ("0", "(>= I N)", 1, "(modulo (- I 1) N)"),
)
# Each turn indexes the container, so even a loop that misses its end stops there.
_BEYOND = (
    ("0", "(> I N)", 1, "I"),
    ("0", "(= I N)", 2, "I"),
    ("1", "(= I N)", 1, "I"),
    *[("0", f"({test} I (- N 1))", 1, "(+ I 1)") for test in ("=", ">")],
    ("0", "(>= I N)", 1, "(+ I 1)"),
    ("0", "(>= I N)", 1, "(- I 1)"),
    ("-1", "(>= I N)", 1, "I"),
    ("N", "(< I 0)", -1, "I"),
    ("(- N 1)", "(< I -1)", -1, "I"),
    ("(- N 1)", "(< I 0)", -1, "(- I 1)"),
    ("0", "(>= I N)", 1, "(- N I)"),
    ("0", "(>= I N)", 1, "(* I 2)"),
    ("0", "(>= I N)", 1, "(remainder (- I 1) N)"),
    ("0", "(= I 3)", 1, "I"),
)
# How to make one of some SIZE, and the names that measure, read and write it; and an item.
_CONTAINERS = (
    ("(make-vector SIZE 7)", "vector-length", "vector-ref", "vector-set!", "1.5"),
    ("(make-string SIZE #\\a)", "string-length", "string-ref", "string-set!", "#\\b"),
    (
        "(make-bytevector SIZE 7)",
        *("bytevector-length", "bytevector-u8-ref", "bytevector-u8-set!", "255"),
    ),
)
_FLONUMS = (
    "(make-f64vector SIZE 0.5)",
    *("f64vector-length", "f64vector-ref", "f64vector-set!", "2.5"),
)


def _loop(g, counter, length, risky):
    """The counter's clause of a `do`, its test, and the index."""
    start, done, step, index = g.choice(_BEYOND if risky else _WITHIN)
    parts = (f"(I {start} (+ I {step}))", done, index)
    return [part.replace("I", counter).replace("N", length) for part in parts]


@register(8)
def indexed_loop(g, type_, place):
    item, place = g.choice((INT, FLOAT, ANY)), place.share(3)
    vector, element, counter = g.variable(VectorOf(item)), g.variable(item), g.variable(INT, "i")
    v, risky = vector.name, g.chance(0.6) and g.takes_risk()
    counting, done, index = _loop(g, counter.name, f"(vector-length {v})", risky)
    if g.chance(0.4):
        # With no call in it, and a sum that changes type, the loop goes from version to version.
        total = f"(total 0 (if (pair? (vector-ref {v} {index})) 1.5 (+ total 2.5)))"
        loop = form(f"(do ({counting} {total}) ({done} (note! total)))")
    else:
        loop = form(
            f"(do ({counting}) ({done})"
            f" (let (({element.name} (vector-ref {v} {index}))) (note! {element.name}) {{}}))",
            g.term(UNIT, place.within(vector, counter, element)),
        )
    return form(
        f"(let (({v} {{}})) {{}} {{}})",
        g.term(vector.type, place),
        g.attempt(loop, "(note! 'failed)") if risky else loop,
        g.term(type_, place.within(vector)),
    )


@register(6)
def sized_loop(g, type_, place):
    """Over a container of a size that is not known, perhaps empty, or as far as another goes."""
    make, length, read, write, item = g.choice(_CONTAINERS + (() if g.portable else (_FLONUMS,)))
    risky = g.chance(0.6) and g.takes_risk()
    limit, other_size = g.choice(("size", f"({length} items)")), "size"
    if mismatched := risky and g.chance(0.3):
        limit, other_size = f"({length} others)", g.choice(("(+ size 1)", "(opaque 5)"))
    counting, done, index = _loop(g, "i", limit, risky and not mismatched)
    visit = g.choice(
        (
            f"(note! ({read} items {index}))",
            f"({write} items {index} {item})",
            f"({write} others {index} ({read} items {index}))",
            f"(do ((j {index} (- j 1))) ((< j 0)) ({write} items j {item}))"
            f" (note! ({read} items {index}))",
        )
    )
    loop = form(f"(do ({counting}) ({done} (note! i)) {visit})")
    size = g.choice(("{}", "(opaque {})", "(modulo (opaque {}) 8)")).format(g.random.randint(0, 4))
    return form(
        f"(let* ((size {size}) (items {make.replace('SIZE', 'size')})"
        f" (others {make.replace('SIZE', other_size)})) {{}}"
        f" (if (> size 0) (note! ({read} items (- size 1)))) {{}})",
        g.attempt(loop, "(note! 'failed)") if risky else loop,
        g.term(type_, place.share(2)),
    )
