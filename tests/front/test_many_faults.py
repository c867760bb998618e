"""One build reports all the faults and no false ones, and its hints work if they are followed."""

import pickle
import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Source
from schemeopt.front.libraries import other_systems
from schemeopt.front.libraries.catalog import public_libraries
from schemeopt.front.libraries.files import Files
from schemeopt.front.libraries.loader import Libraries
from schemeopt.pipeline import run_passes


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def faults(text):
    try:
        run_passes(Source(Path("p.scm"), text), Build(), "expand")
    except CompileError as error:
        return [error, *error.others]
    return []


def subjects(text):
    """The first quoted word of each fault, or its whole cause if it has none."""
    return [(re.findall("`(.*?)`", error.cause) or [error.cause])[0] for error in faults(text)]


LIBRARY = "(define-library (a) (export f) (import (scheme base)) (begin {}))"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(zork (quux 1) blat) (if) (let ((x)) x) (zork)", "zork quux blat if let"),
        ("(define (f) (zork)) (define) (define (g) (quux))", "zork define quux"),
        ("(let ((x 1)) (let ((y 2) (z)) y) (lambda (w w) 1) x) x", "let w x"),
        ("(define (f) (g 1)) (define (g x 1) x) (g 2) (zork)", "define zork"),
        ("(define (f) (define (g 1) 1))", "define"),
        ("(defien (f x) (* x x)) (f 2) (zork)", "defien zork"),
        ("(let-valeus (((a b) (values 1 2))) (+ a b))", "let-valeus"),
        ("(my-own-form ((a 1)) a)", "my-own-form"),
        ("(when #t (define y 1) (display y))", "define"),
        ("(define-syntax m (syntax-rules () (_ 1))) (m (x 1) x)", "syntax-rules"),
        ("(define-syntax m (m)) (m)", "m"),
        ("(define-syntax d (syntax-rules () ((_ a b) (define a b)))) (d x) x zork", "d zork"),
        ("(define-record-type p (mk y) p? (x get)) (get (mk 1)) (p? 1)", "y"),
        (
            """(define (f) (line-end (make-point 1 2))) (define-struct point (x y))
               (define-struct line (end)) (point? (set-point-x! 1 2)) (zork)""",
            "define-struct zork",
        ),
        ("(use-modules (ice-9 match) (srfi srfi-1)) (for ((x '(1))) x)", "use-modules for"),
        ("(import (scheme write)) (define (f x) x) (display (f 1))", "define"),
        (LIBRARY.format("(define (f) zork)") + "(import (a)) (f quux)", "zork quux"),
        (LIBRARY.format("(define (f 1) 1)") + "(import (a)) (f 1)", "define"),
    ],
)
def test_every_true_fault_and_no_other(text, expected):
    assert subjects(text) == expected.split()


def test_code_is_not_checked_if_it_may_lack_names():
    assert subjects("(import (scheme base) (no a) (no b)) (from-a)") == [
        "cannot find the library (no a)",
        "cannot find the library (no b)",
    ]
    assert subjects('(define (f) (g)) (include "g.scm")') == ["cannot find the file g.scm"]


def test_the_number_of_faults_is_limited():
    found = faults("\n".join(f"(display zork{index})" for index in range(50)))
    assert [error.position.line for error in found] == list(range(1, 21))
    assert found[-1].notes[-1] == "the build stops here, after 20 errors"


def test_the_first_fault_is_raised_and_its_text_has_them_all():
    first, second = faults("(zork)\n(if)")
    assert (type(first), first.position.line, second.position.line) == (CompileError, 1, 2)
    assert str(first).startswith("p.scm:1:2: `zork` is not defined\n")
    assert str(first).endswith("\n" + str(second))
    assert str(pickle.loads(pickle.dumps(first))) == str(first)


def import_line(text):
    [line] = {note[4:] for error in faults(text) for note in error.notes if note.startswith("use ")}
    return line


@pytest.mark.parametrize(
    ("imports", "code"),
    [
        ("", "(define (f) (s16vector (fold + 0 '()) (sin (exact->inexact 1)))) (write (f))"),
        ("(import (scheme base))", "(display (bit-count (fold + 0 '()))) (random-integer 2)"),
        ("(import (srfi 1))", "(define (f x) (fold + 0 x))"),
        ("(import (prefix (only (scheme base) car) my:))", "(my:car (cdr 1))"),
        ("(import (rename (scheme base) (car first)))", "(first (fold + 0 '()))"),
        ("(import (scheme base) (rename (scheme write) (write last)))", "(last (fold + 0 '()))"),
    ],
)
def test_the_suggested_import_works_in_place_of_the_old_or_beside_it(imports, code):
    line = import_line(imports + code)
    assert faults(line + code) == []
    assert faults(line + imports + code) == []


def test_the_suggested_import_works_in_a_library():
    text = "(define-library (a) (export f) {} (begin (define (f) (fold + 0 '()))))"
    assert faults(text.format(import_line(text.format("(import (scheme base))")))) == []


def test_a_library_that_the_user_replaced_is_not_suggested():
    Path("srfi").mkdir()
    Path("srfi/4.sld").write_text("(define-library (srfi 4))")
    assert "(srfi 4)" not in str(faults("(import (scheme base)) (s16vector)")[0])


def test_a_library_with_the_name_comes_before_a_near_spelling():
    [error] = faults("(import (scheme base)) (define (folds) 1) (fold)")
    assert error.notes == ["it is exported by (srfi 1)", "use (import (scheme base) (srfi 1))"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("#lang racket\n(define x 1)", "leave this line out"),
        ("(define-module (a) #:export (f))", "(define-library (name ...)"),
        ("(define (f #!optional x) x)", "case-lambda"),
        ("(require racket/list)", "(import (scheme base)"),
        ("(declaim (optimize speed))", "leave this out"),
        ("(use-modules (ice-9 match))", "(ice-9 match): it belongs to Guile; the nearest here is"),
        ("(use-modules (ice-9 popen) (srfi srfi-1))", "the equivalent here is (srfi 1)"),
        ("(require racket/list)", "the nearest here is (srfi 1)"),
        ("(use srfi-69)", "the equivalent here is (srfi 69)"),
        ("(module a (f) (import scheme) (define (f) 1))", "(define-library (name ...)"),
        ("(library (a) (export f) (import (rnrs)) (define f 1))", "(define-library (name ...)"),
        ("(struct point (x y)) (point-x (point 1 2))", "(define-record-type "),
        ("(define* (f x) x) (f 1)", "(case-lambda "),
        ("(hash-ref 1 2)", "(hash-table-ref/default table key default)"),
        ("(import (scheme base)) (make-hash)", "use (import (scheme base) (srfi 69))"),
        ("(import (rnrs))", "R6RS; the nearest here are (scheme base)"),
        ("(import (rnrs (6)))", "R6RS; the nearest here are (scheme base)"),
        ("(import (gambit))", "Gambit"),
        ("(import (chicken sort))", "(srfi 132)"),
        ("(import (ice-9 match))", "(schemeopt match)"),
        ("(import (chibi regexp))", "(srfi 115)"),
        ("(import srfi-1)", "here is (srfi 1)"),
        ("(import (srfi :69 basic-hash-tables))", "here is (srfi 69)"),
        ("(import (srfi srfi-1))", "here is (srfi 1)"),
    ],
)
def test_another_system_gets_our_equivalent(text, advice):
    [error] = faults(text)
    assert advice in "\n".join(error.notes)


def test_hints_are_for_names_that_we_lack_and_lead_to_names_that_we_have():
    libraries = Libraries(Files(Build(), ()))
    ours = {name for library in public_libraries() for name in libraries.index(library)}
    names = " ".join([*other_systems.SYNTAX, *other_systems.PROCEDURES]).split()
    assert set(names) & ours == set()
    assert {other_systems.advise_on_name(name).meant for name in names} - ours == {None}
