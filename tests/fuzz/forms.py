"""The binding and control forms. Each makes a term of any type, or None if it cannot."""

from typing import NamedTuple

from fuzz import operations
from fuzz.terms import (
    ANY,
    BOOL,
    CELL,
    FLOAT,
    INT,
    REAL,
    RECORD,
    STRING,
    UNIT,
    Function,
    Jump,
    ListOf,
    Term,
    Values,
    VectorOf,
    form,
    holes,
    simplest,
)


class Form(NamedTuple):
    make: object
    weight: int
    # May stand where an inert term is wanted, given inert parts.
    inert: bool


FORMS = []


def register(weight, inert=False):
    return lambda make: FORMS.append(Form(make, weight, inert)) or make


def is_single(type_):
    return type_ != UNIT and not isinstance(type_, Values)


def names_of(variables):
    return " ".join(variable.name for variable in variables)


@register(8, inert=True)
def conditional(g, type_, place):
    place = place.share(3)
    test = g.term(g.choice((BOOL, BOOL, ANY)), place)
    if g.chance(0.3):
        test = form(g.choice(("(and {} {})", "(or {} {})")), test, g.term(BOOL, place))
    return form("(if {} {} {})", test, g.term(type_, place), g.term(type_, place))


@register(5, inert=True)
def dispatch(g, type_, place):
    """A test of a value's type, after which the value is used as such."""
    narrow, test = g.choice(
        (
            (INT, "(exact-integer? X)"),
            (FLOAT, "(and (real? X) (inexact? X))"),
            (REAL, "(real? X)"),
            (RECORD, "(point?@ X)"),
            (STRING, "(string? X)"),
            (VectorOf(ANY), "(vector? X)"),
        )
    )
    place, variable = place.share(3), g.variable(ANY)
    return form(
        f"(let (({variable.name} {{}})) (if {test.replace('X', variable.name)} {{}} {{}}))",
        g.term(ANY, place),
        g.term(type_, place.within(variable._replace(type=narrow))),
        g.term(type_, place.within(variable)),
    )


@register(12, inert=True)
def let(g, type_, place):
    variable = g.variable(g.type(), mutable=g.chance(0.4))
    value = g.term(variable.type, place.share(3))
    body = g.term(type_, place.within(variable)._replace(size=place.size * 2 // 3))
    if is_single(type_) and not place.inert and g.chance(0.5):
        body = form(f"(let ((result {{}})) (note! {variable.name}) result)", body)
    return form(f"(let (({variable.name} {{}})) {{}})", value, body)


@register(4)
def copy_then_assign(g, type_, place):
    variable, place = g.variable(g.data_type(), mutable=True), place.share(3)
    x, copy = variable.name, g.variable(variable.type)
    inside = place.within(variable, copy)
    shown = g.choice(
        (
            "(set! X {}) (note! COPY)",
            "(let ((old X)) (note! (cons (begin (set! X {}) 0) old)))",
            "(let ((old X)) (note! (cons old (begin (set! X {}) 0))))",
            "(let ((get (let ((old X)) (lambda () old)))) (set! X {}) (note! (get)))",
        )
    )
    shown = shown.replace("X", x).replace("COPY", copy.name)
    return form(
        f"(let* (({x} {{}}) ({copy.name} {x})) {shown} (note! {x}) {{}})",
        g.term(variable.type, place),
        g.term(variable.type, inside),
        g.term(type_, inside),
    )


@register(5)
def at_the_edge(g, type_, place):
    """A sum or a product that just stays a fixnum, or just does not."""
    variable = g.variable(INT)
    start = g.choice((2**60 - 1, 2**60 - 2, -(2**60), 2**59, 2**30))
    hidden = g.choice((f"(opaque {start})", f"(if (< first-program 0) 0 {start})"))
    operation = g.choice(
        ("(+ x 1)", "(+ x 2)", "(+ x x)", "(- x 1)", "(- x)", "(* x 2)", "(* x x)")
    )
    return form(
        f"(let* ((x {hidden}) ({variable.name} {operation})) (note! {variable.name}) {{}})",
        g.term(type_, place.within(variable).share(1)),
    )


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
def local_procedure(g, type_, place):
    """One that the body is likely to call, perhaps curried."""
    signature = Function(g.function_type().params, type_)
    if g.chance(0.25):
        signature = Function((g.data_type(),), signature)
    pure, place = place.inert or g.chance(0.3), place.share(2)
    variable = g.variable(signature, "f", pure=pure)
    value = g.procedure(signature, place._replace(inert=pure))
    inside = place.within(variable)
    body = g.term(type_, inside)
    if call := not place.inert and g.call(UNIT, inside.share(3)):
        body = form("(begin {} {})", call, body)
    return form(f"(let () (define {variable.name} {{}}) {{}})", value, body)


@register(10)
def sequence(g, type_, place):
    return form("(begin {} {})", g.term(UNIT, place.share(3)), g.term(type_, place.share(2)))


@register(2)
def assign_procedure(g, type_, place):
    found = [each for each in place.scope if each.mutable and isinstance(each.type, Function)]
    if not found:
        return None
    variable, place = g.choice(found), place.share(2)
    value = g.procedure(variable.type, place, f"(if (tick!) {{}} {simplest(variable.type.result)})")
    return form(f"(begin (set! {variable.name} {{}}) {{}})", value, g.term(type_, place))


@register(3, inert=True)
def opaque(g, type_, place):
    return is_single(type_) and form("(opaque {})", g.term(type_, place.share(1)))


@register(4)
def apply_term(g, type_, place):
    signature = Function(g.function_type().params, type_)
    return form(
        f"({holes(len(signature.params) + 1)})", *g.operands((signature, *signature.params), place)
    )


@register(1, inert=True)
def identity(g, type_, place):
    if type_ not in (BOOL, ANY):
        return None
    if g.chance(0.3):
        maker = "(make (lambda (i) (lambda (x) (if (pair? x) i 0))))"
        return form(
            f"(let ({maker} (i {{}})) (eqv? (make i) (make (+ i 1))))", g.term(INT, place.share(1))
        )
    value = g.term(g.choice((g.function_type(), CELL, RECORD)), place.share(1))
    return form("(let ((x {})) (eq? x (opaque x)))", value)


@register(4, inert=True)
def receive(g, type_, place):
    results, place = g.values_type(), place.share(2)
    variables = [g.variable(part, mutable=g.chance(0.1)) for part in results.parts]
    names = names_of(variables)
    template = g.choice(
        (
            f"(let-values ((({names}) {{}})) {{}})",
            f"(call-with-values (lambda () {{}}) (lambda ({names}) {{}}))",
            f"(call-with-values (lambda () {{}}) (opaque (lambda ({names}) {{}})))",
        )
    )
    return form(template, g.term(results, place), g.term(type_, place.within(*variables)))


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


@register(8)
def indexed_loop(g, type_, place):
    """Often just out of bounds. Each turn indexes the vector, so the loop ends or fails."""
    item = g.choice((INT, FLOAT, ANY))
    vector, element, counter = g.variable(VectorOf(item)), g.variable(item), g.variable(INT, "i")
    v, i = vector.name, counter.name
    length = f"(vector-length {v})"
    last = f"(- {length} 1)"
    start, done, step, index = g.choice(
        (
            *[("0", f"({test} {i} {length})", 1, i) for test in ("=", ">=", ">")],
            *[("0", f"({test} {i} {length})", 2, i) for test in ("=", ">=")],
            *[("0", f"({test} {i} {last})", 1, f"(+ {i} 1)") for test in ("=", ">=", ">")],
            *[(first, f"(>= {i} {length})", 1, f"(- {i} 1)") for first in "01"],
            *[(first, f"(< {i} 0)", -1, i) for first in (last, length)],
            (length, f"(= {i} 0)", -1, f"(- {i} 1)"),
            ("0", f"(>= {i} {length})", 1, f"(+ {i} 1)"),
            ("0", f"(= {i} 3)", 1, i),
        )
    )
    place = place.share(3)
    if g.chance(0.4):
        # With no call in it, and a sum that changes type, the loop goes from version to version.
        total = f"(total 0 (if (pair? (vector-ref {v} {index})) 1.5 (+ total 2.5)))"
        loop = form(f"(do (({i} {start} (+ {i} {step})) {total}) ({done} (note! total)))")
    else:
        loop = form(
            f"(do (({i} {start} (+ {i} {step}))) ({done})"
            f" (let (({element.name} (vector-ref {v} {index}))) (note! {element.name}) {{}}))",
            g.term(UNIT, place.within(vector, counter, element)),
        )
    return form(
        f"(let (({v} {{}})) (guard (e (#t (note! e))) {{}}) {{}})",
        g.term(vector.type, place),
        loop,
        g.term(type_, place.within(vector)),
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


@register(3)
def capture(g, type_, place):
    jump = g.variable(Jump(type_), "k")
    body = g.term(type_, place.within(jump).share(1))
    return type_ != UNIT and form(f"(call/cc (lambda ({jump.name}) {{}}))", body)


@register(3)
def reenter(g, type_, place):
    """A continuation that stays callable after it has returned."""
    variable, place = g.variable(g.data_type(), mutable=g.chance(0.3)), place.share(3)
    jump, count = g.variable(Jump(variable.type), "k"), g.variable(INT, mutable=True)
    inside = place.within(variable, jump, count)
    return form(
        f"(let* (({jump.name} #f) ({count.name} 0)"
        f" ({variable.name} (call/cc (lambda (k) (set! {jump.name} k) {{}}))))"
        f" (set! {count.name} (+ {count.name} 1)) (note! {count.name})"
        f" {{}} (if (tick!) ({jump.name} {{}}) {{}}))",
        g.term(variable.type, place.share(2)),
        g.term(UNIT, inside),
        g.term(variable.type, inside.share(2)),
        g.term(type_, inside),
    )


@register(6)
def throw(g, type_, place):
    jumps = [each for each in place.scope if isinstance(each.type, Jump)]
    if not jumps:
        return None
    jump, place = g.choice(jumps), place.share(3)
    return form(
        f"(if (and {{}} (tick!)) (call-with-values (lambda () {{}}) {jump.name}) {{}})",
        g.term(BOOL, place),
        g.term(jump.type.takes, place),
        g.term(type_, place),
    )


@register(2)
def wind(g, type_, place):
    mark = g.random.randint(10, 99)
    return form(
        f"(dynamic-wind (lambda () (note! {mark})) (lambda () {{}}) (lambda () (note! -{mark})))",
        g.term(type_, place.share(1)),
    )


@register(1)
def parameterize(g, type_, place):
    value, body = g.term(ANY, place.share(4)), g.term(type_, place.share(2))
    return form("(parameterize ((setting@ {})) {})", value, body)


@register(4)
def guard(g, type_, place):
    place = place.share(3)
    test = g.choice(("#t", "#t", "#t", "(symbol? e)"))
    body = g.term(type_, place._replace(size=place.size * 2))
    if g.chance(0.4):
        failure = g.choice(("(raise 'a)", "(raise 1)", '(error "no" 1)'))
        body = form(f"(if {{}} {failure} {{}})", g.term(BOOL, place), body)
    return form(f"(guard (e ({test} (note! e) {{}})) {{}})", g.term(type_, place), body)


@register(1)
def handler(g, type_, place):
    return form(
        "(with-exception-handler (lambda (e) (if (eq? e 'ask) {} (raise e))) (lambda () {}))",
        g.term(ANY, place.share(3)),
        g.term(type_, place.share(2)),
    )


@register(10)
def reckless(g, type_, place):
    if type_ not in (ANY, UNIT):
        return None
    attempt = g.fill(*g.choice(operations.RECKLESS), place)
    return form("(guard (e (#t 'failed)) {})", attempt) if g.chance(0.9) else attempt


@register(4)
def ignored_failure(g, type_, place):
    """Nothing needs the value of an operation that may fail."""
    place = place.share(2)
    context = g.choice(
        (
            "(begin {} 'fine)",
            "(let ((unused {})) 'fine)",
            "(car (cons 'fine {}))",
            "(let-values (((used unused) (values 'fine {}))) used)",
            "(let again ((n (opaque 1)) (unused 0)) (if (= n 0) 'fine (again (- n 1) {})))",
            "(length (map (lambda (unused) {}) (opaque '(1 2))))",
        )
    )
    attempt = form(context, g.fill(*g.choice(operations.RECKLESS), place))
    return form("(begin (note! (guard (e (#t 'failed)) {})) {})", attempt, g.term(type_, place))


@register(4)
def producer_and_consumer(g, type_, place):
    """Loops that may be fused, unless their effects or errors would show it."""
    item, place = g.choice((INT, FLOAT, ANY)), place.share(3)
    counter, element, total = g.variable(INT, "i"), g.variable(item), g.variable(g.data_type())
    i = counter.name
    making, using = [place._replace(inert=g.chance(0.5)) for _ in range(2)]
    produced = form(
        f"(let make (({i} (opaque {g.random.randint(0, 3)}))) (if (<= {i} 0) '()"
        f" (let ((first {{}})) (cons first (make (- {i} 1))))))",
        g.term(item, making.within(counter)),
    )
    consumed = form(
        f"(let use ((items {{}}) ({total.name} {{}})) (if (null? items) {total.name}"
        f" (let (({element.name} (car items))) (use (cdr items) {{}}))))",
        produced,
        g.term(total.type, place.share(3).quiet()),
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


@register(1)
def irritant(g, type_, place):
    """A failed operation hands its operand to the handler, which may do anything with it."""
    if g.portable or type_ != ANY:
        return None
    variable, place = g.variable(ANY), place.share(2)
    return form(
        f"(let ((given {{}})) (guard (e (#t (let (({variable.name}"
        " (car (error-object-irritants e)))) {}))) (string-length given)))",
        g.term(g.choice((CELL, VectorOf(ANY), Function((ANY,), ANY))), place),
        g.term(ANY, place.within(variable)),
    )


@register(1, inert=True)
def literal_to_mutate(g, type_, place):
    return not g.portable and type_ == ANY and Term(g.choice(("'#(1 (2 . 3) 4.5)", "'(1 . 2.5)")))
