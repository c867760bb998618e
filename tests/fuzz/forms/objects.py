"""Objects whose identity shows: closures, literals, records and their types."""

from fuzz.forms.table import register, then
from fuzz.terms import ANY, BOOL, CELL, INT, RECORD, Term, form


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


@register(1, inert=True)
def literal_to_mutate(g, type_, place):
    return not g.portable and type_ == ANY and Term(g.choice(("'#(1 (2 . 3) 4.5)", "'(1 . 2.5)")))


@register(4)
def stored_twice(g, type_, place):
    """An object is one object however often it is stored, and two that are alike are two."""
    place, held = place.share(3), g.variable(g.data_type())
    x = held.name
    procedure = f"(lambda (i) (if (> i 0) (object (- i 1)) {x}))"
    data = (f"(cons {x} 1)", f"(vector {x})", f"(make-other@ {x})", "(make-string 1 #\\a)")
    made = procedure if g.chance(0.5) else g.choice(data)
    # Two closures that behave alike may be one object, so only data is made anew.
    stored = made if made != procedure and g.chance(0.4) else "object"
    store = f"(if (opaque #t) (set! kept (cons {stored} kept)))"
    repeats = [
        f"(do ((turn (opaque 2) (- turn 1))) ((= turn 0)) {store})",
        f"(let ((store! (lambda () {store}))) (store!) (store!))",
        f"(for-each (lambda (turn) {store}) (opaque '(1 2)))",
    ]
    if g.kind.captures:
        repeats += 3 * [
            f"(let ((again (call/cc (lambda (k) k)))) {store} (if again (again #f)))",
        ]
    use = "(note! (object (opaque 1)))" if made == procedure else ""
    same = g.choice(("(eq? A B)", "(eqv? A B)", "(pair? (memq A (list B)))"))
    same = same.replace("A", "(car kept)").replace("B", "(cadr kept)")
    return form(
        f"(let (({x} (opaque {{}})) (kept '())) (define object {made}) {use}"
        f" {g.choice(repeats)} (note! {same}) {{}})",
        g.term(held.type, place),
        g.term(type_, place.within(held)),
    )


_LOCAL_TYPE = (
    "(define-record-type local (make-local fixed changing) local?"
    " (fixed local-fixed) (changing local-changing set-local-changing!))"
)


@register(3)
def local_record(g, type_, place):
    place, first, second = place.share(4), g.variable(g.type()), g.variable(ANY)
    return form(
        f"(let () {_LOCAL_TYPE} (let ((it {g.choice(('{}', '(opaque {})'))}))"
        " (if {} (set-local-changing! it {})) (note! (list (local? it) (other?@ it)))"
        f" (let (({first.name} (local-fixed it)) ({second.name} (local-changing it)))"
        f" (note! (exact-integer? {second.name})) {{}})))",
        form("(make-local {} 0)", g.term(first.type, place)),
        g.term(BOOL, place.share(3)),
        g.term(ANY, place),
        g.term(type_, place.within(first, second)),
    )


@register(2)
def two_record_types(g, type_, place):
    """Each run of a record definition makes a type of its own."""
    place = place.share(3)
    hide = g.choice(("{}", "(opaque {})")).format
    return form(
        f"(let* ((new-type (lambda (value) {_LOCAL_TYPE}"
        " (vector (make-local value 0) local? local-fixed)))"
        f" (one (new-type {{}})) (two ({hide('new-type')} {{}})))"
        " (note! ((vector-ref one 1) (vector-ref one 0)))"
        " (note! ((vector-ref one 1) (vector-ref two 0)))"
        " (note! (exact-integer? ((vector-ref two 2) (vector-ref two 0)))) {})",
        g.term(INT, place.share(2)),
        g.term(ANY, place.share(2)),
        g.term(type_, place),
    )


@register(2)
def constant_parts(g, type_, place):
    """A structure of constants that is changed, so each turn needs its own."""
    make, read, change = g.choice(
        (
            ("(cons 1 2)", "(car it)", "(set-car! it {})"),
            ("(list 1 2)", "(cadr it)", "(set-car! (cdr it) {})"),
            ("(vector 1 2)", "(vector-ref it 1)", "(vector-set! it 1 {})"),
        )
    )
    place = place.share(3)
    return form(
        "(begin (do ((turn (opaque 2) (- turn 1))) ((= turn 0))"
        f" (let ((it {make})) (note! {read}) {change} (note! {read}))) {{}})",
        g.term(ANY, place),
        g.term(type_, place),
    )


@register(2)
def primitive_identity(g, type_, place):
    """A primitive is one procedure, however often it is named."""
    name = g.choice(("car", "vector-ref", "not", "string-length", "+", "map"))
    return then(g, f"(note! (eq? (opaque {name}) (opaque {name})))", type_, place)


@register(1)
def two_nans(g, type_, place):
    """Folding may give a NaN other bits than the processor would. Nothing may show that."""
    nans = ("+nan.0", "(- +nan.0)", "(/ 0.0 0.0)", "(- +inf.0 +inf.0)", "(* 0.0 (opaque +inf.0))")
    test = f"(note! ({g.choice(('eqv?', 'equal?'))} {g.choice(nans)} {g.choice(nans)}))"
    return not g.portable and then(g, test, type_, place)
