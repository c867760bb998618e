"""Every name of SRFI 14."""

import shutil

import pytest
from library_checks import BLAMED, blames, results

from support import ROOT, check_expressions, run, schemeopt

PRELUDE = f"""
(import (scheme base) (scheme char) (scheme write) (scheme charset) (srfi 14))
{BLAMED}
(define set string->char-set)
(define text char-set->string)
(define (agrees? set has?) (char-set= set (char-set-filter has? char-set:full)))
(define (ascii set) (text (char-set-intersection set char-set:ascii)))
(define (by-cursor set)
  (do ((at (char-set-cursor set) (char-set-cursor-next set at))
       (chars '() (cons (char-set-ref set at) chars)))
      ((end-of-char-set? at) (list->string (reverse chars)))))
"""

CHECKS = r"""
(list (char-set? (char-set)) (char-set? "a")) => (#t #f)
(text (set "aáaá!¡")) => "!a¡á"
(let ((s (set "βγζ"))) (map (lambda (c) (char-set-contains? s c)) (string->list "αβγδζηζδγα")))
  => (#f #t #t #f #t #f #t #f #t #f)
(list (char-set=) (char-set= (set "ab") (set "bab")) (char-set= (set "a") (set "a") (set "b")))
  => (#t #t #f)
(list (char-set<= (set "a") (set "ab") (set "abλ")) (char-set<= (set "ac") (set "ab"))) => (#t #f)
(= (char-set-hash (set "abc")) (char-set-hash (ucs-range->char-set 97 100) 0)) => #t
(list (<= 0 (char-set-hash char-set:letter 7) 6)
  (= (char-set-hash (set "a")) (char-set-hash (set "b")))) => (#t #f)
(list (by-cursor (set "zλab")) (by-cursor char-set:empty)) => ("abzλ" "")
(char-set-fold cons '() (set "ba")) => (#\b #\a)
(text (char-set-unfold null? car cdr '(#\b #\a) (set "z"))) => "abz"
(text (char-set-unfold! null? car cdr '(#\b) (set "z"))) => "bz"
(let ((n 0)) (char-set-for-each (lambda (c) (set! n (+ n (char->integer c)))) (set "ab")) n) => 195
(text (char-set-map char-upcase (set "aAλ"))) => "AΛ"
(let* ((a (set "a")) (b (char-set-copy a))) (char-set-adjoin! b #\b) (text a)) => "a"
(map text (list (char-set #\b #\a #\b) (list->char-set '(#\c) (set "a"))
  (list->char-set! '() (set "a")))) => ("ab" "ac" "a")
(map text (list (set "edcba" (set "x")) (string->char-set! "b" (set "a")))) => ("abcdex" "ab")
(map text (list (char-set-filter char-upper-case? (set "aB"))
  (char-set-filter! char? (set "a") (set "b")))) => ("B" "ab")
(map text (list (ucs-range->char-set 97 99 #t (set "z")) (ucs-range->char-set! 5 5 #f (set "z"))))
  => ("abz" "z")
(map char-set-size (list (ucs-range->char-set #xd7ff #xe001)
  (ucs-range->char-set #x10ffff (expt 2 70)))) => (2 1)
(map text (map ->char-set (list #\a "ba" (set "c") (lambda (c) (eqv? c #\λ)))))
  => ("a" "ab" "c" "λ")
(list (char-set->list (set "ba")) (char-set-count char-numeric? (set "a12"))) => ((#\a #\b) 2)
(map (lambda (c) (char-set-contains? (set "aÿĀ😀") c)) (string->list "abÿþĀā😀"))
  => (#t #f #t #f #t #f #t)
(list (char-set-every digit-value (set "12")) (char-set-every digit-value (set "1a"))
  (char-set-every not (set ""))) => (2 #f #t)
(list (char-set-any digit-value (set "!12")) (char-set-any digit-value (set "a"))
  (char-set-any char? (set ""))) => (1 #f #f)
(map text (list (char-set-adjoin (set "a") #\c #\b) (char-set-delete (set "abc") #\b)
  (char-set-delete! (set "a") #\a))) => ("abc" "ac" "")
(map char-set-size (list (char-set-complement (set "a")) (char-set-complement! char-set:full)))
  => (1112063 0)
(map text (list (char-set-union) (char-set-union (set "a") (set "c") (set "b"))
  (char-set-union! (set "a") (set "b")))) => ("" "abc" "ab")
(list (char-set= (char-set-intersection) char-set:full)
  (text (char-set-intersection! (set "abc") (set "bcd") (set "cx")))) => (#t "c")
(map text (list (char-set-difference (set "abc") (set "a") (set "c"))
  (char-set-difference! (set "a")))) => ("b" "a")
(map text (list (char-set-xor) (char-set-xor (set "ab") (set "bc") (set "cd"))
  (char-set-xor! (set "a") (set "a")))) => ("" "ad" "")
(map text (call-with-values
  (lambda () (char-set-diff+intersection (set "abc") (set "a") (set "cd"))) list)) => ("b" "ac")
(map text (call-with-values (lambda () (char-set-diff+intersection! (set "ab") (set "b"))) list))
  => ("a" "b")
(list (agrees? char-set:letter char-alphabetic?) (agrees? char-set:digit char-numeric?)) => (#t #t)
(list (agrees? char-set:upper-case char-upper-case?) (agrees? char-set:lower-case char-lower-case?))
  => (#t #t)
(agrees? char-set:whitespace char-whitespace?) => #t
(char-set= char-set:letter+digit (char-set-union char-set:letter char-set:digit)) => #t
(char-set= char-set:printing (char-set-union char-set:graphic char-set:whitespace)) => #t
(char-set<= (char-set-union char-set:letter+digit char-set:punctuation char-set:symbol)
  char-set:graphic) => #t
(map ascii (list char-set:punctuation char-set:symbol)) => ("!\"#%&'()*,-./:;?@[\\]_{}" "$+<=>^`|~")
(map ascii (list char-set:hex-digit char-set:blank char-set:title-case))
  => ("0123456789ABCDEFabcdef" "\t " "")
(map char-set-size (list char-set:title-case char-set:iso-control char-set:blank char-set:ascii))
  => (31 65 18 128)
(map char-set-contains? (list char-set:punctuation char-set:symbol char-set:graphic)
  '(#\¿ #\€ #\xa0)) => (#t #t #f)
"""

WRONG = r"""
(char-set= (set "a") "a")
(char-set<= 1)
(char-set-hash (set "a") -1)
(char-set-cursor 1)
(char-set-ref (set "a") 98)
(char-set-cursor-next (set "") (char-set-cursor (set "")))
(end-of-char-set? 'a)
(char-set-fold 1 1 (set ""))
(char-set-unfold null? car cdr '(1))
(char-set-for-each car "a")
(char-set-map char->integer (set "a"))
(char-set-copy #\a)
(char-set #\a "b")
(list->char-set '(#\a . #\b))
(list->char-set! '() '())
(string->char-set 'a)
(char-set-filter! 1 (set "") (set ""))
(ucs-range->char-set 2 1)
(ucs-range->char-set! 1 2 #f #f)
(->char-set 1)
(char-set->list "a")
(char-set->string "a")
(char-set-size "a")
(char-set-count 1 (set ""))
(char-set-contains? (set "a") "a")
(char-set-contains? #\a (set "a"))
(char-set-every 1 (set ""))
(char-set-any char? 1)
(char-set-adjoin (set "") 1)
(char-set-delete! 1)
(char-set-complement 1)
(char-set-union! (set "") 1)
(char-set-intersection 1)
(char-set-difference (set "") 1)
(char-set-xor 1)
(char-set-diff+intersection! (set "") 1)
"""


def test_every_name():
    check_expressions(results(CHECKS) + blames(WRONG), PRELUDE, ["-O0"])


def test_unused_sets_are_dropped(tmp_path):
    program = tmp_path / "program.scm"
    program.write_text("(import (scheme write) (srfi 14)) (write (char-set-size char-set:digit))")
    optimized = schemeopt("optimize", program).stdout
    assert optimized.count("%property-edges") == 1
    assert len(optimized) < 3000


def test_sets_are_what_the_script_prints():
    version = ["perl", "-MUnicode::UCD", "-e", "print Unicode::UCD::UnicodeVersion()"]
    if not shutil.which("perl") or run(version).stdout != "14.0.0":
        pytest.skip("needs a Perl with Unicode 14.0.0")
    library = ROOT / "runtime/lib/schemeopt/internal/unicode.sld"
    assert run(["perl", ROOT / "runtime/text/unicode_sets.pl"]).stdout == library.read_text()
