"""Functions so wide or so long that they are packed or cut. Each costs much, so they are rare."""

from fuzz.forms.table import register, then


@register(1)
def many_live_variables(g, type_, place):
    """Over a hundred, some assigned, which are used in branches, in a loop and in a closure."""
    if not g.chance(0.12):
        return None
    names = [f"w{number}" for number in range(g.random.randrange(105, 150))]
    values = ("(opaque N)", "(opaque N.5)", "(if (opaque #t) (opaque N) 0)", "(car (opaque '(N)))")
    bindings = [f"({name} {g.choice(values).replace('N', name[1:])})" for name in names]
    again = ""
    if g.kind.captures and g.chance(0.5):
        capture = "(back (call/cc (lambda (k) (set! again k) 0)))"
        bindings.insert(g.random.randrange(len(bindings)), capture)
        again = "(if again (let ((k again)) (set! again #f) (set! entered #t) (k 1)))"
    uses = (
        "(note! (list SOME))",
        "(if (opaque #f) (note! (list SOME)) (note! (+ SOME)))",
        "(do ((i 0 (+ i 1))) ((= i (opaque 2))) (set! ONE (+ i SOME)))",
        "(note! ((opaque (lambda () (+ ALL)))))",
    )
    body = [
        use.replace("SOME", " ".join(g.random.sample(names, 5)))
        .replace("ONE", g.choice(names))
        .replace("ALL", " ".join(names))
        for use in g.random.choices(uses, k=4)
    ]
    whole = f"(let* ({' '.join(bindings)}) {' '.join(body)} (note! (- {' '.join(names)})) {again})"
    return then(g, f"(let ((again #f) (entered #f)) {whole} (note! entered))", type_, place)


@register(1)
def deep_operands(g, type_, place):
    """Conditional operands, each inside the last, which read and assign the variables around."""
    if not g.chance(0.5):
        return None
    levels = (
        "(+ d (if (opaque #t) (let ((d (opaque N))) INNER) d))",
        "(let ((e (if (opaque #f) 0 (begin (set! total (+ total d)) INNER)))) (- e total))",
        "(- (let again ((i 0)) (if (< i (opaque 2)) (again (+ i 1)) INNER)) d)",
    )
    # A loop is a procedure, in which the count of conditionals starts again.
    levels = levels[: g.choice((2, 2, 3))]
    whole = "(begin (note! total) d)"
    for number in range(g.random.randrange(20, 45)):
        whole = g.choice(levels).replace("(opaque N)", f"(opaque {number})").replace("INNER", whole)
    return then(g, f"(note! (let ((d (opaque 1.5)) (total 0)) {whole}))", type_, place)


@register(1)
def huge_loop(g, type_, place):
    """A long `case` in a loop, or a long body with branches and inner loops."""
    if not g.chance(0.15):
        return None
    start = g.choice(("1", "1.5", "1152921504606846900"))
    if g.chance(0.5):
        steps = (
            "(again (cdr code) (+ b N) (- a 1))",
            "(again (cdr code) (+ a (opaque N)) (- b 2))",
        )
        clauses = [f"(({n}) {g.choice(steps).replace('N', str(n))})" for n in range(180)]
        code = " ".join([str(g.random.randrange(182)) for _ in range(12)])
        body = f"(if (null? code) (list a b) (case (car code) {' '.join(clauses)} (else (- a b))))"
        loop = f"(let again ((code (opaque '({code}))) (a (opaque {start})) (b 2)) {body})"
    else:
        steps = (
            *["(a (+ a b N))", "(b (- N b))"] * 8,
            "(a (if (< b N) (- a turn) (opaque a)))",
            "(b (do ((i 0 (+ i 1)) (c b (+ c i))) ((= i turn) c)))",
        )
        bindings = [g.choice(steps).replace("N", str(n)) for n in range(280)]
        body = f"(if (= turn 3) (list a b) (let* ({' '.join(bindings)}) (again (+ turn 1) a b)))"
        loop = f"(let again ((turn (opaque 0)) (a (opaque {start})) (b (opaque 2))) {body})"
    return then(g, f"(note! {loop})", type_, place)
