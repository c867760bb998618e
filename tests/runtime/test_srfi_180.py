"""SRFI 180: every name, and random data against Python's `json`."""

import json
import random

import pytest
from library_checks import BLAMED, blames, results

from support import build_scheme, check_expressions, run

PRELUDE = f"""
(import (scheme base) (scheme write) (srfi 180))
{BLAMED}
(define in open-input-string)
(define (chars text) (let ((port (in text))) (lambda () (read-char port))))
(define (parse text) (json-read (in text)))
(define (all generate)
  (let ((item (generate))) (if (eof-object? item) '() (cons item (all generate)))))
(define (output-of write-to)
  (let ((port (open-output-string)))
    (guard (condition ((json-error? condition) (write-char #\\! port))) (write-to port))
    (get-output-string port)))
(define (text value) (output-of (lambda (port) (json-write value port))))
(define (sent . events) (output-of (lambda (port) (for-each (json-accumulator port) events))))
(define-syntax reason
  (syntax-rules ()
    ((_ form) (guard (condition ((json-error? condition) (json-error-reason condition))) form))))
(define (refused? text) (guard (condition (#t (json-error? condition))) (parse text) #f))
"""

CHECKS = r"""
(parse "\xfeff; {\"a\": [1, -2.5, 1E2, true, false, null],\r\n\"b\": {}, \"a\": []} x")
  => ((a . #(1 -2.5 100.0 #t #f null)) (b) (a . #()))
(map parse '("-0" "-0.0" "123456789012345678901234567890" "1e-999" " "))
  => (0 -0.0 123456789012345678901234567890 0.0 #<eof>)
(map char->integer (string->list (parse "\"\\ud83d\\uDE00\\ud800\\n\\udc00\\/\\b\\f\\ud800\"")))
  => (128512 65533 10 65533 47 8 12 65533)
(map refused? '("[1,]" "[1 2]" "[" "{a:1}" "{\"a\" 1}" "{\"a\":1,}" "[}" "01" "1." "-" "1e" ".5"))
  => (#t #t #t #t #t #t #t #t #t #t #t #t)
(map refused? '("nul" "NaN" "1e999" "\"a" "\"\n\"" "\"\\x\"" "\"\\u12g4\"" "\x663;" "12px"))
  => (#t #t #t #t #t #t #t #t #t)
(reason (parse "[1,\n 2 3]")) => "json-read: expected `,` or `]`, found `3` at line 2, column 4"
(reason (json-read (chars "[1,")))
  => "json-read: expected a value, found the end of the text at character 4"
(list (json-null? 'null) (json-null? '()) (json-error? 1)
  (guard (e (#t (json-error? e))) (error "json-read: no"))) => (#t #f #f #f)
(guard (e (#t (error-object? e))) (parse "?")) => #t
(with-exception-handler (lambda (e) #\space)
  (lambda () (json-read (let ((next (chars "?1")))
  (lambda () (let ((c (next))) (if (eqv? c #\?) (raise-continuable c) c))))))) => 1
(all (json-generator (chars "{\"a\": [1, {}], \"b\": null} 2")))
  => (object-start "a" array-start 1 object-start object-end array-end "b" null object-end)
(list (all (json-generator (in "1 2"))) (all (json-generator (in "")))) => ((1) ())
(reason (all (json-generator (in "[1}"))))
  => "json-generator: expected `,` or `]`, found `}` at line 1, column 3"
(json-fold cons (lambda (s) '(array)) reverse (lambda (s) '(object)) reverse '()
  (in "[1, {\"a\": []}]")) => ((array 1 (object "a" (array))))
(all (json-lines-read (chars "1\r\n[2]\n\n3"))) => (1 #(2) 3)
(all (json-sequence-read (in "\x1e;[1]\n\x1e;{\"a\n\x1e;\x1e;12\x1e;false\n\x1e;3\n\x1e;[")))
  => (#(1) #f 3)
(parameterize ((json-nesting-depth-limit 2)) (map refused? '("[{}, []]" "[{\"a\":[]}]")))
  => (#f #t)
(parameterize ((json-number-of-character-limit 4))
  (list (refused? "[12]") (refused? "[123]") (all (json-lines-read (in "123\n456\n789")))))
  => (#f #t (123 456 789))
(let ((deep (string-append (make-string 300000 #\[) (make-string 300000 #\]))))
  (list (equal? (text (parse deep)) deep) (length (all (json-generator (in deep)))))) => (#t 600000)
(text '((a . #(1 2.5 #t null)) (|b"| . "\x1;\n\\é") (c)))
  => "{\"a\":[1,2.5,true,null],\"b\\\"\":\"\\u0001\\n\\\\é\",\"c\":{}}"
(map text (list '#(1 1/2) +nan.0 +inf.0 '(1) '(("a" . 1)) '((a . 1) . 2) 'a #\a 1+i))
  => ("!" "!" "!" "!" "!" "!" "!" "!" "!")
(guard (e (#t (error-object-irritants e))) (json-write '((a . #(1 x))))) => (x at (a 1))
(let* ((inner (vector 1)) (ring (vector (list (cons 'a (vector inner))))))
  (vector-set! inner 0 ring) (text (vector ring))) => "!"
(let ((shared (vector))) (text (vector shared (vector shared)))) => "[[],[[]]]"
(let ((pieces '())) (json-write '#("a") (lambda (piece) (set! pieces (cons piece pieces)))) pieces)
  => ("[\"a\"]")
(sent 'object-start "a" 'array-start 1 'array-start 'array-end "x" 'array-end "b" #f 'object-end)
  => "{\"a\":[1,[],\"x\"],\"b\":false}"
(list (sent 1 2) (sent 'array-end) (sent 'array-start 'object-end) (sent 'object-start 1)
  (sent 'object-start "a" 'object-end) (sent 'array-start (eof-object)) (sent '#()))
  => ("1!" "!" "[!" "{!" "{\"a\":!" "[!" "!")
(let ((send (json-accumulator (lambda (piece) (and (eof-object? piece) 'done)))))
  (send 1) (send (eof-object))) => done
"""

WRONG = """
(json-read "1")
(json-read (open-input-bytevector (bytevector)))
(json-read (lambda () 1))
(json-generator 1)
(json-lines-read 1)
(json-sequence-read 1)
(json-fold 1 list list list list 0 (in ""))
(json-write 1 (current-input-port))
(json-accumulator 1)
(json-error-reason 1)
"""


def test_every_name():
    check_expressions(results(CHECKS) + blames(WRONG), PRELUDE, ["-O0"])


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    program = "(import (scheme base) (srfi 180)) (json-write (json-read))"
    return build_scheme(program, tmp_path_factory.mktemp("json"))


def random_value(chance, depth):
    def text():
        return "".join(chance.choices('ab "\\/\n\0\x7fé語😀', k=chance.randrange(40)))

    size = chance.randrange(5)
    return chance.choice(
        [
            text,
            lambda: chance.choice([None, True, False]),
            lambda: chance.randrange(-(10 ** chance.randrange(22)), 10 ** chance.randrange(22)),
            lambda: round(chance.uniform(-1, 1) * 10 ** chance.randrange(9), chance.randrange(12)),
            lambda: chance.random() * 10.0 ** chance.randrange(-320, 308),
            lambda: [random_value(chance, depth - 1) for _ in range(size)],
            lambda: {text(): random_value(chance, depth - 1) for _ in range(size)},
        ][: 7 if depth else 5]
    )()


@pytest.mark.parametrize("style", [{"indent": 1}, {"ensure_ascii": False}])
def test_random_data_come_back(echo, style):
    chance = random.Random(180)
    data = [random_value(chance, 4) for _ in range(3000)]
    # The texts are compared, since 1 == 1.0 == True.
    assert repr(json.loads(run([echo], stdin=json.dumps(data, **style)).stdout)) == repr(data)


def test_an_uncaught_error_names_both_places(echo):
    result = run([echo], stdin=b'[1,\n"\xff"]')
    assert (result.returncode, result.stdout) == (70, "")
    assert "json-read: invalid UTF-8 at line 2, column 2 of standard input" in result.stderr
    assert "program.scm:1:" in result.stderr
