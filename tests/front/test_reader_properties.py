"""The reader of source files and `read` agree, invert `write`, and place what they reject."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from schemeopt.base.datum import (
    NULL,
    Bytevector,
    Char,
    Complex,
    Pair,
    String,
    Symbol,
    Vector,
    make_list,
)
from schemeopt.base.notation import write_datum
from schemeopt.base.source import CompileError
from schemeopt.front.reader.parser import normalize_text, read
from schemeopt.front.reader.syntax import to_datum

from support import build_scheme, run

# It shows each datum twice: as `write-shared` does, and as numbers that owe nothing to the printer.
ECHO = """
(define (codes text) (map char->integer (string->list text)))
(define (spell x)
  (cond ((symbol? x) (cons 1 (codes (symbol->string x))))
        ((string? x) (cons 2 (codes x)))
        ((char? x) (list 3 (char->integer x)))
        (else '())))
(guard (fault ((read-error? fault)
               (display (error-object-message fault) (current-error-port))
               (exit 3)))
  (do ((datum (read) (read))) ((eof-object? datum))
    (write-shared datum)
    (write (spell datum))
    (newline)))
"""

SETTINGS = settings(max_examples=300, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    executable = build_scheme(ECHO, tmp_path_factory.mktemp("echo"))
    return lambda text: run([executable], stdin=text)


def read_data(text):
    return [to_datum(form) for form in read(text, "f")]


def spell(datum):
    match datum:
        case Symbol(name):
            return make_list([1, *map(ord, name)])
        case String(text):
            return make_list([2, *map(ord, text)])
        case Char(code):
            return make_list([3, code])
    return NULL


def assert_echoes(result, data):
    assert result.returncode == 0, result.stderr
    expected = [write_datum(part) for datum in data for part in (datum, spell(datum))]
    assert [write_datum(datum) for datum in read_data(result.stdout)] == expected


characters = st.characters(codec="utf-8") | st.sampled_from("\\|\"#;.'@+-1ie \n\r\t\a\ufeff\xa0")
texts = st.text(characters, max_size=6)
floats = st.floats(allow_nan=False) | st.just(math.nan)
exacts = (st.integers() | st.fractions()).map(
    lambda number: number.numerator if Fraction(number).denominator == 1 else number
)
atoms = st.one_of(
    st.booleans(),
    st.just(NULL),
    exacts,
    floats,
    st.builds(Complex, floats, floats),
    st.builds(Complex, exacts, exacts.filter(bool)),
    characters.map(lambda character: Char(ord(character))),
    texts.map(Symbol),
    texts.map(String),
    st.binary(max_size=4).map(Bytevector),
)


@st.composite
def graphs(draw):
    """Pairs and vectors that hold atoms and each other, so with sharing and cycles."""
    nodes = [
        Pair(NULL, NULL) if is_pair else Vector([])
        for is_pair in draw(st.lists(st.booleans(), min_size=1, max_size=6))
    ]
    parts = atoms | st.integers(0, len(nodes) - 1).map(nodes.__getitem__)
    for node in nodes:
        if isinstance(node, Pair):
            node.car, node.cdr = draw(parts), draw(parts)
        else:
            node.items = draw(st.lists(parts, min_size=1, max_size=3))
    return nodes[0]


@SETTINGS
@given(st.lists(atoms | graphs(), max_size=8))
def test_both_readers_invert_both_writers(echo, data):
    written = [write_datum(datum) for datum in data]
    text = " ".join(["0", *written])
    assert [write_datum(datum) for datum in read_data(text)[1:]] == written
    assert_echoes(echo(text), [0, *data])


reals = st.one_of(
    st.from_regex(r"[+-]?[0-9]{0,20}\.?[0-9]{0,20}([eEd][+-]?[0-9]{1,3})?", fullmatch=True),
    st.from_regex(r"[+-]?[0-9a-fA-F]{1,20}(/[1-9][0-9]{0,20})?", fullmatch=True),
    st.sampled_from(["+inf.0", "-Inf.0", "+nan.0", "-nan.0", "0", "-0", "1", "+", "-"]),
)
prefixes = st.sampled_from(["", "", "#e", "#i", "#x", "#b", "#o", "#D", "#e#x", "#x#I"])
numbers = st.builds(
    lambda prefix, shape, first, second: prefix + shape.format(first, second),
    prefixes,
    st.sampled_from(["{}", "{}", "{}i", "{}{}i", "{}+{}i", "{}@{}"]),
    reals,
    reals,
)
PIECES = [
    *"()()[]'`,.\"|\\;# \n\r\t\f\xa0axXλ1@",
    *(" . ", ",@", "#(", "#u8(", "#;", "#|", "|#", "#\\", "#t", "#false", "#0=", "#0#", "#1="),
    *("space", "NULL", "x41", "x41;", "xd800", "\r\n", "256", "#!fold-case ", "#!no-fold-case "),
    *("#;", "#'", "#,@", "#!r7rs ", "#:", "#vu8(", "#/", "/", "#[", "#{", "}", "#>", "<#", "#<<"),
]
soups = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@st.composite
def damaged(draw):
    text = write_datum(draw(graphs()))
    start = draw(st.integers(0, len(text)))
    piece = draw(st.sampled_from(["", *PIECES]))
    return text[:start] + piece + text[start + draw(st.integers(0, 3)) :]


@settings(SETTINGS, max_examples=1000)
@given(soups | numbers | damaged())
@example("(a #;#;b c . #;d e #;f)")
@example("#0=(#0#a)")
@example("#0=a #0#")
@example("(#0=(a #0# #0=(b #0#)) #0#)")
@example("1+2/0i")
@example("1/0/2")
def test_readers_agree_on_any_text(echo, text):
    # In a source file every line ending is a line feed, even this one.
    assume("#\\\r" not in text)
    result = echo(text)
    lines = normalize_text(text).split("\n")
    if result.returncode:
        assert result.returncode == 3, result.stderr
        line, column = map(int, re.search(r"line (\d+), column (\d+)", result.stderr).groups())
        assert 1 <= line <= len(lines) and column >= 1
    try:
        data = read_data(text)
    except CompileError as error:
        _, line, column, _ = error.position
        assert 1 <= line <= len(lines) and 1 <= column <= len(lines[line - 1])
        assert result.returncode
    else:
        assert_echoes(result, data)
