"""Compiling, loading and importing Python modules."""

import sys

import pytest

import schemeopt
from schemeopt import CompileError, SchemeError

from support import run
from support import schemeopt as command

LIBRARY = """
(define-library (shapes)
  (export area (rename next! next-id!) scale square set-scale! twice a_b a-b)
  (import (scheme base) (units))
  (begin
    (define-syntax twice (syntax-rules () ((_ x) (* 2 x))))
    (define id 0)
    (define (next!) (set! id (+ id 1)) id)
    (define (scale x) x)
    (define (set-scale! factor) (set! scale (lambda (x) (* x factor))))
    (define a_b 1)
    (define a-b 2)
    (define (area width height) (* width height unit))))
"""


def write_library(folder, unit):
    (folder / "my-shapes.sld").write_text(LIBRARY)
    (folder / "units.sld").write_text(
        f"""(define-library (units) (export unit) (import (scheme base))
              (begin (define unit {unit})))"""
    )
    return folder / "my-shapes.sld"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return write_library(tmp_path_factory.mktemp("library"), 1)


def test_plain_definitions():
    m = schemeopt.compile("(define (sum-of f xs) (apply + (map f xs)))")
    assert m.sum_of(lambda x: x * x, [1, 2, 3]) == 14
    assert m["sum-of"] is m.sum_of
    assert dir(m) == ["sum_of"]


def test_a_library_shows_its_exports(library):
    m = schemeopt.load(library)
    assert dir(m) == ["a_b", "area", "next-id!", "scale", "set-scale!", "square"]
    assert (m.area(2, 3), m.square(4), m.a_b, m["a-b"]) == (6, 16, 1, 2)
    assert "area" in m
    assert "id" not in m
    with pytest.raises(AttributeError, match="'my-shapes' has no export 'id'"):
        _ = m.id
    with pytest.raises(KeyError):
        m["twice"]
    with pytest.raises(AttributeError, match="cannot set 'area'"):
        m.area = 1


def test_each_module_has_its_own_current_state(library):
    first, second = schemeopt.load(library), schemeopt.load(str(library))
    assert [first["next-id!"](), first["next-id!"](), second["next-id!"]()] == [1, 2, 1]
    assert first.scale(2) == 2
    first["set-scale!"](10)
    assert (first.scale(2), first["scale"](2), second.scale(2)) == (20, 20, 2)


def test_the_cache_notices_an_imported_library(tmp_path, monkeypatch):
    path = write_library(tmp_path, 2)
    assert schemeopt.load(path).area(1, 1) == 2
    write_library(tmp_path, 3)
    assert schemeopt.load(path).area(1, 1) == 3
    monkeypatch.delattr("schemeopt.toolchain.binaries.run_passes")
    assert schemeopt.load(path).area(1, 1) == 3


def test_options(library):
    text = "(import (scheme base) (units)) (define (times x) (* x unit))"
    with pytest.raises(CompileError, match="units"):
        schemeopt.compile(text)
    m = schemeopt.compile(text, include=[library.parent], optimize=False, callee_saves=0)
    assert m.times(5) == 5
    with pytest.raises(TypeError, match="no option 'fast'"):
        schemeopt.compile("", fast=True)
    with pytest.raises(ValueError, match="cannot disable 'kform'"):
        schemeopt.compile("", disable=["kform"])
    with pytest.raises(ValueError, match="callee_saves cannot be 4"):
        schemeopt.compile("", callee_saves=4)


def test_faulty_sources(tmp_path):
    with pytest.raises(CompileError, match=r"^<string>:2:3: .*missing"):
        schemeopt.compile("(define (f)\n  missing)")
    with pytest.raises(FileNotFoundError):
        schemeopt.load(tmp_path / "absent.sld")
    with pytest.warns(SyntaxWarning, match="car"), pytest.raises(SchemeError) as caught:
        schemeopt.compile("(define x (car 1))")
    assert caught.value.position == ("<string>", 1, 11)


def test_a_built_module_needs_no_compiler(library, tmp_path):
    built = command("build", "--module", library, cwd=tmp_path)
    assert built.returncode == 0, built.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "my_shapes.abi3.so",
        "my_shapes.pyi",
    ]
    script = "import my_shapes as m; from my_shapes import *; print(area(2, 3), m['next-id!'](), m)"
    bare = {"PATH": "", "CC": "absent", "SCHEMEOPT_CACHE": str(tmp_path / "unused")}
    result = run([sys.executable, "-c", script], env=bare, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("6 1 <Scheme module 'my_shapes'>\n", "")


def test_a_module_needs_a_name_that_python_can_import(library, tmp_path):
    result = command("build", "--module", library, "-o", "2d.so", cwd=tmp_path)
    assert result.returncode == 2
    assert "cannot import a module called '2d'" in result.stderr
