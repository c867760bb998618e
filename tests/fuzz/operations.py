"""First-order operations, as (template, operand types), by the type of their result.

Nothing here can make data grow faster than the program runs: there is no product of two
unbounded numbers, and no list is appended to itself whole.
"""

from fuzz.terms import ANY, BOOL, CELL, FLOAT, INT, REAL, RECORD, STRING, UNIT, ListOf, VectorOf

EDGES = (255, 2**16, 2**28, 2**31, 2**32, 2**48, 2**53, 2**56, 2**59, 2**60, 2**63, 2**64)
FLOATS = ("0.0", "-0.0", "1.0", "-1.0", "0.5", "2.5", "-3.75", "0.1", "1e10", "1e-300", "1e300")
RARE_FLOATS = ("+inf.0", "-inf.0", "+nan.0", "5e-324", "1152921504606846976.0")
ATOMS = ("'a", "'b", "'()", "#t", "#f", "#\\x", "0", "1")
PREDICATES = (
    *("pair?", "null?", "vector?", "symbol?", "string?", "char?", "boolean?", "not", "list?"),
    *("number?", "integer?", "exact-integer?", "rational?", "procedure?", "point?@", "other?@"),
)


def _each(template, names, *operands):
    return [(template.replace("OP", name), operands) for name in names.split()]


# In a template, NONZERO and SMALL stand for literals.
INERT = {
    INT: [
        *_each("(OP {} {})", "+ + - - min max", INT, INT),
        *_each("(OP {} SMALL)", "+ - *", INT),
        *_each("(OP {} NONZERO)", "+ * quotient remainder modulo floor-quotient", INT),
        *_each("(OP {})", "- abs", INT),
        ("(* (remainder {} NONZERO) (modulo {} NONZERO))", (INT, INT)),
        ("(square (remainder {} NONZERO))", (INT,)),
        ("(+ {} {} {})", (INT, INT, INT)),
        ("(string-length {})", (STRING,)),
        ("(point-count@ {})", (RECORD,)),
        ("(let ((x {})) (if (< -1e30 x 1e30) (exact (round x)) 0))", (FLOAT,)),
    ],
    FLOAT: [
        *_each("(OP {} {})", "+ - *", FLOAT, FLOAT),
        *_each("(OP {} NONZERO)", "+ - * /", FLOAT),
        *_each("(OP {})", "- abs floor round truncate square", FLOAT),
        ("(sqrt (abs {}))", (FLOAT,)),
        ("(inexact (remainder {} 1000000))", (INT,)),
    ],
    REAL: [
        *_each("(OP {} {})", "+ -", REAL, REAL),
        *_each("(OP {} SMALL)", "+ -", REAL),
        *_each("(OP {})", "- abs floor", REAL),
        ("(/ {} NONZERO)", (INT,)),
    ],
    BOOL: [
        *_each("(OP {} {})", "< <= = >= >", INT, INT),
        *_each("(OP {} {})", "< <= = >= >", FLOAT, FLOAT),
        *_each("(OP {} SMALL)", "< = >=", REAL),
        *_each("(OP {})", "zero? positive? negative? even? odd?", INT),
        *_each("(OP {})", "zero? negative? exact? integer?", REAL),
        *_each("(OP {})", " ".join(PREDICATES), ANY),
        *_each("(eqv? {} OP)", " ".join(ATOMS), ANY),
        ("(eq? {} {})", (CELL, CELL)),
        ("(<= {} {} {})", (INT, INT, INT)),
        ("(string<? {} {})", (STRING, STRING)),
    ],
    STRING: [("(number->string (remainder {} 1000))", (INT,)), ("(make-string 3 #\\z)", ())],
    CELL: [("(cons {} {})", (ANY, ANY))],
    RECORD: [("(make-point@ {} {} {})", (ANY, INT, FLOAT))],
    ANY: [("(make-other@ {})", (ANY,))],
}

# R7RS leaves these open, or Chez Scheme departs from it, but each configuration must agree.
UNPORTABLE = {
    INT: [
        *_each("(OP {} {})", "bitwise-and bitwise-ior bitwise-xor", INT, INT),
        *_each("(OP {} SMALL)", "arithmetic-shift bitwise-and", INT),
    ],
    FLOAT: [
        *_each("(OP {} {})", "/ min max", FLOAT, FLOAT),
        *_each("(OP {} {})", "+ - * / max", REAL, FLOAT),
        *_each("(OP {})", "inexact sin exp atan", REAL),
    ],
    REAL: [("(* {} SMALL)", (REAL,)), ("(min {} {})", (REAL, REAL))],
    BOOL: _each("(OP {} {})", "< <= = >= > eqv?", REAL, REAL),
    ANY: [*_each("(OP {})", "sqrt log asin", FLOAT), ("(sqrt {})", (INT,))],
}

ACTIVE = {
    INT: [
        *_each("(guard (e (#t 0)) (OP {} {}))", "quotient modulo remainder", INT, INT),
        ("(guard (e (#t 0)) (char->integer (string-ref {} {})))", (STRING, INT)),
        *_each("(let ((n {}) (d {})) (if (= d 0) 0 (OP n d)))", "quotient modulo", INT, INT),
        ("(apply + {})", (ListOf(INT),)),
        ("(length {})", (ListOf(ANY),)),
    ],
    FLOAT: [("(point-weight@ {})", (RECORD,))],
    ANY: [
        *_each("(OP {})", "car cdr", CELL),
        ("(point-item@ {})", (RECORD,)),
        ("(force (delay {}))", (ANY,)),
        ("(memv 1 {})", (ListOf(ANY),)),
        ("(raise-continuable 'ask)", ()),
        ("(setting@)", ()),
        ("(begin (setting@ {}) (setting@))", (ANY,)),
    ],
    UNIT: [
        *_each("(OP {} {})", "set-car! set-cdr!", CELL, ANY),
        ("(set-point-item!@ {} {})", (RECORD, ANY)),
        ("(set-point-weight!@ {} {})", (RECORD, FLOAT)),
    ],
}

# Each takes whatever it is given, and may well fail. All give ANY.
RECKLESS = [
    *_each("(OP {})", "car cdr cadr - abs string-length vector-length char->integer", ANY),
    *_each("(OP {})", "point-item@ point-count@ other-item@ zero? length", ANY),
    *_each("(OP {} SMALL)", "+ - < vector-ref string-ref", ANY),
    ("(+ {} 0.5)", (ANY,)),
    ("(vector-ref {} {})", (VectorOf(ANY), ANY)),
    ("(begin (set-car! {} {}) 1)", (ANY, ANY)),
    ("(begin (vector-set! {} 0 {}) 1)", (ANY, ANY)),
    ("(begin (set-point-item!@ {} {}) 1)", (ANY, ANY)),
    ("(let ((f {}) (x {})) (and (tick!) (f x)))", (ANY, ANY)),
    ("(let ((f {})) (and (tick!) (f 1 2)))", (ANY,)),
]


def on_containers(item):
    """Operations that work for any type of item, as (result, inert, template, operands)."""
    items, vector = ListOf(item), VectorOf(item)
    index = "(modulo i (vector-length v))"
    or_first = "(guard (e (#t (vector-ref v 0))) (vector-ref v SMALL))"
    return [
        (items, True, "(list {} {})", (item, item)),
        (items, True, "(cons {} {})", (item, items)),
        (items, True, "((lambda (a . rest) rest) 0 {} {})", (item, item)),
        (items, True, "(make-list 2 {})", (item,)),
        (items, False, "(reverse {})", (items,)),
        (items, False, "(list-copy {})", (items,)),
        (items, False, "(append (list {}) {})", (item, items)),
        (items, False, "(vector->list {})", (vector,)),
        (items, False, "(let ((l {})) (if (pair? l) (cdr l) l))", (items,)),
        (vector, True, "(vector {})", (item,)),
        (vector, True, "(vector {} {} {})", (item, item, item)),
        (vector, True, "(make-vector (+ 1 (modulo {} 5)) {})", (INT, item)),
        (vector, False, "(vector-copy {})", (vector,)),
        (vector, False, "(list->vector (list {} {}))", (item, item)),
        (item, False, "(let ((l {}) (x {})) (if (null? l) x (car l)))", (items, item)),
        (item, False, "(vector-ref {} 0)", (vector,)),
        (
            item,
            False,
            f"(let ((v {{}})) {or_first})",
            (vector,),
        ),
        (item, False, f"(let ((v {{}}) (i {{}})) (vector-ref v {index}))", (vector, INT)),
        (item, True, "(car (cons {} {}))", (item, ANY)),
        (INT, True, "(vector-length {})", (vector,)),
        (UNIT, False, "(vector-set! {} 0 {})", (vector, item)),
        (UNIT, False, "(vector-fill! {} {})", (vector, item)),
    ]
