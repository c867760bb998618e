"""Programs of shapes that could make a build slow, each at any size."""

from __future__ import annotations

from collections.abc import Callable

_IMPORTS = "(import (scheme base) (scheme read) (scheme write))\n"


def _each(count: int, line: Callable[[int], str]) -> str:
    return "\n".join([line(index) for index in range(count)])


def dispatch(count: int) -> str:
    """A machine with many instructions. It reads a list of them."""
    clauses = _each(count, lambda i: f"((do{i}) (step (cdr code) (* y {i % 5 + 2}) (- x {i})))")
    return f"""{_IMPORTS}(define (step code x y)
      (if (pair? code) (case (car code) {clauses} (else (error "unknown" code))) (list x y)))
    (write (step (read) 3 4))"""


def formulas(count: int) -> str:
    """A loop of many updates of flonums. It reads the number of turns, and a vector."""

    def update(i: int) -> str:
        mean = f"(* 0.5 (+ (vector-ref v {(i + 3) % count}) (vector-ref v {i * 5 % count})))"
        return f"(vector-set! v {i} (- {mean} (* rate (vector-ref v {i}))))"

    return f"""{_IMPORTS}(define (relax! turns v rate)
      (do ((turn 0 (+ turn 1))) ((= turn turns) v) {_each(count, update)}))
    (let* ((turns (read)) (v (read))) (write (relax! turns v 0.25)))"""


def suite(count: int) -> str:
    """Tests that each catch errors. It reads a number, and names the tests that fail with it."""
    tests = _each(
        count, lambda i: f"(expect '({i} {2 * i}) (map (lambda (n) (* n {i} one)) '(1 2)))"
    )
    return f"""{_IMPORTS}(define one (read))
    (define-syntax expect
      (syntax-rules ()
        ((_ wanted expression)
         (if (not (equal? wanted (guard (fault (else fault)) expression))) (write 'expression)))))
    {tests}"""


def procedures(count: int) -> str:
    """Procedures that walk a list. It reads which one to call, and the list."""

    def walker(i: int) -> str:
        other = f"(walk{i // 3} (cdr items) 1)" if i else "(cdr items)"
        return f"""(define (walk{i} items least)
          (let next ((items items) (kept '()))
            (cond ((null? items) (reverse kept))
                  ((< (car items) least) (next {other} kept))
                  (else (next (cdr items) (cons (- (car items) {i}) kept))))))"""

    names = _each(count, lambda i: f"walk{i}")
    return f"""{_IMPORTS}{_each(count, walker)}
    (let* ((chosen (vector-ref (vector {names}) (read)))) (write (chosen (read) 5)))"""


def nested(count: int) -> str:
    """Procedures that each wait for the only call of the one before. It reads a number."""
    ways = (
        "(if (< n 0) 0 (+ n REST))",
        "(let ((s n)) (for-each (lambda (n) (set! s (+ s REST))) (if (> n 0) (list n) '())) s)",
        "(call/cc (lambda (leave) (if (< n 0) (leave 0)) (+ n REST)))",
        "(if (and (> n 0) (or (> n 999) (odd? REST)) (exact? n)) (+ n 1) n)",
    )

    def link(i: int) -> str:
        body = ways[i * len(ways) // count].replace("REST", f"(sum{i} (- n 1))")
        return f"(define (sum{i + 1} n) {body})"

    return f"{_IMPORTS}(define (sum0 n) n) {_each(count, link)} (write (sum{count} (read)))"


def table(count: int) -> str:
    """A quoted table. It reads a key."""
    rows = _each(count, lambda i: f'(row{i} "text {i}" {i} #(y {i}) {i}.25)')
    return f"{_IMPORTS}(write (assq (read) '({rows})))"


def live(count: int) -> str:
    """Variables that all outlive many calls. It reads 0 or 1, to choose the callee."""
    bindings = _each(count, lambda i: f"(n{i + 1} (next n{i}))")
    return f"""{_IMPORTS}(define next (vector-ref (vector (lambda (n) (+ n 1)) -) (read)))
    (write (let* ((n0 1) {bindings}) (list {_each(count + 1, lambda i: f"n{i}")})))"""


def assigned(count: int) -> str:
    """Variables that a loop assigns. It reads the number of turns."""
    updates = _each(count, lambda i: f"(set! n{i} (+ n{i} n{(i + 1) % count}))")
    return f"""{_IMPORTS}(let ((turns (read)) {_each(count, lambda i: f"(n{i} {i})")})
      (do ((turn 0 (+ turn 1))) ((= turn turns)) {updates})
      (write (list {_each(count, lambda i: f"n{i}")})))"""


def libraries(count: int, edited: int | None = None) -> str:
    """Libraries of eight procedures. The one that is `edited` has a clause more in one of them."""

    def procedure(library: int, i: int) -> str:
        more = '((eq? tree \'added) (error "added" depth))' * (library == edited and i == 3)
        below = f"(start{library // 3} (vector depth))" if library else "depth"
        return f"""(define (visit{i} tree depth)
          (cond ((pair? tree) (list (visit{(i + 1) % 8} (car tree) (+ depth {i}))
                                    (visit{(i + 5) % 8} (cdr tree) depth)))
                {more} ((eq? tree 'leaf{library}-{i}) {below})
                ((char? tree) (error "visit{i} of part {library}" tree))
                (else tree)))"""

    def library(i: int) -> str:
        return f"""(define-library (part {i}) (export start{i})
          (import (scheme base) {f"(part {i // 3})" if i else ""})
          (begin {_each(8, lambda each: procedure(i, each))}
                 (define (start{i} tree) (visit0 tree 0))))"""

    return f"""{_each(count, library)}
    {_IMPORTS}(import {_each(count, lambda i: f"(part {i})")})
    (define tree (read))
    {_each(count, lambda i: f"(write (start{i} tree))")}"""
