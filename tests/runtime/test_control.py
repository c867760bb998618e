"""Continuations, exceptions, parameters and promises."""

import pytest

from support import check_expressions, schemeopt

PRELUDE = """
(define trail '())
(define (note x) (set! trail (cons x trail)) x)
(define (noted) (let ((all (reverse trail))) (set! trail '()) all))
(define (wind name thunk)
  (dynamic-wind (lambda () (note (list 'in name))) thunk (lambda () (note (list 'out name)))))
(define (parts e) (cons (error-object-message e) (error-object-irritants e)))
(define p (make-parameter 1))
(define doubled (make-parameter 1 (lambda (x) (* x 2))))
"""

CHECKS = [
    ("(+ 1 (call/cc (lambda (k) (* 10 (k 2)))))", "3"),
    ("(call-with-current-continuation procedure?)", "#t"),
    ("(call-with-values (lambda () (call/cc (lambda (k) (k 1 2)))) list)", "(1 2)"),
    ("(call-with-values (lambda () (call/cc (lambda (k) (k)))) list)", "()"),
    (
        """(map (lambda (count)
                  (call-with-values (lambda () (apply values (vector->list #(1 2 3 4 5 6) 0 count)))
                    vector))
                '(0 1 2 3 4 6))""",
        "(#() #(1) #(1 2) #(1 2 3) #(1 2 3 4) #(1 2 3 4 5 6))",
    ),
    ("(call-with-values (lambda () (apply values (make-list 300 1))) +)", "300"),
    ("(map (lambda (f) (call-with-values (lambda () (values 1 2)) f)) (list cons car))", "error"),
    ("(call/cc 5)", "error"),
    # Frames that are too large for their shapes, with raw doubles, are entered twice.
    (
        """(let ((back #f))
             (define (down n x a b c d)
               (if (= n 0)
                   (call/cc (lambda (k) (set! back k) 0))
                   (let* ((y (* x 1e-30)) (rest (down (- n 1) (+ x 1.) (+ a 1) (+ b 1) d c)))
                     (+ rest (if (< 0. y 1e-20) x 0.) a b c d))))
             (let ((sum (down (length (list-copy '(a b c))) .5 1 2 3 4)))
               (note sum)
               (when back (let ((k back)) (set! back #f) (k 100)))
               (noted)))""",
        "(40.5 140.5)",
    ),
    (
        "(list (call-with-values (lambda () (wind 'a (lambda () (values 1 2)))) list) (noted))",
        "((1 2) ((in a) (out a)))",
    ),
    (
        """(let ((back #f))
             (wind 'all (lambda ()
               (wind 'a (lambda () (call/cc (lambda (k) (set! back k)))))
               (when back (wind 'b (lambda () (let ((k back)) (set! back #f) (k 0)))))))
             (noted))""",
        "((in all) (in a) (out a) (in b) (out b) (in a) (out a) (out all))",
    ),
    ("(guard (e (#t (noted))) (dynamic-wind (lambda () (note 'in)) list 5))", "()"),
    ("(with-exception-handler - (lambda () (+ 1 (raise-continuable 3))))", "-2"),
    (
        """(with-exception-handler (lambda (e) (list 'outer e))
             (lambda ()
               (with-exception-handler (lambda (e) (raise-continuable (list 'inner e)))
                 (lambda () (raise-continuable 0)))))""",
        "(outer (inner 0))",
    ),
    (
        "(guard (e (#t (parts e))) (with-exception-handler - (lambda () (raise 1))))",
        '("raise: the exception handler returned" 1)',
    ),
    ('(guard (e ((error-object? e) (parts e))) (error "bad:" 1 "two"))', '("bad:" 1 "two")'),
    ("(guard (e (#t (parts e))) (apply error (note '(\"bad\" 1))))", '("bad" 1)'),
    ("(guard (e (#t (parts e))) (length (car (noted))) (length (noted)) (car (noted)))",
     '("car: not a pair" ())'),
    ("(guard (e (#t (list (file-error? e) (read-error? e)))) (open-input-file \"\"))", "(#t #f)"),
    ('(guard (e (#t (list (file-error? e) (read-error? e)))) (read (open-input-string "(")))',
     "(#f #t)"),
    ("(map error-object? (list 1 'a (noted)))", "(#f #f #f)"),
    ("(error-object-message 'a)", "error"),
    ("(error-object-irritants 'a)", "error"),
    ("(call-with-values (lambda () (guard (e (#f 0)) (values 1 2))) list)", "(1 2)"),
    # The tests run outside the body's extent, and raising again goes back in.
    (
        """(list (with-exception-handler (lambda (e) (note 'handled) 10)
                   (lambda ()
                     (guard (e ((begin (note 'tested) #f) 0))
                       (wind 'a (lambda () (+ 1 (raise-continuable 0)))))))
                 (noted))""",
        "(11 ((in a) (out a) tested (in a) handled (out a)))",
    ),
    ("(guard (e (#t (list 'outer e))) (guard (e ((raise 2) 0)) (raise 1)))", "(outer 2)"),
    # A continuation brings back the handlers and parameters that it saw.
    (
        """(with-exception-handler (lambda (e) 'outer)
             (lambda ()
               (call/cc (lambda (k) (with-exception-handler (lambda (e) 'inner) (lambda () (k 0)))))
               (raise-continuable 0)))""",
        "outer",
    ),
    (
        """(let ((back #f))
             (parameterize ((p 2)) (call/cc (lambda (k) (set! back k))) (note (p)))
             (note (p))
             (when back (let ((k back)) (set! back #f) (k 0)))
             (noted))""",
        "(2 1 2 1)",
    ),
    ("(with-exception-handler (lambda (e) (p)) (lambda () (parameterize ((p 5)) "
     "(raise-continuable 0))))", "5"),
    ("(guard (e ((p))) (parameterize ((p 5)) (raise 0)))", "1"),
    ("(let* ((inside (parameterize ((doubled 5) (p (doubled))) (list (doubled) (p))))) "
     "(cons (doubled) inside))", "(2 10 2)"),
    ("(let ((q (make-parameter 1 -))) (q 2) (list (q) (parameterize ((q 3)) (q 4) (q)) (q)))",
     "(-2 -4 -2)"),
    ("(let ((q (apply make-parameter (list 1 -)))) (q 2) (list (q) (parameterize ((q 3)) (q))))",
     "(-2 -3)"),
    ("(let ((before (current-output-port)) (port (open-output-string))) (current-output-port port) "
     "(write 1) (current-output-port before) (get-output-string port))", '"1"'),
    ("(current-output-port (current-input-port))", "error"),
    *((f"(guard (e (#t (list (parts e) (p)))) ({call}))",
       '(("parameter: expected at most one argument") 1)')
      for call in ("p 5 6", "p 'set! 6", "doubled 'convert 6", "current-output-port 'set! 6")),
    *((f"(guard (e (#t (list (error-object-message e) (noted)))) (parameterize (({other} 1)) 0))",
       '("parameterize: not a parameter" ())')
      for other in ("5", "cons", "list", "newline", "(lambda all (note all))",
                    "(case-lambda (() 1) ((new) (note new)))",
                    "(case-lambda (() 1) ((a) 2) ((a b) 3))")),
    ("(let ((x (delay (note 1)))) (force x) (force x) (noted))", "(1)"),
    ("(list (force 1) (force (make-promise 2)) (promise? (delay 1)) (promise? 1))", "(1 2 #t #f)"),
    ("(let ((x (delay 1))) (list (eq? x (make-promise x)) (promise? (force (delay x)))))",
     "(#t #t)"),
    ("(force (let loop ((n 100000)) (if (= n 0) (delay 'end) (delay-force (loop (- n 1))))))",
     "end"),
    ("(letrec ((again #t) (x (delay (if again (begin (set! again #f) (force x) 1) 2)))) (force x))",
     "2"),
    ("(force (delay-force 5))", "error"),
]  # fmt: skip


@pytest.mark.parametrize("flags", [(), ("-O0",)])
def test_control(flags):
    check_expressions(CHECKS, PRELUDE, flags)


def test_continuations_alone_need_no_dynamic_environment(tmp_path):
    def linked(text):
        (tmp_path / "program.scm").write_text(text)
        return schemeopt("show", "split", "program.scm", cwd=tmp_path).stdout

    escape = "(display (call/cc (lambda (k) (if (read) (k 1) (raise 2)))))"
    assert "%throw" in linked(escape)
    assert "current" not in linked(escape)
    assert "current" in linked(f"(dynamic-wind read (lambda () {escape}) read)")
