"""(schemeopt c): values, memory and callbacks, in each way that a program can run."""

import shutil
from pathlib import Path

import pytest

import schemeopt as api

from support import check_expressions, run, schemeopt

HERE = Path(__file__).parent
PLAIN = f"""
(import (scheme base) (scheme write) (srfi 4) (schemeopt c))
(c-declare (include "helpers.h" "errno.h" "math.h" "stdio.h" "stdlib.h" "string.h")
           (source "{HERE / "helpers.c"}")
  "#define LIMIT 42
   #define HUGE_MASK ...
   #define RATIO ...
   #define GREETING ...
   #define ERANGE ...
   typedef struct {{ double x, y; }} point;      /* a comment; with a semicolon */
   enum colour {{ RED, BLUE, ... }};
   typedef int... code_t;
   extern int steps;
   uint8_t same_byte(uint8_t); int64_t same_signed(int64_t); uint64_t same_unsigned(uint64_t);
   code_t same_code(code_t); float half(float); bool negate(bool); point swap(point);
   double many(int, double, int, int, int, int, int, int, float);
   double hypot(double, double); double frexp(double, int *);
   size_t strlen(const char *); char *strchr(const char *, int);
   void *memchr(const void *, int, size_t); void *memset(void *, int, size_t);
   long strtol(const char *, char **, int); int snprintf(char *, size_t, const char *, ...);
   void *malloc(size_t); void free(void *);")
(c-declare "struct own {{ int a; }}; enum {{ ONE = 1 }}; int atoi(const char *);")
(define (message thunk) (guard (e (#t (error-object-message e))) (thunk)))
(define (churn) (make-list 100000 0))
"""
VALUES = [
    (
        "(list LIMIT HUGE_MASK RATIO GREETING RED BLUE ONE steps)",
        '(42 18446744073709551615 0.5 "hello" 0 6 1 0)',
    ),
    (
        "(list (same_byte 255) (same_code 65535) (half 3) (half 1/2) (negate #f))",
        "(255 65535 1.5 0.25 #t)",
    ),
    ("(same_signed (- (expt 2 63)))", "-9223372036854775808"),
    ("(same_unsigned (- (expt 2 64) 1))", "18446744073709551615"),
    ("(many 1 2. 3 4 5 6 7 8 .5)", "36.5"),
    ("(do ((i 0 (+ i 1)) (x 0. (hypot x 1e-100))) ((= i 4) x))", "2.0e-100"),
    ("(message (lambda () (same_byte 256)))", '"same_byte: argument 1 is not a valid `uint8_t`"'),
    *[
        (wrong, "error")
        for wrong in (
            *(
                "(same_code -1)",
                "(same_signed (expt 2 63))",
                "(same_unsigned -1)",
                "(same_byte 1.)",
            ),
            *("(half 'x)", "(negate 0)", "(apply hypot '(1.))", "(hypot 1 +i)", "(strlen 5)"),
            *('(strlen "a\\x0;b")', "(frexp 1 (f32vector 0))", '(frexp 1 (c-new "long"))'),
            *("(swap #f)", '(swap (c-new "struct own"))', '(memset "text" 0 1)', "(free car)"),
        )
    ],
    ('(list (strlen "λx") (strlen (bytevector 65 66)) (atoi "12"))', "(3 2 12)"),
    ('(list (strchr "a=λ" 61) (strchr "a" 61))', '("=λ" #f)'),
    ("(let ((e (s32vector 0))) (frexp 8 e) e)", "#s32(4)"),
    ('(let ((e (c-new "int32_t"))) (frexp 8 e) (c-ref e 0))', "4"),
    ('(let ((end (c-new "char *"))) (strtol "12ab" end 10) (c-ref end 0))', '"ab"'),
    ('(begin (strtol "99999999999999999999" #f 10) (churn) (= (c-errno) ERANGE))', "#t"),
    ('(begin (strtol "9" #f 10) (c-errno))', "0"),
    (
        '(let ((text (c-new "char" 40))) (snprintf text 40 "%d %s %.1f %ld" 1 "é" 2.5 -4)'
        ' (c-cast "char *" text))',
        '"1 é 2.5 -4"',
    ),
    (
        '(let ((p (c-new "point"))) (c-set! p "x" 1) (let ((q (swap p))) (churn)'
        ' (list (c-ref q "x") (c-ref q "y") (c-sizeof "point") (c-sizeof "short[3]"))))',
        "(0.0 1.0 16 6)",
    ),
    # A pointer into a vector follows it, and keeps its bounds.
    (
        '(let* ((v (bytevector 1 2 3)) (p (c-cast "uint8_t *" (memchr v 2 3)))) (churn)'
        " (c-set! p 1 9) (list v (c-ref p -1) (message (lambda () (c-ref p 2)))))",
        '(#u8(1 2 9) 1 "c-ref: outside the pointer\'s memory")',
    ),
    (
        '(let* ((p (c-cast "long *" (malloc 8)))) (c-set! p 0 -7)'
        " (let ((x (c-ref p 0))) (free p) x))",
        "-7",
    ),
    ('(list (c-cast "intptr_t" (c-cast "void *" -1)) (c-cast "int *" #f))', "(-1 #f)"),
    *[
        (wrong, "error")
        for wrong in (
            *('(c-ref (c-new "int" 2) 2)', '(c-ref (c-new "int") "x")', "(c-ref #f 0)"),
            *('(c-ref (c-new "point") "a")', '(c-set! (c-new "char") 0 300)', '(c-new "int" -1)'),
            *('(c-ref (c-cast "void *" (c-new "int")) 0)', '(c-new "long" (expt 2 59))'),
            *('(c-set! (c-new "void *") 0 (bytevector 1))', '(c-cast "int *" "text")'),
        )
    ],
]

WITH_CALLBACKS = (
    PLAIN
    + f"""
(c-declare (include "helpers.h" "stdlib.h") (source "{HERE / "helpers.c"}")
  "typedef struct {{ double x, y; }} point;
   struct node {{ char name[8]; int8_t small; unsigned flag : 3; float weights[2]; point place;
                 struct node *next; const char *label; int (*rule)(int);
                 union {{ int whole; float part; }}; }};
   int apply_rule(struct node *, int); int label_length(const struct node *);
   int fill(int *, int, int (*)(int)); int steps_taken(void);
   int keep(int (*)(int)); int trigger(int, int);
   double describe(const char *(*)(point, double, const char *));")
(define (filled make) (let ((v (s32vector 7 7 7))) (fill v 3 make) v))
"""
)
CALLBACKS = [
    ("(filled (lambda (i) (churn) (* i i)))", "#s32(0 1 4)"),
    # C and the callback see one vector, which the collector does not move.
    (
        "(let ((v (s32vector 0 0 0))) (fill v 3 (lambda (i) (churn)"
        " (if (= i 0) 5 (* 2 (s32vector-ref v (- i 1)))))) v)",
        "#s32(5 10 20)",
    ),
    (
        "(let nest ((n 200)) (if (= n 0) 0 "
        "(fill (s32vector 0) 1 (lambda (i) (+ 1 (nest (- n 1)))))))",
        "200",
    ),
    (
        "(filled (lambda (i) (let deep ((n 100000)) (if (= n 0) i (+ 0 (deep (- n 1)))))))",
        "#s32(0 1 2)",
    ),
    # C runs to its end before a jump goes on, and gets zeros.
    (
        "(let ((v (s32vector 7 7 7)) (calls 0)) (list (call/cc (lambda (k) (fill v 3 (lambda (i)"
        " (set! calls (+ calls 1)) (if (= i 1) (k 'out) 4))))) v calls (steps_taken)))",
        "(out #s32(4 0 0) 2 3)",
    ),
    (
        "(guard (e ((symbol? e) (list e (steps_taken)))) (guard (e ((string? e) e))"
        " (filled (lambda (i) (filled (lambda (j) (raise 'up)))))))",
        "(up 6)",
    ),
    (
        "(with-exception-handler (lambda (e) 8) (lambda () (filled raise-continuable)))",
        "#s32(8 8 8)",
    ),
    ("(message (lambda () (filled list)))", '"fill: a callback\'s result is not a valid `int`"'),
    ("(filled cons)", "error"),
    (
        "(let ((again #f)) (filled (lambda (i) (call/cc (lambda (k) (set! again k) 0))))"
        " (again 1))",
        "error",
    ),
    # C may keep any number of procedures.
    (
        "(let ((kept (map (lambda (n) (keep (lambda (x) (+ x n))))"
        " (vector->list (make-vector 300 1)))))"
        " (keep -) (churn) (list (apply + (map trigger kept kept)) (trigger 300 5)))",
        "(45150 -5)",
    ),
    (
        "(do ((n 0 (+ n 1)) (sum 0 (+ sum (fill (s32vector 0) 1 (lambda (i) n)))))"
        " ((= n 500) sum))",
        "124750",
    ),
    (
        '(describe (lambda (p x text) (string-append text (number->string (+ x (c-ref p "y"))))))',
        "8.0",
    ),
    (
        """(let ((node (c-new "struct node")))
             (c-set! node "label" (make-string 3 #\\a)) (c-set! node "next" (c-new "struct node"))
             (c-set! (c-ref node "next") "name" "seven77") (c-set! node "rule" (lambda (x) (* x 2)))
             (c-set! node "flag" 7) (c-set! node "small" -3) (c-set! node "part" 1)
             (c-set! (c-ref node "weights") 1 2.5) (c-set! (c-ref node "place") "y" 4)
             (churn) (make-vector 3000000)
             (list (label_length node) (apply_rule node 4) (c-ref (c-ref node "next") "name")
                   (c-ref node "flag") (c-ref node "small") (c-ref node "whole")
                   (c-ref (c-ref node "weights") 1) (c-ref (swap (c-ref node "place")) "x")))""",
        '(10 8 "seven77" 7 -3 1065353216 2.5 4.0)',
    ),
    ('(c-set! (c-new "struct node") "flag" 8)', "error"),
    ('(c-set! (c-new "struct node") "name" "eight888")', "error"),
]
INCLUDE = ("-I", str(HERE))


@pytest.mark.parametrize("level", ["-O2", "-O0"])
def test_direct_calls(level):
    check_expressions(VALUES, PLAIN, (*INCLUDE, level))


@pytest.mark.parametrize("stress", ["0", "1"])
def test_callbacks(stress):
    prelude = WITH_CALLBACKS.replace("100000 0", "100 0") if stress == "1" else WITH_CALLBACKS
    checks = [check for check in VALUES + CALLBACKS if stress == "0" or "deep" not in check[0]]
    check_expressions(checks, prelude, INCLUDE, env={"SCHEMEOPT_GC_STRESS": stress})


def test_a_loop_of_callbacks_does_not_leak(tmp_path, meter):
    loop = "(do ((n 0 (+ n 1))) ((= n 1000000)) (filled (lambda (i) n)))"
    (tmp_path / "p.scm").write_text(WITH_CALLBACKS + loop)
    assert schemeopt("build", *INCLUDE, "p.scm", cwd=tmp_path).returncode == 0
    result = meter.run(["./p"], cwd=tmp_path)
    assert result.status == 0
    assert result.megabytes < 50


def test_doubles_are_passed_raw(tmp_path):
    text = "(import (scheme base) (scheme read) (schemeopt c))"
    text += '(c-declare "double hypot(double, double);")'
    text += "(raise (let loop ((x 1.)) (if (< x (read)) (loop (hypot x 2.)) x)))"
    (tmp_path / "p.scm").write_text(text)
    assert "= scm_foreign_0_raw_hypot(" in schemeopt("show", "c", "p.scm", cwd=tmp_path).stdout


SORTING = """
(import (scheme base) (srfi 4) (schemeopt c))
(c-declare (include "stdlib.h")
  "void qsort(void *, size_t, size_t, int (*)(const void *, const void *));")
(define (item pointer) (c-ref (c-cast "int *" pointer) 0))
(define (sorted items compare)
  (let ((v (list->s32vector items)))
    (qsort v (length items) 4 (lambda (a b) (compare (item a) (item b))))
    (s32vector->list v)))
"""


def test_in_a_module():
    module = api.compile(SORTING)
    with pytest.raises(ZeroDivisionError):
        module.sorted([3, 1, 2], lambda a, b: a // 0)
    assert module.sorted([3, 1, 2], lambda a, b: b - a) == [3, 2, 1]


def test_in_the_repl():
    result = schemeopt(
        "repl", stdin=SORTING + "(sorted '(2 1) car) (sorted '(3 1 2) -)\n(sorted '(3 1 2) -)"
    )
    assert result.stdout == "(1 2 3)\n"
    assert "car: takes 1 argument" in result.stderr


def test_libraries_share_types(tmp_path):
    (tmp_path / "clock.sld").write_text("""
    (define-library (clock) (import (scheme base) (schemeopt c)) (export timegm)
      (begin (c-declare (include "time.h") "struct tm; long timegm(struct tm *);")))""")
    (tmp_path / "p.scm").write_text("""
    (import (scheme base) (scheme write) (schemeopt c) (clock))
    (c-declare (include "time.h") "struct tm { int tm_year, tm_mday; ...; };")
    (define date (c-new "struct tm"))
    (c-set! date "tm_year" 70) (c-set! date "tm_mday" 2) (write (timegm date))""")
    assert schemeopt("run", "p.scm", cwd=tmp_path).stdout == "86400"


def test_headers_and_sources_count_for_the_cache_and_the_depfile(tmp_path):
    folder = tmp_path / "a $(b) 'c'"
    folder.mkdir()
    files = {
        "p.scm": "(import (scheme write) (schemeopt c))"
        '(c-declare (source "f.c" "g.c") "int f(void);")'
        "(write (f))",
        "f.c": '#include "n.h"\nint g(void); int f(void) { return N + g(); }',
        "g.c": "int g(void) { return 10; }",
        "n.h": "#define N 1",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    assert schemeopt("run", folder / "p.scm").stdout == "11"
    (folder / "n.h").write_text("#define N 2")
    assert schemeopt("run", folder / "p.scm").stdout == "12"
    (folder / "g.c").write_text("int g(void) { return 20; }")
    assert schemeopt("build", "p.scm", "--depfile", "p.d", cwd=folder).returncode == 0
    assert run(["./p"], cwd=folder).stdout == "22"
    assert set(files) <= set((folder / "p.d").read_text().split())


FAULTS = {
    '(include "math.h") "double sin(double);\nint hypot(double, double);"': (
        3,
        "hypot has another type",
    ),
    '(include "math.h") "\n\ndouble hypot(int, int);"': (4, "does not agree"),
    '(include "math.h") "double hypot(double);"': (2, "too few arguments"),
    '(include "string.h") "size_t strlen(double *);"': (2, "does not agree"),
    '(include "time.h") "\nstruct tm { int tm_yeer; ...; };"': (3, "tm_yeer"),
    '(include "time.h") "struct tm { double tm_year; ...; };"': (2, "tm_year has another type"),
    '(include "stdio.h") "#define EOF 5"': (2, "EOF has another value"),
    '(include "stdio.h") "#define NO_SUCH ..."': (2, "NO_SUCH"),
    '(include "math.h"\n"no-such.h") ""': (3, "cannot find the header no-such.h"),
    '(link "m"\n"no-such; touch x") ""': (3, "cannot find the library `no-such; touch x`"),
    '(source "no-such.c") ""': (2, "cannot find the C source no-such.c"),
    '(source "bad.c") ""': (2, "bad.c:1:"),
    '"int abs(int);\nint no_such(int);"': (3, "defines `no_such`"),
    '"int abs(int);\nunknown_t f(int);"': (3, "cannot read this C declaration"),
    '"#include <math.h>"': (2, "headers go in (include ...)"),
    '(include "a\\"\\n#error") ""': (2, "a character that C does not allow"),
    '(library "m")': (2, "malformed `c-declare`"),
    '"struct s { int size; };") (c-ref 1\n"sise"': (3, "did you mean `size`?"),
    '"") (c-new\n"struct none"': (3, "no `c-declare` has declared the type `struct none`"),
    '"struct s;") (c-sizeof "struct s"': (2, "the size of `struct s` is unknown"),
    '"") (c-new (string #\\x)': (2, "must be a literal string"),
}


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang-19", marks=pytest.mark.sanitize)])
def test_build_errors(compiler, tmp_path, monkeypatch):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    monkeypatch.setenv("CC", compiler)
    monkeypatch.chdir(tmp_path)
    Path("bad.c").write_text("int f(void) { return undeclared; }")
    wrong = []
    for text, (line, part) in FAULTS.items():
        with pytest.raises(api.CompileError) as caught:
            api.compile(f"(import (scheme base) (schemeopt c))\n(c-declare {text})")
        if caught.value.position.line != line or part not in str(caught.value):
            wrong.append(str(caught.value))
    assert not wrong, "\n".join(wrong)
