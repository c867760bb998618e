"""The SRFIs of small syntax: 0, 2, 6, 8, 9, 11, 16, 23, 26, 31, 39 and 87."""

from library_checks import results

from support import check_expressions

# Beside R7RS's libraries, so a name that both have must have one binding.
PRELUDE = """
(import (scheme base) (scheme case-lambda) (scheme write) (srfi 0) (srfi 2) (srfi 6) (srfi 8)
        (srfi 9) (srfi 11) (srfi 16) (srfi 23) (srfi 26) (srfi 31) (srfi 39) (srfi 87))
(define (calls-of make)
  (let* ((count 0) (procedure (make (lambda () (set! count (+ count 1)) count))))
    (procedure 0)
    (procedure 0)
    count))
"""

CHECKS = r"""
(cond-expand ((and srfi-0 srfi-26 (not srfi-1000)) 'yes) (else 'no)) => yes
(list (and-let* ()) (and-let* () 1 2) (and-let* ((x 3))) (and-let* (((+ 1 2))))) => (#t 2 3 3)
(let ((no #f) (one 1)) (list (and-let* (no) 1) (and-let* (one)) (and-let* (one (x 2)) x)))
  => (#f 1 2)
(and-let* ((x 2) ((even? x)) (x (* x 10))) (define y 1) (+ x y)) => 21
(and-let* ((x #f) ((car x))) 'never) => #f
(receive (a b . rest) (values 1 2 3) (list a b rest)) => (1 2 (3))
(receive all (values) all) => ()
(receive (a) (values 1 2) a) => error
(list ((cut list)) ((cut list 1 <> 3 <>) 2 4) ((cut list <> <...>) 1 2 3) ((cut <> 4) -))
  => (() (1 2 3 4) (1 2 3) -4)
(let ((slot 1) (value 2)) ((cute list slot <> value <...>) 3 4)) => (1 3 2 4)
(list (calls-of (lambda (next) (cut + (next) <>))) (calls-of (lambda (next) (cute + (next) <>))))
  => (2 1)
((cut list <>) 1 2) => error
((rec (size items) (if (null? items) 0 (+ 1 (size (cdr items))))) '(a b c)) => 3
(let ((self (rec self (lambda () self)))) (eq? self (self))) => #t
(rec early (+ early 1)) => error
"""


def test_every_form():
    check_expressions(results(CHECKS), PRELUDE)
