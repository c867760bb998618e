"""`format`, of SRFIs 28 and 48, and the pretty printer behind its ~y."""

import random

from library_checks import BLAMED, blames, results

from support import check_expressions

PRELUDE = f"""
(import (scheme base) (scheme write) (scheme read) (srfi 28) (srfi 48))
{BLAMED}
(define (message . arguments)
  (guard (condition (#t (error-object-message condition))) (apply format arguments)))
(define (output-of write-to)
  (let ((port (open-output-string)))
    (guard (condition (#t #f)) (parameterize ((current-output-port port)) (write-to port)))
    (get-output-string port)))
(define (reads-back? datum) (equal? datum (read (open-input-string (format "~y" datum)))))
(define (nest depth) (if (= depth 0) '#(a (b . c) "d") (list 'f (nest (- depth 1)) depth)))
"""

CHECKS = r"""
(format "~a ~s ~A ~S λ" "a" "a" #\b #\b) => "a \"a\" b #\\b λ"
(format #f "~~~%~n~_~t~3~") => "~\n\n \t~~~"
(output-of (lambda (port) (format #t "~a" 1) (format port "~a" 2))) => "12"
(output-of (lambda (port) (format port "lost ~a ~a" 1))) => ""
(format "~6a|~6@a|~2a|~6s|~6,,,'.a|~va|" 'ab 'ab 'abc "a" 1 3 'x)
  => "ab    |    ab|abc|\"a\"   |1.....|x  |"
(format "~5d|~5,'0d|~@d|~:d|~,,'_,4:b|~d|~4d" 42 42 42 -1234567 37 1/2 'a)
  => "   42|00042|+42|-1,234,567|10_0101|1/2|   a"
(format "~b ~o ~x ~4,'0x ~36r ~2,5r" 5 8 255 10 35 2) => "101 10 ff 000a z    10"
(format "~c~@c" #\a #\a) => "a#\\a"
(format "~,2f|~8,2f|~6f|~f|~,0f|~,1@f|~4,1f|" 3.14159 1/3 32 1/2 2.5 1 "a")
  => "3.14|    0.33|    32|0.5|2.|+1.0|   a|"
(format "~,2f ~,2f ~,2f ~,1f ~,1,2f" -0.001 +inf.0 1-2i 1e21 0.256)
  => "-0.00 +inf.0 1.00-2.00i 1.0e21 25.6"
(format "~3,1,,'*f ~6,1,,,'0f" 123.4 1.5) => "*** 0001.5"
(format "~$ ~3$ ~2,3,8$" 2 1/8 1.5) => "2.00 0.125   001.50"
(format "~e ~,2e ~,1,2e ~e ~e" 1234.5 9.999 0.00012 0 1e23)
  => "1.2345e+3 1.00e+1 1.2e-04 0.0e+0 1.0e+23"
(format "~&a~&~&b~%~&") => "\na\nb\n"
(format "ab~5tc~%~2td~2@te") => "ab   c\n  d  e"
(format "~a ~? ~k ~@?" 1 "~a~a" '(2 3) "" '() "~a" 4) => "1 23  4"
(let ((ring (list 1))) (set-cdr! ring ring) (format "~w ~y" ring ring))
  => "#0=(1 . #0#) #0=(1 . #0#)\n"
(format "~{~a~^, ~}|~:{~a=~a;~}|~2{~a~}|~@{~a~}" '(1 2 3) '((a 1) (b 2)) '(1 2 3) 4 5)
  => "1, 2, 3|a=1;b=2;|12|45"
(format "~[a~;b~] ~[a~:;z~] ~:[no~;yes~] ~@[<~a>~]~@[~a~]" 1 7 #f 3 #f) => "b z no <3>"
(format "~d cat~:p, ~d fl~:@p, ~*~a~0@*~a" 1 2 3 4) => "1 cat, 2 flies, 41"
(format "~(AB~) ~:(ab cD~) ~@(ab cD~) ~:@(~x~)" 255) => "ab Ab Cd Ab cd FF"
(format "a~\n   b~\r\n c") => "abc"
(substring (format "~h") 0 7) => "(format"
(format "~y" '(a 'b #(1) . c)) => "(a 'b #(1) . c)\n"
(map reads-back? (list (nest 60) (make-list 99 'word) (make-vector 99 '(quote)) '#() ''()))
  => (#t #t #t #t #t)
(message "ab~q") => "format: ~q at index 2 is not a directive"
(message "~5x" 'a) => "format: ~5x at index 0 expected a number, got a"
"""

WRONG = """
(format 1)
(format #f)
(format #f 1)
(format (current-input-port) "")
(format (open-output-bytevector) "")
(format "~")
(format "~5,'")
(format "~a")
(format "~a" 1 2)
(format "~c" 1)
(format "~f" 'a)
(format "~-1f" 1)
(format "~va" -1 1)
(format "~99999999999999999999a" 1)
(format "~5,5d" 1)
(format "~r" 1)
(format "~?" 1 '())
(format "~?" "" 1)
(format "~{~a" '())
(format "~{a~}" '(1))
(format "~{~;~}" '(1))
(format "~]")
(format "~[~]" 'a)
(format "~:*")
"""

CODE = """(define (count-the-leaves tree)
  (cond ((null? tree) 0)
        ((pair? tree)
         (+ (count-the-leaves (car tree)) (count-the-leaves (cdr tree))))
        (else 1)))
"""


def test_directives():
    chance = random.Random(48)
    numbers = [0.125, 2.675, 5.015, 1e-320, 9.9e20]
    numbers += [round(chance.uniform(-9, 9), 3) * 10 ** chance.randrange(14) for _ in range(200)]
    literal = " ".join(map(repr, numbers))
    like_printf = (
        f"""(format "~{{~,2f ~:*~,3,2e ~}}" '({literal}))""",
        '"' + "".join(f"{x:.2f} {x:.3e} " for x in numbers) + '"',
    )
    laid_out = (f"""(format "~y" '{CODE})""", '"' + CODE.replace("\n", "\\n") + '"')
    check_expressions([*results(CHECKS), *blames(WRONG), like_printf, laid_out], PRELUDE)
