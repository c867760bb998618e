"""Loops and recursion."""

from fuzz.forms.table import is_single, names_of, register, then
from fuzz.terms import ANY, BOOL, FLOAT, INT, UNIT, Function, ListOf, VectorOf, form, holes


@register(4)
def curried_recursion(g, type_, place):
    depth, carried, name = (
        g.variable(INT, "n"),
        g.variable(g.data_type()),
        g.variable(None, "f").name,
    )
    inside, n = place.within(depth, carried).share(2), depth.name
    return form(
        f"(letrec (({name} (lambda ({n}) (lambda ({carried.name}) (note! {carried.name})"
        f" (if (<= {n} 0) {{}} (({name} (- {n} 1)) {{}}))))))"
        f" (({name} (opaque 2)) {{}}) (({name} (opaque 0)) {{}}))",
        g.term(type_, inside),
        g.term(carried.type, inside),
        *[g.term(carried.type, place.share(8)) for _ in range(2)],
    )


@register(8, inert=True)
def counted_loop(g, type_, place):
    counter = g.variable(INT, "i")
    carried = [g.variable(g.type()) for _ in range(g.random.randint(1, 3))]
    carried[0] = carried[0]._replace(type=type_) if is_single(type_) else carried[0]
    step, turns = g.choice((1, 1, 1, -1, -1, 2, 5)), g.random.randint(0, 5)
    start = int(g.literal(INT))
    relation = g.choice(("=", ">=" if step > 0 else "<="))
    hide = g.choice(("{}", "{}", "(opaque {})")).format
    types, loop = [each.type for each in carried], g.variable(None, "loop").name
    inside = place.within(counter, *carried).share(2)
    bindings = " ".join(f"({each.name} {{}})" for each in carried)
    return form(
        f"(let {loop} (({counter.name} {hide(start)}) {bindings})"
        f" (if ({relation} {counter.name} {hide(start + step * turns)}) {{}}"
        f" ({loop} (+ {counter.name} {step}) {holes(len(carried))})))",
        *g.operands(types, place.share(4)),
        g.term(type_, inside.share(3)),
        *g.operands(types, inside),
    )


@register(6, inert=True)
def recursion(g, type_, place):
    """Procedures that call each other through a local that counts the depth down."""
    signature = Function(g.function_type().params[:3], type_)
    names = [g.variable(None, "rec").name for _ in range(g.choice((1, 2, 2, 3)))]
    place, bindings, parts = place.share(len(names) + 1), [], []
    hide = g.choice(("{}", "{}", "(opaque {})")).format
    for name in names:
        depth = g.variable(INT, "n")
        params = [g.variable(each) for each in signature.params]
        inside = place.within(depth, *params)
        callee = hide(names[names.index(name) - 1] if g.chance(0.7) else g.choice(names))
        again = f"({callee} (- {depth.name} 1) {holes(len(params))})"
        step = form(again, *g.operands(signature.params, inside.share(2)))
        if is_single(type_) and g.chance(0.6):
            result = g.variable(type_)
            after = g.term(type_, inside.within(result).share(2))
            step = form(f"(let (({result.name} {{}})) {{}})", step, after)
        elif isinstance(type_, ListOf):
            step = form("(cons {} {})", g.term(type_.item, inside.share(3).quiet()), step)
        head = names_of([depth, *params])
        bindings.append(f"({name} (lambda ({head}) (if (<= {depth.name} 0) {{}} {{}})))")
        parts += [g.term(type_, inside.share(3)), step]
    first = g.choice((names[0], names[0], f"(opaque {names[0]})"))
    return form(
        f"(letrec ({' '.join(bindings)}) ({first} {g.random.randint(0, 4)} {holes(len(params))}))",
        *parts,
        *g.operands(signature.params, place),
    )


@register(4, inert=True)
def state_machine(g, type_, place):
    """Procedures that tail-call themselves and later ones, entered in two ways from one place."""
    names = [g.variable(None, "state").name for _ in range(g.random.randint(2, 4))]
    place, bindings, parts = place.share(len(names) + 1), [], []
    for index, name in enumerate(names):
        depth, carried = g.variable(INT, "n"), g.variable(ANY)
        n, x, inside = depth.name, carried.name, place.within(depth, carried)
        later = names[index + 1 :]
        leave = f"({g.choice(later)} (opaque 1) {x})" if later else "{}"
        body = f"(if (<= {n} 0) {leave} ({name} (- {n} 1) {{}}))"
        bindings.append(f"({name} (lambda ({n} {x}) {body}))")
        parts += [] if later else [g.term(type_, inside)]
        parts.append(g.term(ANY, inside))
    first, second = g.random.sample(names, 2)
    return form(
        f"(letrec ({' '.join(bindings)}) (if {{}} ({first} (opaque 1) 0) ({second} (opaque 2) 1)))",
        *parts,
        g.term(BOOL, place),
    )


@register(4)
def traverse(g, type_, place):
    """The library's own loops. Chez Scheme maps in another order, which only effects can show."""
    item, place = g.choice((INT, FLOAT, ANY)), place.share(2)
    if isinstance(type_, ListOf | VectorOf):
        name = "map" if isinstance(type_, ListOf) else "vector-map"
        visit = g.procedure(Function((item,), type_.item), place._replace(inert=g.portable))
        return form(f"({name} {{}} {{}})", visit, g.term(type(type_)(item), place))
    name, container = g.choice((("for-each", ListOf), ("vector-for-each", VectorOf)))
    visit = g.procedure(Function((item,), UNIT), place)
    items, after = g.term(container(item), place.share(2)), g.term(type_, place.share(2))
    return form(f"(begin ({name} {{}} {{}}) {{}})", visit, items, after)


@register(4)
def producer_and_consumer(g, type_, place):
    """Loops that may be fused, unless their effects or errors would show it."""
    item, place = g.choice((INT, FLOAT, ANY)), place.share(3)
    counter, element, total = g.variable(INT, "i"), g.variable(item), g.variable(g.data_type())
    i = counter.name
    making, using = [place._replace(inert=g.chance(0.5)) for _ in range(2)]
    made, used = [f"(note! {each.name})" * g.chance(0.5) for each in (counter, element)]
    produced = form(
        f"(let make (({i} (opaque {g.choice((0, 1, 2, 3, 3))}))) (if (<= {i} 0) '()"
        f" (let ((first {{}})) {made} (cons first (make (- {i} 1))))))",
        g.term(item, making.within(counter)),
    )
    consumed = form(
        f"(let ((start {{}})) (let use ((items {{}}) ({total.name} start))"
        f" (if (null? items) {total.name}"
        f" (let (({element.name} (car items))) {used} (use (cdr items) {{}})))))",
        g.term(total.type, place.share(3)),
        produced,
        g.term(total.type, using.within(element, total)),
    )
    return form("(begin (note! {}) {})", consumed, g.term(type_, place))


@register(4)
def carried_structure(g, type_, place):
    """A pair or vector that only carries two values from one turn to the next."""
    first, second, place = g.variable(g.data_type()), g.variable(g.data_type()), place.share(3)
    make, read_first, read_second = g.choice(
        (
            ("cons", "(car state)", "(cdr state)"),
            ("list", "(car state)", "(cadr state)"),
            ("vector", "(vector-ref state 0)", "(vector-ref state 1)"),
        )
    )
    types, inside = (first.type, second.type), place.within(first, second)
    fields = f"let (({first.name} {read_first}) ({second.name} {read_second}))"
    return form(
        f"(let ((state (let turn ((n (opaque 2)) (state ({make} {{}} {{}}))) (if (= n 0) state"
        f" ({fields} (turn (- n 1) ({make} {{}} {{}})))))))"
        f" ({fields} (note! {first.name}) {{}}))",
        *g.operands(types, place),
        *g.operands(types, inside),
        g.term(type_, inside),
    )


@register(3, inert=True)
def tree_recursion(g, type_, place):
    """Two calls of itself, and a short base case, tested before each unless an effect is first."""
    place, result = place.share(3), g.variable(INT)
    base = g.choice(("n", "a", "1", "(+ a b)"))
    effect = "(display n)" if not place.inert and g.chance(0.5) else ""
    return form(
        f"(let (({result.name} (let tree ((n (opaque 3)) (a {{}}) (b 1)) {effect}"
        f" (if (< n 2) {base} (let ((left (tree (- n 1) b a)))"
        " (- left (tree (- n 2) (+ a 1) b))))))) {})",
        g.term(INT, place),
        g.term(type_, place.within(result)._replace(size=place.size * 2)),
    )


@register(2)
def returned_values(g, type_, place):
    """A recursion that takes apart the several values of its own call, and returns as many."""
    first, step = g.literal(g.choice((INT, FLOAT))), g.choice(("b (+ a n)", "(+ a 1) b", "b a"))
    statement = (
        f"(let () (define (both n) (if (= n 0) (values {first} 7)"
        f" (let-values (((a b) (both (- n 1)))) (values {step}))))"
        " (let-values (((a b) (both (opaque 2)))) (note! a) (note! b)))"
    )
    return then(g, statement, type_, place)


_STAGES = (
    "(lambda (x) (+ x n))",
    "(lambda (x) (* (inexact x) 0.5))",
    "(lambda (x) (if (< x n) n x))",
    "(lambda (x) (set! count (+ count 1)) count)",
    "(case-lambda ((x) (- x)) ((x y) y))",
    "abs",
)
# None of these can be inlined, so each keeps the call from being.
_OTHER_STAGES = ("(lambda all 7)", "(opaque (lambda (x) 8))")


@register(4)
def few_callees(g, type_, place):
    """A call through a closure that only a few small procedures reach."""
    stages = g.random.sample(_STAGES, g.random.randint(2, 3))
    stages += [g.choice(_OTHER_STAGES)] * g.chance(0.4)
    g.random.shuffle(stages)
    place = place.share(3)
    return form(
        f"(begin (let* ((n {{}}) (count 0) (stages (vector {' '.join(stages)})))"
        " (do ((i 0 (+ i 1)) (x 3 ((vector-ref stages i) x)))"
        " ((= i (vector-length stages)) (note! x)) (note! x))) {})",
        g.term(INT, place),
        g.term(type_, place),
    )
