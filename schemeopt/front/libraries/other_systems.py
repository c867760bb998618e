"""What schemeopt has in place of the names, libraries and notations of other Scheme systems.

The tables cover what is common in programs for Racket, Guile, Chicken, MIT Scheme, Chez Scheme,
Gambit and Chibi. A name is looked up here only if no library exports it.
"""

from __future__ import annotations

import re

from schemeopt.front.expander.recovery import Advice, spellings
from schemeopt.front.libraries.catalog import is_shipped
from schemeopt.front.libraries.library import LibraryName
from schemeopt.front.reader.syntax import Form, show

_IMPORT = "(import (scheme base) (srfi 1) ...)"
_LIBRARY = "(define-library (name ...) (export name ...) (import ...) (begin ...))"
_NO_IMPORT = "a program with no `import` sees the common libraries"

IMPORT_FORMS = ("use-modules", "require", "require-extension", "require-library", "use")

# Each key holds names that share an entry. An entry in parentheses shows the equivalent form.
SYNTAX = {
    " ".join(IMPORT_FORMS): f"libraries are imported with {_IMPORT}; {_NO_IMPORT}",
    "load-option": f"leave this out: {_NO_IMPORT}",
    "define-module module library": f"a library is written {_LIBRARY}",
    "provide export re-export": f"exports are listed in a library: {_LIBRARY}",
    "module+ module*": "there are no submodules: put this code in a program of its own",
    "declaim optimize-level": "schemeopt needs no declarations: leave this out",
    "eval-when begin-for-syntax": "(begin form ...)",
    "define-struct struct define-structure define-record defstruct define-type define-class": (
        "(define-record-type point (make-point x y) point? (x point-x set-point-x!) ...)"
    ),
    "define-public define-inline define-inlinable define-constant defun": (
        "(define (name parameter ...) body ...)"
    ),
    "define/contract define/public def defn defvar": "(define name expression)",
    "define*": "(define name (case-lambda ((x) body ...) ((x y) body ...)))",
    "lambda* opt-lambda let-optionals let-optionals* optional": (
        "(case-lambda ((x) body ...) ((x y) body ...))"
    ),
    "fn": "(lambda (parameter ...) body ...)",
    "define-simple-macro": "(define-syntax-rule (name pattern ...) template)",
    "syntax-parse": "(syntax-case form () ((_ pattern ...) #'template))",
    "ir-macro-transformer sc-macro-transformer rsc-macro-transformer": (
        "(er-macro-transformer (lambda (form rename compare) ...))"
    ),
    "for for* dolist": "(for-each (lambda (item) body ...) items)",
    "for/list for*/list for/vector": "(map (lambda (item) body ...) items)",
    "for/fold for/sum": "(fold (lambda (item total) body ...) start items)",
    "until dotimes": "(do ((name start step) ...) (test result ...) body ...)",
    "with-handlers handle-exceptions condition-case false-if-exception ignore-errors try": (
        "(guard (condition (test result ...) ...) body ...)"
    ),
    "match-define": "(match-let ((pattern expression)) body ...)",
    "match* define/match": "(match-lambda* ((pattern ...) body ...) ...)",
    "local": "(let () definition ... body ...)",
    "prog1": "(let ((result expression)) body ... result)",
    "progn": "(begin form ...)",
    "setq setf": "(set! name expression)",
    "with-fluids": "(parameterize ((parameter value) ...) body ...)",
    "unwind-protect": "(dynamic-wind before thunk after)",
    "check-equal? check-expect": "(test-equal expected expression)",
    "check-true": "(test-assert expression)",
}
PROCEDURES = {
    "make-hash make-hasheq make-hasheqv make-table make-equal-hashtable hasheq": (
        "(make-hash-table)"
    ),
    "hash-ref hashq-ref hashv-ref table-ref dict-ref": (
        "(hash-table-ref/default table key default)"
    ),
    "hash-set! hashq-set! hashv-set! table-set! hash-set": ("(hash-table-set! table key value)"),
    "hash-remove! hashq-remove! hashv-remove!": ("(hash-table-delete! table key)"),
    "hash-has-key?": "(hash-table-exists? table key)",
    "hash-update!": "(hash-table-update!/default table key procedure default)",
    "hash-count table-length": "(hash-table-size table)",
    "hash-keys": "(hash-table-keys table)",
    "hash-values": "(hash-table-values table)",
    "hash->list hash-map->list table->list hashtable-cells": "(hash-table->alist table)",
    "hash-for-each table-for-each": "(hash-table-walk table procedure)",
    "hash-fold": "(hash-table-fold table procedure start)",
    "hash? table?": "(hash-table? value)",
    "list->table": "(alist->hash-table pairs)",
    "foldl": "(fold procedure start items)",
    "foldr": "(fold-right procedure start items)",
    "and-map": "(every predicate items)",
    "or-map": "(any predicate items)",
    "filter-not remove-if": "(remove predicate items)",
    "findf": "(find predicate items)",
    "memf": "(find-tail predicate items)",
    "remove-duplicates": "(delete-duplicates items)",
    "index-of": "(list-index predicate items)",
    "range in-range": "(iota count start step)",
    "append*": "(concatenate lists)",
    "rest mcdr": "(cdr pair)",
    "mcar": "(car pair)",
    "mcons": "(cons first rest)",
    "set-mcar!": "(set-car! pair value)",
    "set-mcdr!": "(set-cdr! pair value)",
    "empty?": "(null? value)",
    "cons?": "(pair? value)",
    "empty null": "the empty list is written '()",
    "string-contains? substring-index substring?": "(string-contains text part)",
    "~a ~s": '(format #f "~a" value)',
    "eprintf": '(fprintf (current-error-port) "~a" value ...)',
    "writeln": "(write-line value)",
    "get-line": "(read-line port)",
    "put-string": "(write-string text port)",
    "regexp-match string-match irregex-search pregexp-match": "(regexp-search pattern text)",
    "pi": "(acos -1)",
    "fresh-line": "(newline)",
    "o compose1": "(compose procedure ...)",
    "string-capitalize": "(string-titlecase text)",
    "sqr": "(square number)",
    "abort signal": "(raise value)",
    "errorf raise-user-error raise-argument-error": '(error "message" irritant ...)',
    "with-exception-catcher": "(guard (condition (test result ...) ...) body ...)",
    "exn-message": "(error-object-message condition)",
    "exn? exn:fail? condition?": "(error-object? value)",
    "make-fluid": "(make-parameter value)",
    "program-arguments command-line-arguments current-command-line-arguments argv": (
        "(command-line)"
    ),
    "current-seconds current-inexact-milliseconds": "(current-second)",
    "cpu-time": "(current-jiffy)",
    "quit": "(exit)",
}

# By the last word of the name of another system's library.
LIBRARIES = {
    "match matchable": "(schemeopt match)",
    "format pretty-print": "(schemeopt extras)",
    "list lists": "(srfi 1)",
    "string strings": "(srfi 13)",
    "char-set": "(srfi 14)",
    "random": "(srfi 27)",
    "streams": "(srfi 41)",
    "test": "(srfi 64)",
    "hashtables hash-table": "(srfi 69)",
    "regex regexp irregex": "(srfi 115)",
    "sort sorting": "(srfi 132)",
    "fixnum fixnums": "(srfi 143)",
    "flonum flonums": "(srfi 144)",
    "bitwise": "(srfi 151)",
    "filesystem ftw posix": "(srfi 170)",
    "json": "(srfi 180)",
    "receive": "(srfi 8)",
    "and-let-star": "(srfi 2)",
    "optargs optional": "(scheme case-lambda)",
    "process-context programs": "(scheme process-context)",
    "file files": "(scheme file)",
    "time": "(scheme time)",
    "unicode": "(scheme char)",
    "rdelim textual-ports binary-ports bytevectors io ports port exceptions condition": (
        "(scheme base)"
    ),
}
_SYSTEMS = {
    **{"rnrs": "R6RS", "chezscheme": "Chez Scheme", "chicken": "Chicken", "matchable": "Chicken"},
    **{"guile": "Guile", "ice-9": "Guile", "chibi": "Chibi", "gambit": "Gambit"},
    **{"racket": "Racket", "mit": "MIT Scheme", "gauche": "Gauche"},
}

_NOTATIONS = {
    ("#lang", "#!r6rs"): f"leave this line out: the language is R7RS, and {_NO_IMPORT}",
    ("#:use-module", "#:export"): f"a library is written {_LIBRARY}",
    ("#:", "#!key"): "there are no keywords: pass arguments by position, or use quoted symbols",
    ("#!optional", "#!default"): "optional parameters are written with `case-lambda`",
    ("#!rest",): "a rest parameter follows a dot, as in (lambda (first . rest) ...)",
    ("#!eof",): "the equivalent here is (eof-object)",
    ("#hash",): "the equivalent here is (alist->hash-table '((key . value) ...))",
    ("#rx", "#px"): "regular expressions are written as lists, and come from (srfi 115)",
    ("#vu8",): "a bytevector is written #u8(...)",
}


def _entry(table: dict[str, str], word: str) -> str | None:
    return next((entry for words, entry in table.items() if word in words.split()), None)


def advise_on_name(name: str) -> Advice | None:
    for table in SYNTAX, PROCEDURES:
        if entry := _entry(table, name):
            if not entry.startswith("("):
                return Advice([entry], None, table is SYNTAX)
            equivalent = entry.strip("()").split()[0]
            return Advice([f"the equivalent here is {entry}"], equivalent, table is SYNTAX)
    return None


def advise_on_library(name: LibraryName) -> list[str]:
    """Notes on another system's library. `name` may be just the words of a malformed name."""
    for word in name[:2]:
        # Chicken has srfi-1, Guile (srfi srfi-1), and R6RS (srfi :1 lists).
        number = re.fullmatch(r"(?:srfi[-/]|:)(\d+)", word)
        if number and is_shipped(("srfi", number[1])):
            return [f"the equivalent here is (srfi {number[1]})"]
    if name == ("scheme",):
        return [f"the equivalent here is (scheme base); {_NO_IMPORT}"]
    system = _SYSTEMS.get(name[0]) if name else None
    if system is None:
        return []
    if equivalent := _entry(LIBRARIES, name[-1]):
        return [f"it belongs to {system}; the nearest here is {equivalent}"]
    nearest = "(scheme base), (scheme write) and (schemeopt extras)"
    return [f"it belongs to {system}; the nearest here are {nearest}", _NO_IMPORT]


def advise_on_import(form: Form) -> list[str]:
    """Notes on each library in another system's import, such as (use-modules (ice-9 match))."""
    notes = []
    for operand in form.items[1:]:
        # Racket has racket/list, but also srfi/1.
        name = tuple(re.split(r" |/(?!\d)", " ".join(spellings([operand]))))
        if advice := advise_on_library(name):
            notes.append(f"{show(operand)}: {advice[0]}")
    return notes


def advise_on_notation(text: str) -> list[str]:
    """Notes on `text`, the rest of a line from the point at which it could not be read."""
    return [note for starts, note in _NOTATIONS.items() if text.startswith(starts)][:1]
