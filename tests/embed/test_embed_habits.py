"""What Python programmers expect of a module: signatures, stubs, `import` and tracebacks."""

import functools
import importlib
import inspect
import json
import pickle
import pydoc
import sys
import sysconfig

import pytest

import schemeopt

from support import run, run_scheme
from support import schemeopt as command

LIBRARY = '''\
(define-library (unit-prices)
  (export net-price (rename scale times) span adder make-point rate car apply-to total set-rate!)
  (import (scheme base) (scheme case-lambda))
  (begin
    ;; The price with tax.
    ;;   It may hold \\ and """.
    (define (net-price price tax-rate from) (* price (+ 1 tax-rate)))
    (define (scale factor . numbers)
      "Multiplies each."
      (define (times n) (* factor n))
      (map times numbers))
    (define span (case-lambda ((end) (list 0 end)) ((start end) (list start end))))
    (define (adder n) (lambda (done?) (+ done? n)))
    (define-record-type point (make-point x y) point?  (x x) (y y))
    (define rate 1)
    (define (set-rate! new) (set! rate new))
    (define (apply-to f) (f 0))
    (define (total f) (+ 1 (apply-to f)))))
'''


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("habits")
    (folder / "unit-prices.sld").write_text(LIBRARY)
    return folder


@pytest.fixture(scope="module", params=[True, False], ids=["-O2", "-O0"])
def m(folder, request):
    return schemeopt.load(folder / "unit-prices.sld", optimize=request.param)


def test_names_and_documentation(m):
    assert [f.__name__ for f in (m.net_price, m.times, m.adder(1))] == [
        *("net_price", "times", "<lambda>")
    ]
    assert m.net_price.__doc__ == 'The price with tax.\n  It may hold \\ and """.'
    assert m.times.__doc__ == "Multiplies each."
    assert m.span.__doc__ == "(span end)\n(span start end)"
    assert functools.wraps(m.times)(lambda: 0).__qualname__ == "times"
    assert "Multiplies each." in pydoc.render_doc(m.times)


def test_signatures(m):
    procedures = m.net_price, m.times, m.span, m.adder(1), m.make_point, m.car
    assert [str(inspect.signature(each)) for each in procedures] == [
        *("(price, tax_rate, from_)", "(factor, *numbers)", "(start, end=...)"),
        *("(done_)", "(x, y)", "(arg1, /)"),
    ]


def test_keyword_arguments(m):
    assert (
        m.net_price(10, from_=0, tax_rate=1) == m.net_price(10, **{"tax-rate": 1, "from": 0}) == 20
    )
    assert (m.span(end=3), m.span(end=3, start=1), m.times(factor=2)) == ([0, 3], [1, 3], [])
    assert (m.adder(n=1)(done_=2), m.make_point(y=1, x=2).x) == (3, 2)
    for keywords, complaint in [
        ({"tax": 1, "from_": 0}, "net_price.. got an unexpected keyword argument 'tax'"),
        ({"from_": 1}, "missing a required argument: 'tax_rate'"),
        ({"price": 1, "tax_rate": 1, "from_": 0}, "multiple values for argument 'price'"),
    ]:
        with pytest.raises(TypeError, match=complaint):
            m.net_price(10, **keywords)
    with pytest.raises(TypeError, match="no keyword arguments"):
        m.car(arg1=[1])


def test_the_types_are_exported(m):
    assert isinstance(m, schemeopt.Module)
    assert isinstance(m.times, schemeopt.Handle)
    assert isinstance(m.make_point(1, 2), schemeopt.Handle)
    with pytest.raises(TypeError):
        type(m.times)()


def test_a_callbacks_exception_tells_of_the_scheme_frames(m):
    error = ValueError()

    def fail(_):
        raise error

    for _ in range(2):
        with pytest.raises(ValueError):
            m.total(fail)
    [note] = error.__notes__
    heading, *frames = note.splitlines()
    assert heading == "Scheme frames, innermost first:"
    assert [frame.partition(".sld:")[2] for frame in frames] == [
        *("17:26: in apply-to", "18:28: in total")
    ]


def test_a_built_module_has_a_stub(folder, tmp_path):
    build = functools.partial(
        command, "build", "--module", folder / "unit-prices.sld", cwd=tmp_path
    )
    assert build().stderr == ""
    stub = tmp_path / "unit_prices.pyi"
    names = {}
    exec(stub.read_text(), names)
    assert inspect.getdoc(names["net_price"]) == 'The price with tax.\nIt may hold \\ and """.'
    assert list(inspect.signature(names["span"]).parameters) == ["start", "end"]
    (tmp_path / "user.py").write_text(
        "import unit_prices as p\np.times(1, 2, p.rate)\np.span(1)\np.net_price(1, 2)\n"
    )
    checked = run([sys.executable, "-m", "mypy", "--strict", "user.py"], cwd=tmp_path)
    assert checked.stdout.splitlines()[:-1] == [
        'user.py:4: error: Missing positional argument "from_" in call to "net_price"  [call-arg]'
    ]

    script = "import pickle, sys, unit_prices as p; sys.stdout.write(pickle.dumps(p.span).hex())"
    pickled = bytes.fromhex(run([sys.executable, "-c", script], cwd=tmp_path).stdout)
    assert pickle.loads(pickled)(end=2) == [0, 2]

    stub.write_text("# Mine.\n")
    assert "unit_prices.pyi" in build().stderr
    assert stub.read_text() == "# Mine.\n"


def test_explain_takes_module(folder):
    def kept_checks(*flags):
        result = command("explain", "--json", *flags, folder / "unit-prices.sld")
        return json.dumps(json.loads(result.stdout)).count("net-price(price")

    assert (kept_checks(), kept_checks("--module")) == (0, 1)


@pytest.fixture
def importing(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    monkeypatch.syspath_prepend(tmp_path)
    before = set(sys.modules)
    yield importlib.import_module
    for name in {"my_plane", "my_shapes", "my_shapes.circle", "my_rival"} - before:
        sys.modules.pop(name, None)


def test_import_finds_scheme_files(importing, tmp_path):
    files = {
        "my-plane.sld": "(define-library (my-plane) (export unit) (import (scheme base))"
        "  (begin (define unit 2)))",
        "my_plane/notes.txt": "",
        "my_shapes/__init__.py": "",
        "my_shapes/circle.scm": "(import (scheme base) (my-plane)) (define (area r) (* unit r r))",
        "my_rival.scm": "(",
        "my_rival.py": "language = 'Python'",
        "my_fault.scm": "(define x missing)",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.raises(ModuleNotFoundError):
        importing("my_fault")
    schemeopt.enable_imports()
    finders = len(sys.meta_path)
    schemeopt.enable_imports()
    assert len(sys.meta_path) == finders
    plane = importing("my_plane")
    assert (plane.unit, plane.__file__) == (2, str(tmp_path / "my-plane.sld"))
    assert importing("my_shapes.circle").area(3) == 18
    assert importing("my_rival").language == "Python"
    with pytest.raises(schemeopt.CompileError, match="missing"):
        importing("my_fault")
    with pytest.raises(ModuleNotFoundError):
        importing("my_absence")


def test_free_threaded_python_is_refused_clearly(monkeypatch):
    monkeypatch.setitem(sysconfig.get_config_vars(), "Py_GIL_DISABLED", 1)
    with pytest.raises(RuntimeError, match="free-threaded"):
        schemeopt.compile("(define never-built 1)")


def test_an_executable_has_no_python():
    result = run_scheme("(import (scheme base) (schemeopt python)) (python-item 1 2)")
    assert "python-item: it works only during a call from Python" in result.stderr
