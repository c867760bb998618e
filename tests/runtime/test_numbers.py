"""Every number procedure, on the values that R7RS or the manual fixes."""

import cmath

import pytest
from calculator import call, evaluate, table

from schemeopt.base.datum import Complex
from schemeopt.primitives import bitwise, numbers
from schemeopt.primitives.types import ANY

from support import build_scheme, check_expressions, run, run_scheme, schemeopt

PREDICATES = """
(number? 'a) => #f
(complex? 1/2) => #t
(real? 1+0i) => #t
(real? 1+0.0i) => #f
(rational? +inf.0) => #f
(rational? 1e300) => #t
(integer? 1e300) => #t
(integer? +inf.0) => #f
(integer? "1") => #f
(exact-integer? 2.0) => #f
(exact? 1/2+i) => #t
(inexact? 1+2.0i) => #t
(nan? 1+nan.0i) => #t
(infinite? +nan.0) => #f
(finite? +nan.0) => #f
(finite? (expt 10 400)) => #t
(zero? -0.0+0.0i) => #t
(positive? +nan.0) => #f
(negative? -0.0) => #f
(even? 1e300) => #t
(odd? -3.0) => #t
(odd? 1.5) => error
(= 1 1.0 1.0+0.0i) => #t
(= 9007199254740993 9007199254740992.0) => #f
(< (expt 10 400) +inf.0) => #t
(> (expt 10 -400) 0.0) => #t
(<= 1 1 2) => #t
(>= +nan.0 +nan.0) => #f
(< 2 1 'a) => error
(< 1 +i) => error
(eqv? 0.0 -0.0) => #f
(eqv? 1e300+i 1e300+i) => #t
"""

ARITHMETIC = """
(+) => 0
(*) => 1
(+ 'a) => error
(+ -0.0) => -0.0
(+ 0 -0.0) => 0.0
(- 0.0) => -0.0
(* 0 1.5) => 0.0
(- 3 4 5) => -6
(- -1152921504606846976) => 1152921504606846976
(/ 3 4 5) => 3/20
(/ -2) => -1/2
(/ 0) => error
(/ 1 -0.0) => -inf.0
(/ 1.5 0) => +inf.0
(min 1 2.0) => 1.0
(max 1 +nan.0 2) => +nan.0
(max 1/2 1/3) => 1/2
(abs -0.0) => 0.0
(square 1/2) => 1/4
(floor/ -5 2) => (-3 1)
(truncate/ -5.0 2) => (-2.0 -1.0)
(floor-quotient 5 -2) => -3
(floor-remainder 5 -2) => -1
(truncate-quotient 5 -2) => -2
(truncate-remainder 5 -2) => 1
(quotient -1152921504606846976 -1) => 1152921504606846976
(modulo 1e300 7) => 1.0
(remainder 1 0.0) => error
(gcd) => 0
(gcd -4) => 4
(lcm 32.0 -36) => 288.0
(numerator 5.5) => 11.0
(denominator 0) => 1
(denominator +inf.0) => error
(floor -0.5) => -1.0
(ceiling -0.5) => -0.0
(truncate -7/2) => -3
(round 2.5) => 2.0
(round -5/2) => -2
(exact 0.1) => 3602879701896397/36028797018963968
(exact 1.0+0.0i) => 1
(exact +nan.0) => error
(inexact 1/2+i) => 0.5+1.0i
(rationalize (exact 0.3) 1/10) => 1/3
(rationalize -0.3 1/10) => -0.3333333333333333
(rationalize 1/4 -1) => 0
(rationalize 3 +inf.0) => 0.0
(exact-integer-sqrt 17) => (4 1)
(exact-integer-sqrt -1) => error
"""

ELEMENTARY = """
(sqrt 9/4) => 3/2
(sqrt -4) => +2i
(sqrt -4.0) => 0.0+2.0i
(sqrt -0.0) => -0.0
(sqrt -1.0-0.0i) => 0.0+1.0i
(sqrt -3-4i) => 1-2i
(sqrt (+ (expt 10 400) 1)) => 1.0e+200
(expt 0 0) => 1
(expt 0.0 0) => 1.0
(expt 0 1.0) => 0.0
(expt 0 -1) => error
(expt 0 1+i) => 0
(expt 0 -1+i) => error
(expt 2/3 -2) => 9/4
(expt 4 1/2) => 2.0
(expt -2.0 3) => -8.0
(expt -1.0 100000000000000000001) => -1.0
(expt -1 100000000000000000001) => -1
(expt +i 100000000000000000001) => +i
(expt 1+i -2) => -1/2i
(round (log (expt (expt 10 400) 0.5) 10)) => 200.0
(exp 0) => 1.0
(log 0) => -inf.0
(log 4096 2) => 12.0
(round (log (expt 10 -400))) => -921.0
(sin 0) => 0.0
(cos 0) => 1.0
(tan -0.0) => -0.0
(asin 1) => 1.5707963267948966
(acos -1) => 3.141592653589793
(atan -0.0 -1) => -3.141592653589793
(atan (expt 10 400) (expt 10 400)) => 0.7853981633974483
(atan 1 +i) => error
(make-rectangular 1.5 0) => 1.5
(make-rectangular 1 2.0) => 1.0+2.0i
(make-polar 2 0) => 2
(make-polar 2 0.0) => 2.0+0.0i
(real-part 1/2-i) => 1/2
(imag-part 1.5) => 0
(magnitude 3-4i) => 5
(magnitude 3e200+4e200i) => 4.9999999999999995e+200
(angle 1) => 0
(angle -1) => 3.141592653589793
(angle +i) => 1.5707963267948966
(* 2.0 +inf.0+1.0i) => +inf.0+2.0i
(+ 1 1.0-0.0i) => 2.0-0.0i
(- 1 +i) => 1-i
(/ 1e300+1e300i 1e300+1e300i) => 1.0+0.0i
(/ +i 0) => error
"""

TEXT = """
(number->string 1e21) => "1.0e+21"
(number->string 1e20) => "100000000000000000000.0"
(number->string 0.000001) => "0.000001"
(number->string -1.5e-7) => "-1.5e-7"
(number->string 5e-324) => "5.0e-324"
(number->string -255/7 16) => "-ff/7"
(number->string -0.375 2) => "-0.011"
(number->string 35 36) => "z"
(number->string 0.5 3) => error
(number->string 1 37) => error
(number->string 1-inf.0i) => "1.0-inf.0i"
(string->number "1e2" 16) => 482
(string->number "#d1e2" 16) => 100.0
(string->number "#e1.25e1") => 25/2
(string->number "1e99999999999999999999999") => +inf.0
(string->number "-1e-99999999999999999999999") => -0.0
(string->number "#e0e99999999999999999999999") => 0
(string->number "#e1e99999999999999x") => #f
(string->number "1/0") => #f
(string->number "#e+inf.0") => #f
(string->number "1\\x0;") => #f
(string->number "\\x131;") => #f
(string->number "1" 1) => error
"""

TOO_LARGE = """
(expt 10 (expt 10 12)) => error
(expt 10 (expt 10 30)) => error
(expt 1/2 (expt 10 12)) => error
(expt 1+i (expt 10 12)) => error
(expt 3/5+4/5i (expt 10 12)) => error
(arithmetic-shift 1 (expt 10 12)) => error
(arithmetic-shift 1 (expt 10 30)) => error
(arithmetic-shift -5 (- (expt 10 30))) => -1
(string->number "#e1e1000000000000") => #f
"""


@pytest.mark.parametrize(
    ("expression", "expected"), table(PREDICATES + ARITHMETIC + ELEMENTARY + TEXT + TOO_LARGE)
)
def test_at_run_time(expression, expected):
    assert evaluate(expression) == expected


def test_direct_calls_with_constants():
    checks = table(PREDICATES + ARITHMETIC + ELEMENTARY)
    check_expressions(
        [
            (f"(call-with-values (lambda () {call}) list)" if result[0] == "(" else call, result)
            for call, result in checks
        ]
    )


def test_division_by_constants():
    dividends = [0, 7, -7, -8, 2**32 + 5, -(2**60), 2**60 - 1, -(10**30) - 1]
    checks = []
    for divisor in (1, 8, 10, 2**40, -1, -8):
        truncated = [n // divisor + (n * divisor < 0 and n % divisor != 0) for n in dividends]
        for name, results in {
            "quotient": truncated,
            "remainder": [n - q * divisor for n, q in zip(dividends, truncated, strict=True)],
            "modulo": [n % divisor for n in dividends],
            "floor-quotient": [n // divisor for n in dividends],
        }.items():
            expected = f"({' '.join(map(str, results))})"
            checks.append((f"(each (lambda (n) ({name} n {divisor})))", expected))
    text = " ".join(map(str, dividends))
    check_expressions(checks, f'(define (each f) (map f (read (open-input-string "({text})"))))')


@pytest.mark.parametrize(
    "name", ["sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan"]
)
def test_complex_functions(name):
    # A real beyond 1 lies on a branch cut of asin and acos, which R7RS approaches from below.
    above_one = complex(2, -0.0) if name in ("asin", "acos") else 2
    for argument, z in [(Complex(0.5, -2.0), 0.5 - 2j), (Complex(-1, 3), -1 + 3j), (-2, -2)]:
        result = call(name, argument)
        assert complex(result.real, result.imag) == pytest.approx(getattr(cmath, name)(z))
    result = call(name, 2)
    assert complex(result.real, result.imag) == pytest.approx(getattr(cmath, name)(above_one))


def test_a_symbol_is_no_operand():
    for row in (*numbers.ROWS, *bitwise.ROWS):
        count = max(len(row.params) + len(row.optional), 2 if row.rest else 0)
        for place in range(count):
            if row.param_type(place) != ANY:
                operands = ["'a" if index == place else "2" for index in range(count)]
                assert evaluate(f"({row.name} {' '.join(operands)})") == "error", row.name


def test_large_operands():
    big = "(expt 7 200000)"
    assert evaluate(f"(= {big} (quotient (+ (square {big}) 5) {big}))") == "#t"
    assert evaluate(f"(remainder (+ (* {big} (expt 3 300000)) 5) {big})") == "5"
    assert evaluate(f"(= {big} (string->number (number->string {big})))") == "#t"


def test_lack_of_working_memory_is_a_condition(tmp_path):
    program = build_scheme(
        """
        (define (attempt thunk)
          (display (guard (e ((error-object? e) "refused ")) (thunk) "done ")))
        (define exponent (read))
        (attempt (lambda () (display (odd? (expt 3 exponent)))))
        (attempt (lambda () (display (odd? (square (- (expt 2 exponent) 1))))))
        (attempt (lambda () (display (odd? (expt 3 1000)))))
        """,
        tmp_path,
    )
    result = run(["sh", "-c", 'ulimit -v 500000; exec "$0"', program], stdin="800000000")
    assert (result.stdout, result.returncode) == ("refused refused #tdone ", 0)


def test_unboxed_forms_agree_with_the_generic_operations():
    operations = (
        *("(< n x)", "(= x n)", "(>= n x)", "(nan? x)", "(finite? x)", "(infinite? x)", "(/ n 6)"),
        *("(expt x n)", "(expt n x)", "(expt x y)", "(expt x 2)", "(expt n 2)"),
    )
    checks = "".join(f"(check '{each} {each} (generic {each[1:]})" for each in operations)
    source = f"""
      (define (hide value) (car (read (open-input-string (object->string (list value))))))
      (define (generic operation . operands) (apply operation (map hide operands)))
      (define (check what got wanted) (write (or (equal? got wanted) (list what got wanted))))
      (define fixnums '(0 1 2 -1 -3 12 9007199254740993 -9007199254740993 1152921504606846975))
      (define flonums '(0. -0. 2. -1. .5 -2.5 1e200 9007199254740992. -9007199254740992.
                        +inf.0 -inf.0 +nan.0))
      (for-each (lambda (n) (for-each (lambda (x) (for-each (lambda (y) {checks})
                                                            flonums)) flonums)) fixnums)"""
    result = run_scheme(source)
    assert result.stdout == "#t" * (9 * 12 * 12 * len(operations)), result.stderr
    remarks = schemeopt("explain", "/dev/stdin", stdin=source).stdout
    assert all(f"{name} works on unboxed" in remarks for name in ("<", "expt", "finite?"))
