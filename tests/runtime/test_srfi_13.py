"""Every name of SRFI 13 that R7RS lacks, and what the SRFI adds to those that it has."""

import random

import pytest
from library_checks import BLAMED, blames, results

from support import check_expressions, run_scheme

PRELUDE = f"""
(import (scheme base) (scheme char) (scheme write) (srfi 13) (srfi 14))
{BLAMED}
(define (changed change! text . arguments)
  (let ((copy (string-copy text))) (apply change! copy arguments) copy))
(define (visited visit . arguments)
  (let ((seen '()))
    (apply visit (lambda (item) (set! seen (cons item seen))) arguments)
    (reverse seen)))
(define (tagged tag) (lambda (index) (list tag index)))
(define (compared compare a b . bounds)
  (apply compare a b (tagged '<) (tagged '=) (tagged '>) bounds))
(define (each procedures . arguments) (map (lambda (f) (apply f arguments)) procedures))
(define orderings (list string= string<> string< string> string<= string>=))
(define orderings-ci (list string-ci= string-ci<> string-ci< string-ci> string-ci<= string-ci>=))
(define searches (list string-index string-index-right string-skip string-skip-right string-count))
(define trims (list string-trim string-trim-right string-trim-both))
"""

CHECKS = r"""
(list (string-null? "") (string-null? "a")) => (#t #f)
(list (string-every digit-value "a12" 1) (string-every #\a "ab") (string-every #\a "")) => (2 #f #t)
(list (string-any digit-value "a12") (string-any char-set:digit "a1" 0 1) (string-any #\a ""))
  => (1 #f #f)
(string-tabulate (lambda (i) (integer->char (+ i 945))) 3) => "αβγ"
(string-unfold null? car cdr '(#\a #\b) "<" (lambda (seed) ">")) => "<ab>"
(list (string-unfold-right null? car cdr '(#\a #\b) "<" (lambda (seed) ">"))
  (string-unfold null? car cdr '())) => (">ba<" "")
(reverse-list->string '(#\a #\b)) => "ba"
(map (lambda (grammar) (string-join '("a" "b") ":" grammar)) '(infix strict-infix prefix suffix))
  => ("a:b" "a:b" ":a:b" "a:b:")
(list (string-join '("a" "" "b")) (string-join '()) (string-join '() ":" 'suffix)
  (string-join '("") ":" 'suffix)) => ("a  b" "" "" ":")
(list (substring/shared "abc" 1) (substring/shared "abc" 1 2)) => ("bc" "b")
(each (list string-take string-drop string-take-right string-drop-right) "abcde" 2)
  => ("ab" "cde" "de" "abc")
(list (string-pad "42" 4) (string-pad "12345" 3) (string-pad "abcd" 3 #\* 1 3))
  => ("  42" "345" "*bc")
(list (string-pad-right "42" 4) (string-pad-right "12345" 3) (string-pad-right "abcd" 3 #\* 2))
  => ("42  " "123" "cd*")
(each trims "\t a b\x2003;") => ("a b\x2003;" "\t a b" "a b")
(each trims "xxaxxb" #\x 1 5) => ("axx" "xa" "a")
(each trims "12" char-set:digit) => ("" "" "")
(list (compared string-compare "abc" "abd") (compared string-compare "ab" "a")
  (compared string-compare "xab" "ab" 1)) => ((< 2) (> 1) (= 3))
(compared string-compare-ci "xΛb" "λBc" 1 3 0 2) => (= 3)
(list (each orderings "a" "ab") (each orderings "xb" "by" 1 2 0 1))
  => ((#f #t #t #f #t #f) (#t #f #f #f #t #t))
(list (each orderings-ci "B" "a") (each orderings-ci "Σ" "ς"))
  => ((#f #t #f #t #f #t) (#t #f #f #f #t #t))
(list (= (string-hash "xab" 0 1) (string-hash "ab"))
  (= (string-hash-ci "xAΣ" 99 1 3) (string-hash-ci "aς" 99))) => (#t #t)
(each (list string-prefix-length string-prefix-length-ci string-suffix-length
  string-suffix-length-ci) "aBxCde" "abycde") => (1 2 2 3)
(list (string-prefix-length "xab" "abc" 1 3 0 1) (string-suffix-length "abx" "cab" 0 2)) => (1 2)
(each (list string-prefix? string-prefix-ci? string-suffix? string-suffix-ci?) "Ab" "ab-Ab")
  => (#f #t #t #t)
(list (string-prefix? "" "") (string-prefix? "ab" "abc" 0 2 0 1)
  (string-suffix? "xb" "abc" 1 2 0 2)) => (#t #f #t)
(list (each searches "aabaa" #\a) (each searches "aabaa" #\a 1 3)) => ((0 4 2 2 4) (1 1 2 2 1))
(list (each searches "a1b2" char-set:digit) (each searches "12" char-alphabetic?))
  => ((1 3 0 2 2) (#f #f 0 1 0))
(each searches "" #\a) => (#f #f #f #f 0)
(list (string-contains "abcabc" "bc" 2) (string-contains "abc" "bc" 0 2)
  (string-contains "abc" "" 3) (string-contains "abc" "xcx" 0 3 1 2)) => (4 #f 3 2)
(list (string-contains-ci "xaAΛb" "aλB") (string-contains-ci "ab" "")
  (string-contains-ci "ab" "B" 0 1)) => (2 0 #f)
(let ((a (make-string 300000 #\a)))
  (string-contains (string-append a a a "b" a) (string-append a "b" a))) => 600000
(list (string-titlecase "3com's ǆEP აბ") (string-titlecase "abCd" 1)
  (changed string-titlecase! "abCD" 1 3)) => ("3Com'S ǅep აბ" "Bcd" "aBcD")
(list (string-upcase "maße" 2) (string-downcase "ΑΣΑ" 0 2)) => ("SSE" "ας")
(list (changed string-upcase! "aßλ" 1) (changed string-downcase! "ABC" 0 2)) => ("aßΛ" "abC")
(list (string-reverse "abcd" 1) (changed string-reverse! "abcde" 0 4)) => ("dcb" "dcbae")
(list (string-concatenate '("a" "b")) (string-concatenate/shared '())
  (string-append/shared "a" "b")) => ("ab" "" "ab")
(list (string-concatenate-reverse '("b" "a") "cd" 1) (string-concatenate-reverse/shared '("b" "a")))
  => ("abc" "ab")
(list (string-map char-upcase "abc" 1) (string-map char-upcase "abc" 1 2)
  (string-map (lambda (a b) b) "abc" "xy")) => ("BC" "B" "xy")
(changed (lambda (s) (string-map! char-upcase s 1 2)) "abc") => "aBc"
(list (string-fold cons '() "abc" 1) (string-fold-right cons '() "abc" 0 2))
  => ((#\c #\b) (#\a #\b))
(list (visited string-for-each "abc" 1) (visited string-for-each "abc" 0 1)
  (visited string-for-each-index "abc" 1)) => ((#\b #\c) (#\a) (1 2))
(list (xsubstring "abcdef" -2) (xsubstring "abc" 1 8) (xsubstring "abcd" 0 3 1 3) (xsubstring "" 4))
  => ("efabcd" "bcabcab" "bcb" "")
(changed string-xcopy! "....." 1 "ab" 1 4) => ".bab."
(list (string-replace "abcd" "XY" 1 3) (string-replace "ab" "XYZ" 1 1 1 2)) => ("aXYd" "aYb")
(list (string-tokenize " a, λ\n") (string-tokenize "a1b22" char-numeric? 2) (string-tokenize ""))
  => (("a," "λ") ("22") ())
(list (string-filter digit-value "a1b2") (string-delete #\a "abac" 1)
  (string-delete char-set:digit "1a")) => ("12" "bc" "a")
(list (string-filter "a1b2" digit-value 2) (string-delete "aba" #\a)) => ("2" "b")
(call-with-values (lambda () (string-parse-start+end 'f "abc" '(1 2 x))) list) => ((x) 1 2)
(let-string-start+end (start end) 'f "abc" '(1) (list start end)) => (1 3)
(let-string-start+end (start end rest) car "abc" '() (list start end rest)) => (0 3 ())
(list (substring-spec-ok? "a" 0 1) (substring-spec-ok? "a" 1 0) (substring-spec-ok? 'a 0 0))
  => (#t #f #f)
(blamed (lambda () (check-substring-spec 'mine "a" 0 2))) => "mine"
(list (make-kmp-restart-vector "abac") (make-kmp-restart-vector "xaA" char-ci=? 1))
  => (#(-1 0 -1 1) #(-1 -1))
(map (lambda (c) (kmp-step "abac" (make-kmp-restart-vector "abac") c 3 char=? 0))
  '(#\c #\b #\a #\x)) => (4 2 1 0)
(let ((restarts (make-kmp-restart-vector "abc")))
  (list (string-kmp-partial-search "abc" restarts "xab" 0)
  (string-kmp-partial-search "abc" restarts "cx" 2))) => (2 -1)
"""

WRONG = r"""
(string-null? '())
(string-every "a" "a")
(string-any #\a "a" 2)
(string-tabulate values 1)
(string-tabulate values -1)
(string-unfold null? car cdr '(1))
(string-unfold-right null? car cdr '() "" values)
(reverse-list->string '(1))
(string-join '(a))
(string-join '("a") #\,)
(string-join '() "" 'strict-infix)
(string-join '() "" 'postfix)
(substring/shared "a" 1 0)
(string-take "a" 2)
(string-drop "a" -1)
(string-take-right 'a 0)
(string-drop-right "a" 1.0)
(string-pad 42 5)
(string-pad-right "a" 5 " ")
(string-trim "a" " ")
(string-trim-both #f)
(string-compare "a" "a" 1 2 3)
(string< "a" 'b)
(string-ci= "a" "b" 0 1 0 2)
(string-hash-ci "a" -1)
(string-prefix? #\a "a")
(string-suffix-length-ci "a" "a" 'x)
(string-index #\a "a")
(string-index "a" #\a -1)
(string-skip-right "a" 1)
(string-count "a" "a")
(string-contains "a" #\a)
(string-contains-ci "a" "a" (expt 2 70))
(string-titlecase! 'a)
(string-reverse "a" 2)
(string-concatenate '("a" . "b"))
(string-append/shared "a" 1)
(string-concatenate-reverse '() "a" 2)
(string-map char-upcase "a" 2)
(string-map! char->integer (make-string 1))
(string-for-each values "a" 0 "a")
(string-fold 1 1 "")
(string-for-each-index 1 "")
(xsubstring "" 0 1)
(xsubstring "a" 1 0)
(string-xcopy! (make-string 1) 0 "ab" 0)
(string-replace "a" "b" 0 2)
(string-tokenize "a" " ")
(string-filter "a" "a")
(string-parse-final-start+end car "a" '(0 1 2))
(make-kmp-restart-vector "a" 1)
(kmp-step "a" '#(-1) #\a 1 char=? 0)
(string-kmp-partial-search "a" '#(-1 0) "a" 0)
"""


def searches():
    """Texts of few letters, in which a pattern nearly matches in many places."""
    rng = random.Random(13)
    for _ in range(300):
        text = "".join(rng.choices("aλ", [9, 1], k=rng.randrange(80)))
        pattern = "".join(rng.choices("aλ", [4, 1], k=rng.randrange(9)))
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        found = text.find(pattern, start, end)
        yield f'("{text}" "{pattern}" {start} {end})', "#f" if found < 0 else str(found)


def test_every_name():
    arguments, answers = map(" ".join, zip(*searches(), strict=True))
    found = [
        (f"(map (lambda (arguments) (apply {name} arguments)) '({arguments}))", f"({answers})")
        for name in ("string-contains", "string-contains-ci")
    ]
    check_expressions(results(CHECKS) + blames(WRONG) + found, PRELUDE, ["-O0"])


@pytest.mark.parametrize("flags", [[], ["--unsafe"]])
def test_optimized_calls_tell_bounds_from_strings(flags):
    program = """
    (import (scheme base) (scheme read) (scheme write) (srfi 13))
    (string-for-each display "abc" (read))
    (string-for-each display "abc" 0 1)
    (string-for-each (lambda (a b) (display b)) "abc" (read))
    (display (string-index "a b" (read)))
    """
    assert run_scheme(program, *flags, stdin=r'1 "xy" #\space').stdout == "bcaxy1"
