"""Mappings, opaque objects, handles and arrays; and when Python gets back what it has lent."""

import array
import collections
import copy
import datetime
import decimal
import gc
import json
import mmap
import types
import weakref
from collections.abc import Mapping

import numpy
import pandas
import pytest

import schemeopt
from schemeopt import Handle, SchemeError, Symbol, to_python

SOURCE = """
(import (scheme base) (scheme read) (srfi 4) (srfi 69) (schemeopt python))
(define (same x) x)
(define (parse text) (read (open-input-string text)))
(define (identical? a b) (eq? a b))
(define (call f . arguments) (apply f arguments))
(define (dig table . keys)
  (if (null? keys) table (apply dig (hash-table-ref table (car keys)) (cdr keys))))
(define (put! table key value) (hash-table-set! table key value) table)
(define (uses-equal? table) (eq? (hash-table-equivalence-function table) equal?))
(define-record-type point (make-point x y-value) point? (x point-x) (y-value point-y))
(define-record-type cell (make-cell content full?) cell?
  (content content set-content!) (full? full?))
(define (nest n) (do ((n n (- n 1)) (inner #f (make-point (cons n inner) 0))) ((= n 0) inner)))
(define (repeat n x) (make-list n x))
(define (points n x) (map (lambda (x) (make-point x 0)) (make-list n x)))
(define kept #f)
(define (keep! x) (set! kept x))
(define (churn n) (do ((i 0 (+ i 1)) (junk #f (make-vector 1000 i))) ((= i n) (vector? junk))))
(define (first-after-churn v n) (churn n) (u8vector-ref v 0))
(define (call-after-churn f n) (churn n) (f))
(define (blame v) (error "blamed" (list v)))
(define (items v) (f64vector->list v))
(define (store! v) (f64vector-set! v 0 9.0))
(define (store-bytes! how b)
  (case how
    ((0) (u8vector-set! b 0 1))
    ((1) (bytevector-u8-set! b 0 1))
    ((2) (bytevector-copy! b 0 #u8(1)))
    ((3) (read-bytevector! b (open-input-bytevector #u8(1))))
    (else (for-each bytevector-u8-set! (list b) '(0) '(1)))))
(define attribute python-attribute)
(define item python-item)
(define method python-method)
(define invoke python-call)
(define (invoke-with f name value . arguments)
  (apply python-call/keywords f (list (cons name value)) arguments))
(define as-list python->list)
(define (total iterable) (python-fold + 0 iterable))
(define (first-over limit iterable)
  (call/cc (lambda (k) (python-for-each (lambda (x) (when (> x limit) (k x))) iterable))))
(define (classify x) (list (python-object? x) (python-none? x)))
(define (complaint f) (guard (c (#t (error-object-message c))) (f)))
"""


@pytest.fixture(scope="module")
def m(gc_mode):
    return schemeopt.compile(SOURCE)


class Thing:
    def __init__(self, **attributes):
        vars(self).update(attributes)


# Mappings


def test_json_crosses_both_ways(m):
    data = {"a": [1, {"b": None, "c": {}}], "d": {"e": {"f": 2.5}}, "": True}
    assert m.dig(data, "d", "e", "f") == 2.5
    assert m["uses-equal?"](data)
    assert json.dumps(to_python(m.same(data))) == json.dumps(data)
    assert m.dig(m.call(lambda: data), "d", "e", "f") == 2.5


def test_every_mapping_is_a_table(m):
    ordered = collections.OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    assert list(m.same(ordered)) == ["b", "a"]
    assert m.dig(types.MappingProxyType({(1, 2): collections.ChainMap({"x": 3})}), (1, 2), "x") == 3


def test_each_dict_gets_a_table_of_its_own(m):
    first, second = m.same([{}, original := {}])
    m["put!"](second, "k", 1)
    assert (dict(first), dict(second), original, dict(m.same({}))) == ({}, {"k": 1}, {}, {})


def test_deep_shared_and_cyclic_dicts(m, gc_mode):
    levels, deep = 50_000 if gc_mode == "normal" else 500, {}
    for _ in range(levels):
        deep = {"in": [deep]}
    back = to_python(m.same(deep))
    for _ in range(levels):
        [back] = back["in"]
    assert back == {}
    shared = {"self": None}
    shared["self"] = shared
    one, other = to_python(m.same([shared, shared]))
    assert one is other is one["self"]


def test_a_mapping_that_fails(m):
    class Broken(collections.UserDict):
        def __getitem__(self, key):
            raise OSError("gone")

    with pytest.raises(OSError, match="gone"):
        m.same([{"a": 1}, Broken(a=1)])
    assert m.same(1) == 1


# Opaque objects


@pytest.mark.parametrize(
    "value",
    [
        *(object(), {1}, range(3), decimal.Decimal("1.1"), datetime.date.min, iter([])),
        *(numpy.datetime64("2020"), pandas.DataFrame({"a": [1]}), pandas.Series(["text"])),
        pandas.Series([1, None], dtype="Int64"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_another_object_comes_back_as_itself(m, value):
    assert m.same([value])[0] is value
    assert m.classify(value) == [True, False]


def test_an_object_keeps_its_identity_in_scheme(m):
    things = [Thing() for _ in range(200)]
    table = m.same({thing: index for index, thing in enumerate(things)})
    m.churn(500)
    assert [table[thing] for thing in things] == list(range(200))
    assert m["identical?"](len, len)
    assert not m["identical?"](*things[:2])


def test_attributes_and_items(m):
    thing = Thing(tax_rate=5, nothing=None)
    assert m.attribute(thing, "tax_rate") == m.attribute(thing, Symbol("tax-rate")) == 5
    assert (m.attribute(thing, "absent", 0), m.attribute(thing, "nothing", 0)) == (0, None)
    assert (m.item(range(5), -1), m.item(range(5), 5, "none")) == (4, "none")
    assert m.attribute(numpy.ones((2, 3)), "shape") == (2, 3)
    assert m.attribute(len, "__name__") == "len"
    with pytest.raises(AttributeError, match="absent"):
        m.attribute(thing, "absent")
    with pytest.raises(SchemeError, match="python-attribute: not a string or a symbol: 1"):
        m.attribute(thing, 1)
    assert m.complaint(lambda: m.item(range(1), 1)).startswith("IndexError: ")


def test_calls_and_iteration(m):
    assert m.invoke(divmod, 7, 2) == (3, 1)
    assert m.invoke_with(sorted, Symbol("reverse"), True, [1, 2]) == [2, 1]
    assert m.method(datetime.date(2020, 1, 2), "strftime", "%d") == "02"
    assert m.as_list(each for each in (None, (), [1])) == [None, (), [1]]
    assert m.total(range(5)) == 10
    assert m.first_over(2, iter(range(10**18))) == 3
    with pytest.raises(TypeError, match="not iterable"):
        m.as_list(object())


def test_what_is_a_python_object(m):
    values = [None, False, len, m.same, m.make_point(1, 2)]
    assert [m.classify(value) for value in values] == [
        [False, True], [False, False], [True, False], [False, False], [False, False],
    ]  # fmt: skip


# Handles


def test_a_records_fields_are_attributes(m):
    point, cell = m.make_point(1, m.make_point([2], "three")), m.make_cell(0, False)
    assert (point.x, point.y_value.x, getattr(cell, "full?")) == (1, [2], False)
    assert dir(point) == ["x", "y_value"]
    m["set-content!"](cell, 5)
    assert cell.content == 5
    with pytest.raises(AttributeError, match="the record point has no field 'z'"):
        _ = point.z
    with pytest.raises(AttributeError):
        cell.content = 6


def test_a_table_is_a_mapping(m):
    table = m.same({"a": 1, (1, 2): None})
    assert isinstance(table, Handle)
    assert isinstance(table, Mapping)
    assert (table["a"], table[1, 2], len(table), dict(table)) == (
        1,
        None,
        2,
        {"a": 1, (1, 2): None},
    )
    assert ("a" in table, "b" in table, table.get("b", 0), table.get((1, 2), 0)) == (1, 0, 0, None)
    assert (table.items(), table.values()) == ([("a", 1), ((1, 2), None)], [1, None])
    with pytest.raises(KeyError):
        table["b"]
    m["put!"](table, "b", 2)
    assert table["b"] == 2
    assert m.same({})


def test_numpy_reads_a_numeric_vector(m):
    for text, kind in ("#f64(1.0 2.0)", "f8"), ("#s16(1 2)", "i2"), ("#u64(1 2)", "u8"):
        numbers = numpy.asarray(m.parse(text))
        assert (numbers.tolist(), numbers.dtype) == ([1, 2], kind)
    assert numpy.asarray(m.parse("#f32()"), int).shape == (0,)
    assert len(m.parse("#f32(1.0)")) == 1


def test_to_python(m):
    value = [m.make_point(m.same({"k": m.parse("#s8(1)")}), m.parse(r"#((a . #\b) (1 2 . 3))"))]
    assert to_python(value) == [{"x": {"k": [1]}, "y-value": ((Symbol("a"), "b"), (1, 2, 3))}]
    assert to_python(m["put!"]({}, [1, [2]], m.same)) == {(1, (2,)): m.same}
    with pytest.raises(ValueError, match="equal in Python"):
        to_python(m["put!"]({1: "exact"}, 1.0, "inexact"))
    for text in "#0=(1 . #0#)", "#0=(#0#)", "#0=(#0# . 1)", "#0=#(#0#)":
        with pytest.raises(ValueError, match="contains itself"):
            to_python(m.parse(text))


def test_a_library_s_workings_stay_out_of_sight():
    promise = schemeopt.compile("(define later (delay 1))").later
    assert to_python([promise]) == [promise]
    assert not hasattr(promise, "state") and "#<promise>" in repr(promise)
    assert not hasattr(promise, "private:state")


def test_to_python_goes_to_any_depth(m):
    plain = to_python(m.nest(3000))
    for expected in range(1, 3001):
        number, plain = plain["x"]
        assert number == expected
    cell = m.make_cell(0, True)
    m["set-content!"](cell, (cell,))
    plain = to_python(cell)
    assert plain["content"][0] is plain


def test_only_what_cannot_change_is_its_own_copy(m):
    cell = m.make_cell(0, True)
    for value in cell, m.same({}), m.parse("#f64()"):
        for copier in copy.copy, copy.deepcopy:
            with pytest.raises(TypeError, match="cannot copy"):
                copier(value)
    for part in [cell], (1,), Thing():
        with pytest.raises(TypeError, match="cannot copy"):
            copy.deepcopy(m.make_point(0, part))
    values = [m.make_point([m.make_point(1, "a")], len), m.same, m.parse(r"(#\a . 1)")]
    assert copy.deepcopy(values) == values


@pytest.mark.parametrize("big", ["x" * 1000, b"x" * 1000, 7**1000, Symbol("x" * 1000)], ids=type)
def test_a_big_atom_is_copied_once(m, big):
    first, *others = m.repeat(3, big)
    assert first == big
    assert [other is first for other in others] == [True, True]


def test_to_python_keeps_a_big_string_once(m):
    first, second = to_python(m.points(2, "x" * 1000))
    assert first["x"] is second["x"]


# Arrays


def frozen(numbers):
    numbers.flags.writeable = False
    return numbers


GRID = numpy.arange(6.0).reshape(2, 3)
FRAME = pandas.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]})


@pytest.mark.parametrize(
    "numbers",
    [
        *(
            frozen(GRID.copy()),
            GRID.T,
            GRID[:, 1],
            GRID[::-1, ::2],
            numpy.broadcast_to(1.0, (2, 2)),
        ),
        *(FRAME["b"], FRAME["a"].to_numpy()[::-1], memoryview(GRID).toreadonly()),
    ],
    ids=lambda numbers: type(numbers).__name__,
)
def test_a_read_only_array(m, numbers):
    expected = numpy.array(numbers).ravel().tolist()
    with pytest.raises(SchemeError, match="f64vector-set!: the array is read-only"):
        m["store!"](numbers)
    assert m.items(numbers) == expected
    assert m.same(numbers) is numbers


@pytest.mark.parametrize("how", range(5))
def test_no_store_reaches_read_only_bytes(m, how):
    data = bytearray(1)
    with pytest.raises(SchemeError, match="read-only"):
        m["store-bytes!"](how, memoryview(data).toreadonly())
    assert data == b"\0"
    m["store-bytes!"](how, data)
    assert data == b"\1"


def test_a_mask_is_never_dropped(m):
    with pytest.raises(TypeError, match="mask"):
        m.items(numpy.ma.array([1.0, 2.0], mask=[0, 1]))
    assert m.items(numpy.ma.array([1.0, 2.0])) == [1, 2]


# Giving back


@pytest.mark.parametrize("wrap", [lambda x: x, memoryview, lambda x: numpy.frombuffer(x, "u1")])
def test_a_buffer_is_released_when_the_call_ends(m, gc_mode, wrap):
    def use():
        with mmap.mmap(-1, 4096) as data:
            m.first_after_churn(wrap(data), 1000 if gc_mode == "normal" else 10)

    # Many buffers that are stored must not make the module stop looking for those that are not.
    for _ in range(30):
        m["keep!"](bytearray(1))
    m["keep!"](list(range(300_000 if gc_mode == "normal" else 10)))
    for _ in range(15):
        use()
        m.call(use)
    m["keep!"](False)


def test_a_buffer_is_released_when_the_call_fails(m):
    def use(procedure):
        with mmap.mmap(-1, 16) as data:
            procedure(data)

    for procedure in m.items, m.blame:
        for call in use, lambda procedure: m.call(use, procedure):
            with pytest.raises(SchemeError):
                call(procedure)
    assert m.complaint(lambda: m.blame(bytearray(1))) == "blamed"


def test_a_stored_buffer_is_released_once_it_is_dropped():
    m, numbers = schemeopt.compile(SOURCE), array.array("d")
    m["keep!"](numbers)
    m["keep!"](False)
    numbers.append(1)


class Engine:
    def __init__(self):
        self.module = schemeopt.compile(SOURCE)

    def hook(self):
        return 1


@pytest.mark.parametrize("lend", [lambda e: e.hook, lambda e: e, lambda e: {"m": e.module.same}])
def test_a_cycle_through_a_module_is_collected(gc_mode, lend):
    engine, data = Engine(), bytearray(1)
    engine.module["keep!"]([lend(engine), data, memoryview(data)])
    watcher = weakref.ref(engine)
    del engine
    gc.collect()
    assert watcher() is None
    data.append(0)


def test_a_finalizer_in_a_cycle_can_still_call(gc_mode):
    class Polite(Engine):
        def __del__(self):
            results.append(self.module.call(self.hook))

    results, engine = [], Polite()
    engine.module["keep!"](engine)
    del engine
    gc.collect()
    assert results == [1]


def test_a_living_module_lets_go_of_a_callback():
    engine = Engine()
    module, watcher = engine.module, weakref.ref(engine)
    module.call_after_churn(engine.hook, 1000)
    del engine
    assert watcher() is None


def test_a_module_without_a_cycle_is_freed_at_once():
    module, thing = schemeopt.compile(SOURCE), Thing()
    module["keep!"](thing)
    watcher = weakref.ref(thing)
    del module, thing
    assert watcher() is None
