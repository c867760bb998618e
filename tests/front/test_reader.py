"""The reader of source files."""

import math
from fractions import Fraction

import pytest

from schemeopt.base.datum import Complex, eqv
from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.notation import write_datum
from schemeopt.base.source import CompileError
from schemeopt.front.reader.numbers import parse_number
from schemeopt.front.reader.parser import MAX_NESTING, read
from schemeopt.front.reader.syntax import to_datum


def written(text):
    return " ".join(write_datum(to_datum(form)) for form in read(text, "f"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nil t inf nan 1_000 1+ - ... a'b", "nil t inf nan |1_000| |1+| - ... |a'b|"),
        ("#t #true #F #false", "#t #t #f #f"),
        ("(a . b) (a . (b . (c))) (a b . ())", "(a . b) (a b c) (a b)"),
        ("[a (b [c . d])]", "(a (b (c . d)))"),
        ("'a `(,b ,@c)", "(quote a) (quasiquote ((unquote b) (unquote-splicing c)))"),
        ("''a ' ;why\n #|so|# b", "(quote (quote a)) (quote b)"),
        ("#(1 #(2) ()) #u8(0 #xff) #U8()", "#(1 #(2) ()) #u8(0 255) #u8()"),
        ('a #| x #| ( |# " |# b ; c', "a b"),
        ("(#;a b #; #;c d e #;(f)) #;'g", "(b e)"),
        ("(a . #;b c) (a . b #;c) (a #;b . c)", "(a . c) (a . b) (a . c)"),
        (r"#\( #\) #\; #\" #\' #\[ #\x #\x41 #\λ", r"#\( #\) #\; #\" #\' #\[ #\x #\A #\λ"),
        (r"(#\ #\(#\space)", r"(#\space #\( #\space)"),
        (r'"a\tb\x3bb;\"\\\|[;]"', r'"a\tbλ\"\\|[;]"'),
        ('"a\\  \n   b" "c\r\nd\re"', r'"ab" "c\nd\ne"'),
        (r"|a b| || |\x41;\|| a|b|", r"|a b| || |A\|| a b"),
        (r"Ab #!fold-case Ab |Ab| #\A #\TAB #!no-fold-case Ab", r"Ab ab Ab #\A #\tab Ab"),
        ("\ufeff#!/usr/bin/env schemeopt\r\na\u00a0b\fc", "a b c"),
        ("#0=(a . #0#) #1=#(#1#)", "#0=(a . #0#) #0=#(#0#)"),
        ("(#1=(x) #01# #1#)", "(#0=(x) #0# #0#)"),
        ("((a . #5=(b)) #5#)", "((a . #0=(b)) #0#)"),
        ("(a . #0=(b . #0#))", "(a . #0=(b . #0#))"),
        ("#0='#0#", "#0=(quote #0#)"),
    ],
)
def test_notation(text, expected):
    assert written(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("+5", 5),
        ("-6/4", Fraction(-3, 2)),
        ("4/2", 2),
        ("#x-Ff/2", Fraction(-255, 2)),
        ("#x1e2", 0x1E2),
        ("#b#i101", 5.0),
        ("#e#o17", 15),
        ("#e1.25e-1", Fraction(1, 8)),
        ("#e1e30", 10**30),
        ("#i1/3", 1 / 3),
        ("#i-0", -0.0),
        ("#i1/0", math.inf),
        ("1.", 1.0),
        ("-.5E1", -5.0),
        ("1d2", 100.0),
        ("1e999", math.inf),
        ("-INF.0", -math.inf),
        ("+nan.0", math.nan),
        ("9007199254740993.0", 9007199254740992.0),
        ("+i", Complex(0, 1)),
        ("-2/3i", Complex(0, Fraction(-2, 3))),
        ("1-2.5i", Complex(1.0, -2.5)),
        ("1e2+1e-2i", Complex(100.0, 0.01)),
        ("+inf.0i", Complex(0.0, math.inf)),
        ("1.5+0i", 1.5),
        ("2@0", 2),
        ("2@0.", Complex(2.0, 0.0)),
    ],
)
def test_number(text, expected):
    assert eqv(parse_number(text), expected)


def test_number_of_any_length():
    assert parse_number("1" + "0" * 9000) == 10**9000
    assert parse_number("#i1" + "0" * 9000) == math.inf


@pytest.mark.parametrize(
    "text",
    ["", "+", ".", "i", "1i", "1e", "1/", "1/-2", "1.5/2", "#b2", "#x1.5", "#e#e1", "@1", "٣"],
)
def test_not_a_number(text):
    assert parse_number(text) is None


def test_every_datum_has_its_position():
    [form] = read('#| a\nb |# (λ "x\ny" \'z\r\n\t#(1))', "f")
    name, string, quoted, vector = form.items
    parts = [form, name, string, quoted, quoted.items[1], vector, vector.items[0]]
    assert [str(part.position) for part in parts] == [
        *("f:2:6", "f:2:7", "f:2:9", "f:3:4", "f:3:5", "f:4:2", "f:4:4")
    ]


DOT = "a dot belongs only between a list's last item and the items before it"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a\n (b)", "1:1: this `(` is never closed"),
        ("(a))", "1:4: this `)` closes nothing"),
        ("(a [b\n))", "1:4: this `[` is closed by the `)` on line 2"),
        ('a "b\\"', "1:3: this string is never closed"),
        ("|a", "1:1: this `|` is never closed"),
        ("#| #| |#", "1:1: this comment is never closed"),
        ("(a ')", "1:4: a datum must follow `'`"),
        ("(a #;. b)", "1:4: a datum must follow `#;`"),
        ("(. a)", f"1:2: {DOT}"),
        ("(a . b c)", f"1:4: {DOT}"),
        ("(a .)", f"1:4: {DOT}"),
        (".", f"1:1: {DOT}"),
        ("#(a . (b))", "1:1: a vector cannot have a dot"),
        ("#u8(1 256)", "1:7: a bytevector holds exact integers from 0 to 255"),
        ("#u8(#t)", "1:5: a bytevector holds exact integers from 0 to 255"),
        (r"#\spaceship", r"1:1: unknown character name `#\spaceship`"),
        ("#\\", "1:1: unknown character name `#\\`"),
        (r"#\xd800", "1:1: no Unicode character has the code #xd800"),
        (r'"a\x110000;"', "1:3: no Unicode character has the code #x110000"),
        (r'"\x41"', r"1:2: `\x` takes hexadecimal digits and a semicolon"),
        (r'"\q"', r"1:2: unknown escape `\q`"),
        ("#f64(1.0 a)", "1:10: #f64(...) holds real numbers"),
        ("#s8(128)", "1:5: #s8(...) holds exact integers from -128 to 127"),
        ("#:key", "1:1: `#:key` is not R7RS syntax"),
        ("#!optional", "1:1: `#!optional` is not R7RS syntax"),
        ("#0=(a) #0#", "1:8: no `#0=` comes before this `#0#`"),
        ("#0=#0#", "1:1: `#0=` labels nothing but itself"),
        ("1/0", "1:1: `1/0` is not a number: its denominator is zero"),
        ("#e+inf.0", "1:1: `#e+inf.0` is not a number: it has no exact value"),
        (
            "#e1e999999",
            "1:1: `#e1e999999` is not a number: an exact number's exponent may be at most 100000",
        ),
    ],
)
def test_fault(text, message):
    with pytest.raises(CompileError) as caught:
        written(text)
    assert str(caught.value) == f"f:{message}"


def test_nesting_limit():
    def nest(depth):
        return with_deep_stack(lambda: len(read("(" * depth + ")" * depth, "f")))

    assert nest(MAX_NESTING) == 1
    with pytest.raises(CompileError) as caught:
        nest(MAX_NESTING + 1)
    assert str(caught.value) == "f:1:100001: lists may nest at most 100000 deep"
