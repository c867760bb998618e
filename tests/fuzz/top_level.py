"""The top level of a program: its library, its definitions, their effects and their re-entry."""

from fuzz.terms import INT, UNIT, Definition, Function, Place, Term, form, holes

IMPORTS = """(import (scheme base) (scheme case-lambda) (scheme char) (scheme complex) (scheme cxr)
        (scheme inexact) (scheme lazy) (scheme read) (scheme write) (schemeopt primitives)
        (srfi 4) (harness))"""

_RECORD_NAMES = (
    *("make-point@", "point?@", "point-item@", "set-point-item!@", "point-count@"),
    *("point-weight@", "set-point-weight!@", "make-other@", "other?@", "other-item@"),
)
_COMMON = (
    Definition(
        _RECORD_NAMES[:7],
        Term(
            "(define-record-type point@ (make-point@ item count weight) point?@"
            " (item point-item@ set-point-item!@) (count point-count@)"
            " (weight point-weight@ set-point-weight!@))"
        ),
    ),
    Definition(
        _RECORD_NAMES[7:],
        Term("(define-record-type other@ (make-other@ item) other?@ (item other-item@))"),
    ),
    Definition(("setting@",), Term("(define setting@ (make-parameter 0))")),
)


class TopLevel:
    """Makes `definitions`, which put `scope` in sight of the program's body."""

    def __init__(self, g, size):
        self.g, self.size = g, size
        self.definitions, self.scope = list(_COMMON), ()
        # Statements for the end of the body.
        self.endings = []
        makers, forms = [self._inert], g.forms
        if g.chance(0.9 if g.kind.reenters else 0.5):
            # The top levels of a whole batch run first, so none may fail or be returned to later.
            g.may_fail, g.may_throw = g.kind.alone and not g.kind.captures, False
            makers += [self._computed, self._statement, self._with_state]
            if g.kind.reenters:
                makers += 3 * [self._reentered]
            else:
                g.forms = [each for each in forms if not each.captures]
        # A library runs before all of the batch's top levels, so it must print nothing.
        if g.chance(0.15):
            self._library()
        if len(makers) > 1 and g.chance(0.08):
            self._large_temporaries()
        for _ in range(g.random.randint(len(makers) > 1, 3)):
            g.choice(makers)()
        if g.chance(0.15):
            self._sized_table()
        if g.kind.alone and not g.kind.captures and g.chance(0.1):
            self._unused_failure()
        g.may_fail = g.may_throw = True
        g.forms = forms

    def _term(self, type_, *variables, inert=False):
        return self.g.term(type_, Place((*self.scope, *variables), self.size, inert))

    def _name(self, stem):
        return f"{self.g.variable(None, stem).name}@"

    def _define(self, type_, value, inert=False, mutable=False):
        variable = self.g.variable(type_, "g", mutable=mutable)
        variable = variable._replace(name=f"{variable.name}@")
        term = form(f"(define {variable.name} {{}})", value)
        self.definitions.append(Definition((variable.name,), term, inert))
        self.scope += (variable,)
        return variable

    def _inert(self):
        g = self.g
        type_ = g.function_type() if g.chance(0.6) else g.type()
        return self._define(type_, self._term(type_, inert=True), inert=True, mutable=g.chance(0.3))

    def _computed(self):
        type_ = self.g.type()
        return self._define(type_, self._term(type_), mutable=self.g.chance(0.3))

    def _statement(self):
        """Often it assigns a variable that a procedure has already been seen to read."""
        g = self.g
        if g.chance(0.5):
            type_ = g.choice((INT, g.data_type()))
            name = self._define(type_, Term(g.literal(type_)), inert=True, mutable=True).name
            read = self._define(Function((), type_), Term(f"(lambda () {name})"), inert=True).name
            call = g.choice((f"(note! ({read}))", f"(note! ((opaque {read})))"))
            term = form(f"{call} (set! {name} {{}}) {call}", self._term(type_))
        else:
            template = g.choice(("(let () {})", '(let () {}) (display "top ")'))
            term = form(template, self._term(UNIT))
        self.definitions.append(Definition((), term, inert=False))

    def _with_state(self):
        """A procedure with variables of its own, which each run of its definition makes anew."""
        g = self.g
        count, held = g.variable(INT, mutable=True), g.variable(g.data_type())
        n = count.name
        step = f"(lambda () (set! {n} (+ {n} 1)) (note! {held.name}) {n})"
        template = g.choice(
            (
                f"(let (({n} 0) ({held.name} {{}})) {step})",
                f"(let* (({held.name} {{}}) ({n} (opaque 0))) {step})",
                f"(let () (define {n} 0) (define {held.name} {{}}) (define step {step}) step)",
            )
        )
        return self._define(Function((), INT), form(template, self._term(held.type)))

    def _reentered(self):
        """Runs some definitions again. What was made of their earlier values must not change."""
        g, start = self.g, len(self.definitions)
        again, kept, type_ = self._name("again"), self._name("kept"), g.data_type()
        capture = form(f"(call/cc (lambda (k) (set! {again} k) {{}}))", self._term(type_))
        changing = [self._define(type_, capture)]
        if g.chance(0.4):
            changing.append(self._define(type_, Term(changing[0].name)))
        thunks = [self._snapshot(g.choice(changing)) for _ in range(g.random.randint(0, 2))]
        if not thunks or g.chance(0.6):
            thunks.append(self._with_state().name)
        ending = form(
            " ".join(f"(set! {kept} (cons {thunk} {kept}))" for thunk in thunks)
            + f" (if (< (length {kept}) {2 * len(thunks)}) ({again} {{}}))"
            f" (for-each (lambda (thunk) (note! (thunk))) {kept})",
            self._term(type_),
        )
        # They stand or fall together.
        inner = self.definitions[start:]
        term = form(
            f"(define {again} #f) (define {kept} '()) {holes(len(inner) + 1)}",
            *[each.term for each in inner],
            ending,
        )
        names = tuple(name for each in inner for name in each.names)
        self.definitions[start:] = [Definition(names, term, inert=False)]

    def _snapshot(self, variable):
        """An expression for a thunk that gives the value which the variable has now."""
        x, type_ = variable.name, Function((), variable.type)
        thunk = self.g.choice(
            (f"(let ((old {x})) (lambda () old))", f"((lambda (old) (lambda () old)) {x})")
        )
        match self.g.choice(("in line", "defined", "called")):
            case "defined":
                return self._define(type_, Term(thunk)).name
            case "called":
                return f"({self._define(Function((), type_), Term(f'(lambda () {thunk})')).name})"
        return thunk

    def _unused_failure(self):
        value = self.g.choice(("(car 5)", "(vector (vector-ref (vector) 0))", "(+ 'a 1)"))
        term = Term(f"(define {self._name('unused')} {value})")
        self.definitions.append(Definition((), term, inert=False))

    def _sized_table(self):
        """A loop over a top-level vector, as far as a top-level size. Either may be assigned."""
        g = self.g
        size, table, sweep = self._name("size"), self._name("table"), self._name("sweep")
        change = g.choice(
            ("#f", f"(set! {size} (+ {size} 1))", f"(set! {table} (make-vector 1 8))")
        )
        change = g.choice(("{}", "((opaque (lambda () {})))")).format(change)
        text = (
            f"(define {size} {g.choice(('3', '(opaque 3)', '(modulo (opaque 3) 8)'))})"
            f" (define {table} (make-vector {size} 7)) (define ({sweep})"
            f" (do ((i 0 (+ i 1))) ((>= i {size})) (note! (vector-ref {table} i))))"
        )
        self.definitions.append(Definition((size, table, sweep), Term(text)))
        self.endings.append(Term(f"({sweep}) {change} ({sweep})"))

    def _large_temporaries(self):
        """Together they pass the heap limit, but each is garbage once its definition has run."""
        for _ in range(4):
            value = (
                "(let ((table (make-vector (large 2200000) 1)))"
                " (define (at i) (if (< i 0) (at (- i)) (vector-ref table i)))"
                " (let ((found (+ (at (opaque 1)) (at (opaque -2))))) (lambda () found)))"
            )
            name = self._define(Function((), INT), Term(value)).name
            self.definitions.append(Definition((), Term(f"(note! ({name}))"), inert=False))

    def _library(self):
        """Moves what is defined so far to a library, with a variable that only it can name."""
        g, inner = self.g, self._name("inner")
        hidden = self._define(INT, Term(g.literal(INT)), inert=True, mutable=True)
        for _ in range(g.random.randint(1, 2)):
            type_ = g.function_type()
            self._define(type_, self._term(type_, inert=True), inert=True)
        bump, read = [g.variable(Function((), INT), "f") for _ in range(2)]
        bump, read = [each._replace(name=f"{each.name}@") for each in (bump, read)]
        macro, x = self._name("bump"), hidden.name
        names = [name for each in self.definitions for name in each.names if name != x]
        term = form(
            f"(define-library (part@)"
            f" (export {' '.join(names)} {macro} (rename {inner} {read.name}))"
            f" {IMPORTS} (begin {holes(len(self.definitions))} (define ({inner}) {x})"
            f" (define-syntax {macro} (syntax-rules () ((_) (begin (set! {x} (+ {x} 1)) {x}))))))"
            f" (import (part@)) (define ({bump.name}) ({macro}))",
            *[each.term for each in self.definitions],
        )
        self.definitions = [Definition((*names, bump.name, read.name), term)]
        self.scope = (*[each for each in self.scope if each != hidden], bump, read)
