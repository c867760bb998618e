"""Values that cross between Python and Scheme."""

import array
import copy
import ctypes
import gc
import math
import pickle
import weakref
from fractions import Fraction

import numpy
import pytest

import schemeopt
from schemeopt import Symbol

SOURCE = """
(import (scheme base) (scheme read) (scheme write) (srfi 4))
(define (same x) x)
(define (written x)
  (let ((port (open-output-string))) (write x port) (get-output-string port)))
(define (parse text) (read (open-input-string text)))
(define (identical? a b) (eq? a b))
(define (several . items) (apply values items))
(define (nothing) (if #f #f))
(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(define (churn n) (do ((i 0 (+ i 1)) (kept '() (cons (make-vector 50 i) '()))) ((= i n) kept)))
(define (call f . arguments) (apply f arguments))
(define (adder n) (lambda (x) (+ x n)))
(define kept #f)
(define (keep! x) (set! kept x))
(define (scale! v factor)
  (do ((i 0 (+ i 1))) ((= i (f64vector-length v)) v)
    (f64vector-set! v i (* factor (f64vector-ref v i)))))
(define (if-equal x) (if (equal? x #u8(1 2)) (if (bytevector? x) 'bytes (u8vector-length x)) 0))
(define (set-byte! v i x) (u8vector-set! v i x))
(define (use-bytes b)
  (list (bytevector? b) (bytevector-length b) (bytevector-u8-ref b 1) (utf8->string b)
        (read-u8 (open-input-bytevector b)) (bytevector-copy b 1) (bytevector-append b b)
        (let ((port (open-output-bytevector)))
          (write-bytevector b port)
          (get-output-bytevector port))
        (equal? b #u8(104 105))))
(define (fill-bytes! b)
  (bytevector-u8-set! b 0 97)
  (bytevector-copy! b 1 #u8(98 99))
  (read-bytevector! b (open-input-bytevector #u8(100)) 3))
"""


@pytest.fixture(scope="module")
def m(gc_mode):
    return schemeopt.compile(SOURCE)


def exactly(value):
    """1, 1.0 and True are equal in Python, and so are 0.0 and -0.0."""
    return repr(value)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        *[(n, str(n)) for n in (0, -1, 2**60 - 1, 2**60, -(2**60), -(2**60) - 1)],
        *[(n, str(n)) for n in (2**63, -(2**63), 2**64 - 1, 2**64, -(2**64), 7**300, -(7**300))],
        (1.5, "1.5"),
        (-0.0, "-0.0"),
        (1e300, "1.0e+300"),
        (math.inf, "+inf.0"),
        (math.nan, "+nan.0"),
        (Fraction(-2, 3), "-2/3"),
        (Fraction(1, 2**70), f"1/{2**70}"),
        (1.5 - 2.5j, "1.5-2.5i"),
        (True, "#t"),
        (False, "#f"),
        ("", '""'),
        ("λ😀 é", '"λ😀 é"'),
        (b"\x00\xff", "#u8(0 255)"),
        (Symbol("a b"), "|a b|"),
        ([], "()"),
        ((), "#()"),
        ([1, ("two", [Symbol("x"), ()]), [[]]], '(1 #("two" (x #())) (()))'),
    ],
)
def test_values_cross_both_ways(m, value, text):
    assert m.written(value) == text
    assert exactly(m.parse(text)) == exactly(value)


def test_values_that_change_on_the_way(m):
    assert exactly(m.same(Fraction(4, 2))) == "2"
    assert exactly(m.parse("1+2i")) == "(1+2j)"
    assert m.same("\ufeffa\0b") == "\ufeffa\0b"
    assert m.nothing() is None
    assert m["identical?"](None, m.nothing())
    assert (m.several(), m.several(1), m.several(1, [2])) == ((), 1, (1, [2]))
    scalars = [numpy.int8(-3), numpy.uint64(2**63), numpy.float32(0.5), numpy.bool_(True)]
    assert exactly(m.same([*scalars, numpy.complex64(1j)])) == exactly([-3, 2**63, 0.5, True, 1j])


def test_symbols_are_not_strings(m):
    assert m.parse("abc") == Symbol("abc") != "abc"
    assert str(Symbol("abc")) == "abc"
    assert m["identical?"](Symbol("new one"), Symbol("new one"))


def test_many_arguments(m):
    assert m.several(*range(1000)) == tuple(range(1000))
    assert m.call(lambda *given: list(given), *range(300)) == list(range(300))


def test_long_and_deep_lists(m):
    long = list(range(200_000))
    assert m.same(long) == long
    deep = []
    for _ in range(100_000):
        deep = [deep]
    returned, depth = m.same(deep), 0
    while returned:
        [returned], depth = returned, depth + 1
    assert depth == 100_000


def test_shared_structure_stays_shared(m):
    tower = [0]
    for _ in range(200):
        tower = [tower, (tower,)]
    returned = m.same(tower)
    assert returned[0] is returned[1][0]


@pytest.mark.parametrize(
    "text", ["(1 . 2)", "#0=(1 2 . #0#)", "#0=(1 #0#)", "#0=#(1 (2 #0#))", r"#\a", "#f64(1.5)"]
)
def test_other_values_come_as_handles(m, text):
    handle = m.parse(text)
    assert not isinstance(handle, list | tuple | str)
    assert not callable(handle)
    assert repr(handle) == str(handle) == m.written(handle) == text


def test_only_the_cycle_becomes_a_handle(m):
    first, cycle, last = m.parse("((1) #0=(2 (#0#)) #(3))")
    assert (first, repr(cycle), last) == ([1], "#0=(2 (#0#))", (3,))


def test_handles_survive_collections(m):
    points = [m.make_point(n, [str(n)]) for n in range(300)]
    hashes = [hash(point) for point in points]
    m.churn(20_000)
    assert [m.point_y(point) for point in points] == [[str(n)] for n in range(300)]
    assert [hash(m.same(point)) for point in points] == hashes
    assert m.same(points[0]) == points[0] != points[1]
    assert repr(points[0]) == m.written(points[0])
    assert copy.deepcopy(points) == points
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(points[0])


def collect_all(m):
    for _ in range(4):
        m.same(bytes(32 << 20))


def test_dropping_a_handle_releases_its_value(m):
    def callback():
        pass

    point, watcher = m.make_point(callback, 0), weakref.ref(callback)
    del callback
    collect_all(m)
    assert watcher() is not None
    del point
    collect_all(m)
    assert watcher() is None


def test_procedures_cross_both_ways(m):
    assert list(map(m.adder(10), [1, 2])) == [11, 12]
    assert m.call(m.adder(1), 2) == 3
    assert m.same(math.sqrt) is math.sqrt
    assert m.call(lambda f: f(1), m.adder(5)) == 6
    assert m.call(m.call(lambda: str), 5) == "5"


def test_a_callable_is_released_after_the_call(m, gc_mode):
    def callback():
        return 1

    watcher = weakref.ref(callback)
    m.same([callback])
    del callback
    if gc_mode == "stress":
        # It has grown old during the call.
        collect_all(m)
    assert watcher() is None


def test_buffers_are_not_copied(m):
    numbers = array.array("d", [1, 2])
    assert m["scale!"](numbers, 2.0) is numbers
    numbers.append(5)
    assert list(numbers) == [2, 4, 5]
    grid = numpy.ones((2, 2))
    m["scale!"](grid[1], 3.0)
    assert grid.tolist() == [[1, 1], [3, 3]]
    data = bytearray(2)
    m["set-byte!"](data, 1, 7)
    assert data == b"\0\7"
    assert m["if-equal"](bytearray([1, 2])) == Symbol("bytes")
    assert m.written((ctypes.c_int16 * 2)(1, -1)) == "#s16(1 -1)"
    assert m.written(array.array("d")) == "#f64()"


@pytest.mark.parametrize("code", "bBhHiIlLqQfd")
def test_each_kind_of_buffer(m, code):
    numbers = numpy.array([[1], [2]], code)
    tag = numbers.dtype.name.replace("uint", "u").replace("int", "s").replace("float", "f")
    items = "1.0 2.0" if code in "fd" else "1 2"
    assert m.written(numbers) == m.written(array.array(code, [1, 2])) == f"#{tag}({items})"
    assert m.written(numbers[:0]) == f"#{tag}()"


def test_a_bytearray_is_a_bytevector(m):
    assert m.use_bytes(bytearray(b"hi")) == m.use_bytes(b"hi")
    assert m.use_bytes(b"hi") == [True, 2, 105, "hi", 104, b"i", b"hihi", b"hi", True]
    data = bytearray(4)
    m["fill-bytes!"](data)
    assert data == b"abcd"


def test_a_buffer_that_scheme_keeps_stays_valid(m):
    numbers = array.array("d", [1, 2])
    m["keep!"](numbers)
    with pytest.raises(BufferError):
        numbers.append(3)
    del numbers
    gc.collect()
    m.churn(1000)
    assert list(m["scale!"](m.kept, 2.0)) == [2, 4]


def contains_itself():
    items = []
    items.append((items,))
    return items


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("\ud800", "surrogate"),
        (contains_itself(), "contains itself"),
        (numpy.ones(2, "datetime64[s]"), "no vector"),
        (numpy.ones(2, "float16"), "no vector"),
        (numpy.ones(2, ">f8"), "no vector"),
        *[(numpy.ones(2, code), "no vector") for code in "?gDFO"],
        (numpy.frombuffer(bytearray(17), offset=1), "aligned"),
        (memoryview(bytearray(17))[1:].cast("d"), "aligned"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "value",
)
def test_values_that_cannot_cross(m, value, cause):
    with pytest.raises(TypeError, match=cause):
        m.same(value)
    with pytest.raises(TypeError, match=cause):
        m.call(lambda: value)
    assert m.same([[1]]) == [[1]]


def test_only_procedures_pass_between_modules(m):
    other = schemeopt.compile(SOURCE)
    with pytest.raises(TypeError, match="another Scheme module"):
        m.same(other.make_point(1, 2))
    assert m.call(other.adder(1), 2) == 3
