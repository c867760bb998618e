"""SRFIs 143 and 144: fixnums and flonums."""

import math
import re

import pytest
from library_checks import BLAMED, blames, results, unchecked_exports

from support import ROOT, check_expressions, schemeopt

PRELUDE = f"""
(import (scheme base) (scheme write) (scheme fixnum) (scheme flonum) (srfi 143) (srfi 144))
{BLAMED}
(define-syntax all (syntax-rules () ((_ call) (call-with-values (lambda () call) list))))
(define (each procedures . arguments) (map (lambda (f) (apply f arguments)) procedures))
(define (near? a b) (<= (abs (- a b)) (* 1e-14 (abs b))))
"""

FIXNUMS = """
(list (= fx-greatest (- (expt 2 (- fx-width 1)) 1)) (+ fx-least fx-greatest)) => (#t -1)
(map fixnum? (list fx-least (- fx-least 1) fx-greatest (+ fx-greatest 1) 1.0)) => (#t #f #t #f #f)
(each (list fx=? fx<? fx>? fx<=? fx>=?) 1 2 2 3) => (#f #f #f #t #f)
(each (list fxzero? fxpositive? fxnegative? fxodd? fxeven?) -3) => (#f #f #t #t #f)
(each (list fx+ fx- fx* fxquotient fxremainder fxmax fxmin) -7 2) => (-5 -9 -14 -3 -1 2 -7)
(each (list fxneg fxabs fxsquare fxnot fxbit-count fxlength fxfirst-set-bit) -12)
  => (12 12 144 11 3 4 2)
(list (each (list fxand fxior fxxor)) (each (list fxand fxior fxxor) 7 5 13 21 4))
  => ((-1 0 0) (4 31 30))
(all (fxsqrt 17)) => (4 1)
(list (all (fx+/carry fx-greatest fx-greatest 3)) (all (fx+/carry 1 2 3))) => ((1 1) (6 0))
(all (fx-/carry fx-least fx-greatest 1)) => (0 -1)
(all (fx*/carry fx-least 6 -1)) => (-1 -3)
(each (list fxarithmetic-shift fxarithmetic-shift-left fxarithmetic-shift-right) -5 1)
  => (-10 -10 -3)
(list (fxif 3 1 8) (fxbit-set? 100 -1) (fxcopy-bit 2 1 #t) (fxbit-field 54 1 4)) => (9 #t 5 3)
(list (fxbit-field-rotate 6 1 2 4) (fxbit-field-reverse 6 1 4)) => (10 12)
"""

FLONUMS = """
(list (flonum 1/2) (flonum? 1.0) (flonum? 1) (make-flonum 3.0 2) (make-flonum 1.0 (expt 9 30)))
  => (0.5 #t #f 12.0 +inf.0)
(list (= (fladjacent 0.0 1.0) fl-least) (= (fladjacent 1.0 2.0) (+ 1.0 fl-epsilon))) => (#t #t)
(each (list fl=? fl<? fl>? fl<=? fl>=?) 2.0 2.0 1.0 0.0) => (#f #f #f #f #t)
(list (each (list fl+ fl* flmax flmin)) (each (list fl+ fl- fl* fl/) -0.0))
  => ((0.0 1.0 -inf.0 +inf.0) (-0.0 0.0 -0.0 -inf.0))
(each (list fl+ fl- fl* fl/ flmax flmin) 8.0 4.0 2.0 1.0 0.5) => (15.5 0.5 32.0 2.0 8.0 0.5)
(list (flmax +nan.0 1.0) (flmin 1.0 +nan.0) (flunordered? 1.0 +nan.0)) => (1.0 1.0 #t)
(each (list flzero? flpositive? flnegative? flodd? fleven? flinteger?) -0.0) => (#t #f #f #f #t #t)
(map (lambda (x) (each (list flfinite? flinfinite? flnan? flnormalized? fldenormalized?) x))
  (list fl-greatest fl-least -inf.0 +nan.0))
  => ((#t #f #f #t #f) (#t #f #f #f #t) (#f #t #f #f #f) (#f #f #t #f #f))
(each (list flabs flsgn flsign-bit flsquare flfloor flceiling flround fltruncate) -2.5)
  => (2.5 -1.0 1 6.25 -3.0 -2.0 -2.0 -2.0)
(each (list flabsdiff flposdiff flcopysign flquotient flremainder) -7.0 2.0)
  => (9.0 0.0 7.0 -3.0 -1.0)
(list (flquotient 1.0 0.1) (all (flremquo -7.0 2.0))) => (9.0 (1.0 -4))
(list (fl+* 0.1 10.0 -1.0) (fl- (fl* 0.1 10.0) 1.0) fl-fast-fl+*) => (5.551115123125783e-17 0.0 #f)
(map (lambda (x) (each (list flnumerator fldenominator) x)) '(0.75 -0.0 -inf.0))
  => ((3.0 4.0) (-0.0 1.0) (-inf.0 1.0))
(map (lambda (x) (all (flinteger-fraction x))) '(-2.5 -inf.0)) => ((-2.0 -0.5) (-inf.0 -0.0))
(map (lambda (x) (all (flnormalized-fraction-exponent x))) (list -12.0 fl-least 0.0))
  => ((-0.75 4) (0.5 -1073) (0.0 0))
(list (flexponent 12.0) (flinteger-exponent 0.3)
  (= (flinteger-exponent 0.0) fl-integer-exponent-zero)
  (= (flinteger-exponent +nan.0) fl-integer-exponent-nan)) => (3.0 -2 #t #t)
(map flnan? (each (list flsqrt fllog flasin flacos flacosh) -2.0)) => (#t #t #t #t #t)
(map (lambda (base) ((make-fllog-base base) (flexpt base 3.0))) '(2.0 10.0)) => (3.0 3.0)
(map (lambda (x) (cadr (all (flloggamma x)))) '(0.5 -0.5 -1.5 -0.0)) => (1.0 -1.0 1.0 -1.0)
"""

AS_IN_PYTHON = """exp sqrt log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh atanh
                  gamma erf erfc"""
NEAR = {
    **{f"(fl{name} 0.5)": getattr(math, name)(0.5) for name in AS_IN_PYTHON.split()},
    "(flacosh 2.0)": math.acosh(2),
    "(flexp2 0.5)": 2**0.5,
    "(flcbrt -27.0)": -3.0,
    "(flexp-1 1e-20)": 1e-20,
    "(fllog1+ 1e-20)": 1e-20,
    "(flhypot 3e200 4e200)": 5e200,
    "(flatan 1.0 -1.0)": 0.75 * math.pi,
    "((make-fllog-base 3.0) 81.0)": 4.0,
    "(car (all (flloggamma 200.0)))": math.lgamma(200),
    "(flfirst-bessel 1 1.0)": 0.4400505857449335,
    "(flsecond-bessel 1 1.0)": -0.7812128213002887,
}

E, PI, PHI, EULER = math.e, math.pi, (1 + 5**0.5) / 2, 0.5772156649015329
CONSTANTS = {
    **{"e": E, "1/e": 1 / E, "e-2": E**2, "e-pi/4": E ** (PI / 4), "e-euler": E**EULER},
    **{"pi": PI, "1/pi": 1 / PI, "2pi": 2 * PI, "pi/2": PI / 2, "pi/4": PI / 4, "2/pi": 2 / PI},
    **{"pi-squared": PI**2, "degree": PI / 180, "2/sqrt-pi": 2 / PI**0.5, "euler": EULER},
    **{f"log-{name}": math.log(x) for name, x in [(2, 2), (3, 3), (10, 10), ("pi", PI)]},
    **{f"1/log-{name}": 1 / math.log(x) for name, x in [(2, 2), (10, 10), ("phi", PHI)]},
    **{"log2-e": math.log2(E), "log10-e": math.log10(E), "phi": PHI, "log-phi": math.log(PHI)},
    **{f"sqrt-{n}": n**0.5 for n in (2, 3, 5, 10)},
    **{"1/sqrt-2": 2**-0.5, "cbrt-2": 2 ** (1 / 3), "cbrt-3": 3 ** (1 / 3), "4thrt-2": 2**0.25},
    **{"sin-1": math.sin(1), "cos-1": math.cos(1)},
    **{f"gamma-{a}/{b}": math.gamma(a / b) for a, b in [(1, 2), (1, 3), (2, 3)]},
}
NEAR |= {f"fl-{name}": value for name, value in CONSTANTS.items()}

WRONG = """
(fx+ 1 2.0)
(fx+ fx-greatest 1)
(fx* fx-greatest 2)
(fxneg fx-least)
(fxquotient fx-least -1)
(fx<? 2 1 'a)
(fx=? 1 2 3 4.0)
(fxand 1 2 3 4 (expt 2 70))
(fxzero? 0.0)
(fxarithmetic-shift 1 60)
(fxarithmetic-shift-right 1 -1)
(fx+/carry 1 2 "3")
(fl+ 1.0 2)
(fl- 1)
(fl<? 1.0 1/2)
(flsqrt 4)
(flsin 1+2i)
(fl+* 1.0 2.0 3)
(flatan 1.0 2)
(flonum 1+2i)
(make-flonum 1.0 2.0)
(make-fllog-base 1.0)
(flfirst-bessel 1.0 1.0)
"""

CHECKS = results(FIXNUMS + FLONUMS) + [(f"(near? {call} {x!r})", "#t") for call, x in NEAR.items()]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_results_and_errors(level):
    check_expressions(CHECKS + blames(WRONG), PRELUDE, [level])


def test_every_export_is_checked():
    checks = " ".join(expression for expression, _ in CHECKS)
    assert not unchecked_exports([143, 144], checks)
    constants = (ROOT / "runtime/lib/srfi/144/constants.scm").read_text()
    assert set(re.findall(r"define (\S+)", constants)) <= set(re.split(r"[\s()]+", checks))


KERNEL = """
(import (scheme base) (scheme write) (scheme read) (scheme inexact) (srfi 143) (srfi 144))
(define (norm v)
  (do ((i 0 ({fx}+ i 1))
       (sum 0.0 ({fl}+ sum ({fl}* (vector-ref v i) (vector-ref v i)) ({fl}sin sum))))
      (({fx}>={q} i (vector-length v)) ({fl}/ sum 2.0))))
(define (count n) (if ({fx}<{q} n 1000) (count ({fx}+ n ({fx}* 2 3))) n))
(write (norm (make-vector (read) 1.5)))
(write (count (char->integer (read-char))))
"""


def test_known_types_need_no_more_code_than_generic_arithmetic(tmp_path):
    def steps(**prefixes):
        program = tmp_path / "program.scm"
        program.write_text(KERNEL.format(**prefixes))
        return re.findall(r"%?[\w?+*/<>=-]+(?=\()", schemeopt("show", "numbers", program).stdout)

    generic = steps(fx="", fl="", q="")
    assert "%fl-multiply" in generic
    assert steps(fx="fx", fl="fl", q="?") == generic


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_procedure_that_is_passed_as_a_value_fails_in_its_own_name(level):
    calls = {
        "fx+": "(map fx+ '(1) '(1.5))",
        "flmax": "(apply flmax (map - '(1.0 2.0 3.0 4.0 5)))",
        "exact-integer-sqrt": "(for-each exact-integer-sqrt '(-1))",
    }
    checks = [(f"(blamed (lambda () {call}))", f'"{name}"') for name, call in calls.items()]
    check_expressions(checks, PRELUDE, [level])
