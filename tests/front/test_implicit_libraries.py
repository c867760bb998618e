"""What a program with no `import` sees, and the cache of shipped libraries."""

import pytest

import schemeopt as api
from schemeopt.base.options import Build
from schemeopt.core.forms import assigned_in
from schemeopt.front.expander.environment import Environment
from schemeopt.front.expander.expander import Expander
from schemeopt.front.libraries import loader, stored
from schemeopt.front.libraries.catalog import BASIC_LIBRARIES, IMPLICIT_LIBRARIES, public_libraries
from schemeopt.front.libraries.files import Files
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.reader.parser import read

from support import check_expressions, run, run_scheme, schemeopt


def new_libraries(*folders):
    return Libraries(Files(Build(), folders))


def loaded_by(text):
    libraries, environment = new_libraries(), Environment()
    libraries.import_implicitly(environment)
    Expander(environment, libraries).top_level(read(text, "p.scm"))
    return {library.name for library in libraries.loaded} - set(BASIC_LIBRARIES)


def test_a_library_is_loaded_only_for_a_name_that_is_really_its_own():
    assert loaded_by('(display "hello") (exact->inexact 1)') == set()
    assert (
        loaded_by("(define (f count) (fold count 'any)) (fold 1 2) (define (fold a b) a)") == set()
    )
    assert ("srfi", "151") in loaded_by("(bit-count 1)")
    assert ("srfi", "69") not in loaded_by("(bit-count 1)")


def test_a_name_of_the_extras_loads_only_its_own_part():
    parts = {name[3] for name in loaded_by("(1+ 1)") if name[1:3] == ("internal", "extras")}
    assert parts == {"basics"}


def test_every_library_of_r7rs_small_is_implicit():
    small = {("scheme", name) for name in ("eval", "load", "repl", "r5rs")}
    assert small & set(public_libraries()) <= set(IMPLICIT_LIBRARIES) <= set(public_libraries())


def test_the_extras_can_be_imported_beside_any_library_but_the_other_streams():
    libraries = new_libraries()
    extras = libraries.load_shipped(("schemeopt", "extras")).exports
    clashing = {
        name
        for name in public_libraries()
        for key, binding in libraries.load_shipped(name).exports.items()
        if extras.get(key, binding) is not binding
    }
    assert clashing == {("srfi", "41"), ("scheme", "stream")}


def test_no_library_assigns_a_variable_that_it_exports():
    """The `warn` pass would take such a variable to keep its first value."""
    libraries = new_libraries()
    public = [libraries.load_shipped(name) for name in public_libraries()]
    exported = {binding for library in public for binding in library.exports.values()}
    for library in libraries.loaded:
        for _, value in library.definitions:
            assert not assigned_in(value) & exported


def test_the_index_agrees_with_the_libraries():
    libraries = new_libraries()
    for name in public_libraries():
        assert set(libraries.index(name)) == set(libraries.load_shipped(name).exports)


def test_implicit_names_and_the_definitions_that_hide_them():
    prelude = """
        (define-syntax which (syntax-rules (first) ((_ first) 'literal) ((_ x) 'other)))
        (define early (guard (e (#t 'too-early)) count))
        (define count 0)
        (define (uses-own) (reduce 1))
        (define (reduce x) 'own)
        (define macro-first (receive 1 2))
        (define-syntax receive (syntax-rules () ((_ a b) 'own-macro)))"""
    checks = [
        ("(fold + 0 (iota 4))", "6"),
        ("(hash-table-ref/default (alist->hash-table '((a . 1))) 'a 0)", "1"),
        ("(list (list-sort < '(2 1)) (bitwise-and 6 3))", "((1 2) 2)"),
        ("(list (which first) (which car))", "(literal other)"),
        ("(list early (uses-own) macro-first)", "(too-early own own-macro)"),
        ("(let () (cut 1) (define-syntax cut (syntax-rules () ((_ x) x))) (cut 2))", "2"),
        ('(string-map (lambda (a b) b) "ab" "cd")', '"cd"'),
    ]
    check_expressions(checks, prelude, flags=["-O0"])


def test_the_users_copy_of_a_library_is_not_taken_without_an_import(tmp_path):
    (tmp_path / "srfi").mkdir()
    (tmp_path / "srfi/1.sld").write_text("not a library")
    (tmp_path / "p.scm").write_text("(write (list-sort < (fold cons '() '(1 2))))")
    assert schemeopt("build", "-O0", "p.scm", cwd=tmp_path).stderr == ""
    assert run([tmp_path / "p"]).stdout == "(1 2)"


def test_optimize_prints_the_definitions_that_it_needs(tmp_path):
    expression = "(write (delete-duplicates (iota 3 1 0)))"
    (tmp_path / "p.scm").write_text(expression)
    assert run_scheme(schemeopt("optimize", tmp_path / "p.scm").stdout, "-O0").stdout == "(1)"
    printed = schemeopt("optimize", "-e", expression).stdout
    imports = "(import (schemeopt syntax) (schemeopt primitives))"
    assert run_scheme(imports + printed, "-O0").stdout == "(1)"


def test_a_module_exports_only_its_own_names():
    module = api.compile("(define (total n) (fold + 0 (iota n)))")
    assert module.total(4) == 6
    assert not hasattr(module, "fold")


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """A dictionary of files that stand in for the shipped ones, with a cache of their own."""
    texts = {}
    monkeypatch.setenv("SCHEMEOPT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(loader, "is_shipped", lambda name: f"{name[0]}.sld" in texts)
    monkeypatch.setattr(
        Files, "read_shipped", lambda _, file: read(texts[file], file, library=True)
    )
    return texts


def test_a_stored_library_loads_one_that_it_imports_for_effect(shipped):
    shipped["a.sld"] = "(define-library (a) (import (b)))"
    shipped["b.sld"] = "(define-library (b) (import (schemeopt primitives)) (begin (cons 1 2)))"
    for _ in "expanded", "stored":
        libraries = new_libraries()
        libraries.load_shipped(("a",))
        assert [library.name for library in libraries.loaded] == [("b",), ("a",)]
        shipped.clear()


def test_a_stored_library_is_not_shared_between_platforms(shipped, monkeypatch):
    shipped["a.sld"] = "(define-library (a))"
    new_libraries().load_shipped(("a",))
    assert stored.fetch(("a",), None) is not None
    monkeypatch.setattr(stored, "FEATURES", (*stored.FEATURES, "other"))
    assert stored.fetch(("a",), None) is None


def test_a_shipped_library_does_not_sense_the_users_files(shipped, tmp_path):
    (tmp_path / "mine.sld").write_text("(define-library (mine))")
    shipped["a.sld"] = """(define-library (a) (import (schemeopt primitives))
        (cond-expand ((library (mine)) (export car)) (else (export cdr))))"""
    assert list(new_libraries(tmp_path).load_shipped(("a",)).exports) == ["cdr"]
