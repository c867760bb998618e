"""Libraries: what the standard ones export, finding the user's, pruning and linking."""

import re
from pathlib import Path

import pytest

from schemeopt.base import cache
from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.options import Build, Options
from schemeopt.base.source import Position, Site, Source
from schemeopt.core.checker import check_split
from schemeopt.core.forms import call_primitive, subexpressions
from schemeopt.core.ir import Call, Lambda, Letrec, PrimRef
from schemeopt.core.printer import show
from schemeopt.front.libraries.catalog import STANDARD_LIBRARIES, public_libraries
from schemeopt.front.libraries.files import Files
from schemeopt.front.libraries.loader import Libraries
from schemeopt.pipeline import link, run_passes
from schemeopt.primitives import PRIMITIVES

from support import ROOT, run, schemeopt

# R7RS, appendix A.
R7RS = {
    "base": """
        * + - ... / < <= = => > >= _ abs and append apply assoc assq assv begin binary-port?
        boolean=? boolean? bytevector bytevector-append bytevector-copy bytevector-copy!
        bytevector-length bytevector-u8-ref bytevector-u8-set! bytevector? caar cadr
        call-with-current-continuation call-with-port call-with-values call/cc car case cdar
        cddr cdr ceiling char->integer char-ready? char<=? char<? char=? char>=? char>? char?
        close-input-port close-output-port close-port complex? cond cond-expand cons
        current-error-port current-input-port current-output-port define define-record-type
        define-syntax define-values denominator do dynamic-wind else eof-object eof-object? eq?
        equal? eqv? error error-object-irritants error-object-message error-object? even? exact
        exact-integer-sqrt exact-integer? exact? expt features file-error? floor floor-quotient
        floor-remainder floor/ flush-output-port for-each gcd get-output-bytevector
        get-output-string guard if include include-ci inexact inexact? input-port-open?
        input-port? integer->char integer? lambda lcm length let let* let*-values let-syntax
        let-values letrec letrec* letrec-syntax list list->string list->vector list-copy
        list-ref list-set! list-tail list? make-bytevector make-list make-parameter make-string
        make-vector map max member memq memv min modulo negative? newline not null?
        number->string number? numerator odd? open-input-bytevector open-input-string
        open-output-bytevector open-output-string or output-port-open? output-port? pair?
        parameterize peek-char peek-u8 port? positive? procedure? quasiquote quote quotient
        raise raise-continuable rational? rationalize read-bytevector read-bytevector! read-char
        read-error? read-line read-string read-u8 real? remainder reverse round set! set-car!
        set-cdr! square string string->list string->number string->symbol string->utf8
        string->vector string-append string-copy string-copy! string-fill! string-for-each
        string-length string-map string-ref string-set! string<=? string<? string=? string>=?
        string>? string? substring symbol->string symbol=? symbol? syntax-error syntax-rules
        textual-port? truncate truncate-quotient truncate-remainder truncate/ u8-ready? unless
        unquote unquote-splicing utf8->string values vector vector->list vector->string
        vector-append vector-copy vector-copy! vector-fill! vector-for-each vector-length
        vector-map vector-ref vector-set! vector? when with-exception-handler write-bytevector
        write-char write-string write-u8 zero?
    """,
    "case-lambda": "case-lambda",
    "char": """
        char-alphabetic? char-ci<=? char-ci<? char-ci=? char-ci>=? char-ci>? char-downcase
        char-foldcase char-lower-case? char-numeric? char-upcase char-upper-case?
        char-whitespace? digit-value string-ci<=? string-ci<? string-ci=? string-ci>=?
        string-ci>? string-downcase string-foldcase string-upcase
    """,
    "complex": "angle imag-part magnitude make-polar make-rectangular real-part",
    "file": """
        call-with-input-file call-with-output-file delete-file file-exists?
        open-binary-input-file open-binary-output-file open-input-file open-output-file
        with-input-from-file with-output-to-file
    """,
    "inexact": "acos asin atan cos exp finite? infinite? log nan? sin sqrt tan",
    "lazy": "delay delay-force force make-promise promise?",
    "process-context": """
        command-line emergency-exit exit get-environment-variable get-environment-variables
    """,
    "read": "read",
    "time": "current-jiffy current-second jiffies-per-second",
    "write": "display write write-shared write-simple",
}
CXR = {f"c{a}{b}{c}{d}r" for a in "ad" for b in "ad" for c in "ad" for d in ("a", "d", "")}


def exports(*name):
    return set(Libraries(Files(Build(), ())).load_shipped(name).exports)


def after(name, text, **options):
    return run_passes(Source(Path("p.scm"), text), Build(Options(check=True, **options)), name)


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("name", R7RS)
def test_standard_library_exports_its_names_and_no_others(name):
    assert exports("scheme", name) == set(R7RS[name].split())


def test_cxr_and_r5rs():
    assert exports("scheme", "cxr") == CXR
    r5rs = exports("scheme", "r5rs")
    r7rs = CXR | set(" ".join(R7RS.values()).split())
    r7rs |= {"eval", "load", "interaction-environment"}
    assert r5rs - r7rs == {
        *("exact->inexact", "inexact->exact", "null-environment", "scheme-report-environment")
    }
    assert {"eval", "load", "interaction-environment"} <= r5rs
    assert {"call-with-current-continuation", "delay", "cadddr", "syntax-rules", "..."} <= r5rs
    assert not {"call/cc", "exact", "when", "define-record-type"} & r5rs


def test_the_manual_lists_every_public_library():
    """In a row's first cell, a bare `write` after `(scheme base)` stands for (scheme write)."""
    listed = set()
    for cell in re.findall(r"^\| (`.*?) \|", (ROOT / "docs/libraries.md").read_text(), re.M):
        for text in re.findall(r"`(.*?)`", cell):
            if text.startswith("("):
                *family, text = text.strip("()").split()
            listed.add((*family, text))
    assert set(public_libraries()) - listed == set()


@pytest.mark.parametrize("name", public_libraries(), ids=" ".join)
def test_every_public_library_loads(name):
    assert exports(*name)


def test_libraries_that_agree_on_their_names_can_be_imported_together():
    srfis = [("srfi", str(number)) for number in (1, 4, 27, 69, 132, 151)]
    names = " ".join(f"({kind} {name})" for kind, name in STANDARD_LIBRARIES + srfis)
    assert after("prune", f"(import {names})").bindings == ()


def test_every_primitive_links_as_a_value():
    site = Site(Position("p", 1, 1))
    # These exist only as calls that the compiler itself writes.
    rows = [row for row in PRIMITIVES.values() if row.library or row.rest is None]
    assert all(name.startswith("%") for name in set(PRIMITIVES) - {row.name for row in rows})
    program = call_primitive("list", [PrimRef(row) for row in rows], site)
    linked = with_deep_stack(lambda: link(program, Build()))
    with_deep_stack(lambda: check_split(linked))
    nodes = list(subexpressions(linked))
    calls = [node for node in nodes if type(node) is Call and type(node.operator) is PrimRef]
    assert len(calls) == sum(type(node) is PrimRef for node in nodes)
    assert all(call.operator.primitive.is_direct(len(call.operands)) for call in calls)


def test_linking_takes_only_what_is_reached():
    def procedures(text):
        nodes = subexpressions(after("link", text, optimize=False))
        return [node.name for node in nodes if type(node) is Lambda and node.name]

    assert procedures("(car (list 1))") == []
    assert procedures("(list car car vector)") in (["car", "vector"], ["vector", "car"])


def test_pruning_keeps_what_is_used_or_may_have_an_effect():
    program = after(
        "prune",
        """(define (unused) (also-unused)) (define (also-unused) (unused))
           (define table (list unused 1))
           (define too-early late) (define late 1)
           (define checked (car '()))
           (define (used) (set! assigned 1)) (define assigned 0)
           (used)""",
    )
    assert type(program) is Letrec
    names = [variable.name for variable, _ in program.bindings]
    assert names == ["too-early", "late", "checked", "used", "assigned"]


def test_cached_libraries_link_like_fresh_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMEOPT_CACHE", str(tmp_path))
    text = """(import (scheme base) (srfi 1) (srfi 69) (srfi 132))
              (guard (e (#t (features))) (list-sort < (hash-table-keys (fold cons 1 '()))))"""
    fresh = show(after("link", text, optimize=False))
    assert cache.size() > 0
    monkeypatch.delattr(Files, "read_shipped")
    assert show(after("link", text, optimize=False)) == fresh


def test_inputs_include_the_files_looked_for_in_vain(tmp_path):
    write_files(
        tmp_path,
        {
            "p.scm": "(import (a))",
            "lib/a.sld": '(define-library (a) (include "b.scm"))',
            "lib/b.scm": "",
        },
    )
    build = Build(Options(include=(tmp_path / "lib",)))
    run_passes(Source(tmp_path / "p.scm"), build, "expand")
    assert build.inputs == [
        tmp_path / name for name in ("p.scm", "a.sld", "lib/a.sld", "lib/b.scm")
    ]


def test_program_of_several_libraries(tmp_path):
    write_files(
        tmp_path,
        {
            "lib/tally/2.sld": """
                (define-library (tally 2)
                  (include-library-declarations "parts/exports.scm")
                  (cond-expand ((library (no such)) (import (no such)))
                               (else (import (scheme base) (scheme write))))
                  (include-ci "parts/code.scm"))""",
            "lib/tally/parts/exports.scm": "(export count! (rename count total))",
            "lib/tally/parts/code.scm": """
                (DISPLAY "once ")
                (DEFINE COUNT 0)
                (DEFINE (ADD N) (+ COUNT N))
                (DEFINE-SYNTAX COUNT! (SYNTAX-RULES (BY) ((_ BY N) (SET! COUNT (ADD N)))))""",
            "beside.sld": """
                (define-library (beside)
                  (export count! bump)
                  (import (only (scheme r5rs) define) (tally 2))
                  (begin (define (bump) (count! by 10))))""",
            "srfi/1.sld": """
                (define-library (srfi 1)
                  (export fold) (import (scheme base)) (begin (define fold 'own)))""",
            "program.scm": """
                (define-library (here) (export (rename car head)) (import (scheme base)))
                (cond-expand (r7rs (import (scheme base) (scheme write))))
                (import (tally 2) (beside) (srfi 1) (prefix (rename (here) (head first)) my-))
                (define (add n) 'wrong)
                (define count 'unrelated)
                (count! by 1)
                (bump)
                (write (list total count fold (my-first '(1)) (eq? car my-first)))""",
        },
    )
    built = schemeopt("build", "-I", "lib", "program.scm", cwd=tmp_path)
    assert built.stderr == ""
    assert run([tmp_path / "program"]).stdout == "once (11 unrelated own 1 #t)"
