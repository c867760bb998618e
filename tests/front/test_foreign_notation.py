"""Other systems' notation is an error only where it is used, in source files and in `read`."""

import pytest

from schemeopt.base.datum import String
from schemeopt.base.notation import write_datum
from schemeopt.base.source import CompileError
from schemeopt.front.reader.parser import read
from schemeopt.front.reader.syntax import to_datum

from support import check_expressions, run_scheme

FOREIGN = [
    *("#:key", "#!optional", "#!eof", "#!default", "##car", "#%app", "#<eof>", "#&box", "#&(a)"),
    *("#vu8(1 2)", "#hash((a . 1))", "#2a((1) (2))", '#rx"(a"', '#u8"a"', '#"a ~b"', "#u8(256)"),
    *(r"#\nul", r"#\xd800", r'"\e[0m"', r'"\x41"', r"|\q|", "1/0", "#e+inf.0"),
    *(r'#/[(";]\/ +/i', r'#[[:alpha:]("\]]', "#{a (b}#", '#> puts(")"); <#'),
    *('#<<END\n) " END\nEND2\nEND\n', "#<#END\r\n(\r\nEND\r\n"),
]
AGREED = [
    ("#!r7rs (a)", "(a)"),
    ("(#;#:key(a) #;##b(c) #;#!d(e))", "((a) (c) (e))"),
    ("(#'a #`(b #,c))", "((syntax a) (quasisyntax (b (unsyntax c))))"),
    ("#,@ a", "(unsyntax-splicing a)"),
    ('(|a\rb\r\nc| "a\rb\r\nc" ;\rd)', r'(|a\rb\r\nc| "a\nb\nc" d)'),
    *((f"(a #;{text} b #;(c {text}) d)", "(a b d)") for text in FOREIGN),
]


@pytest.mark.parametrize(("text", "expected"), AGREED)
def test_in_source_text(text, expected):
    assert [write_datum(to_datum(form)) for form in read(text, "f")] == [expected]


@pytest.mark.parametrize("text", FOREIGN)
def test_it_has_no_value(text):
    [form] = read(f"(a\n{text})", "f")
    with pytest.raises(CompileError, match=r"^f:2:"):
        to_datum(form)


def test_in_read():
    checks = [*AGREED, *((f"(#;a {text})", "error") for text in FOREIGN)]
    check_expressions(
        [(f"(read (open-input-string {write_datum(String(text))}))", end) for text, end in checks],
        flags=["-O0"],
    )


def test_in_a_clause_that_is_skipped():
    clause = " ".join(FOREIGN)
    result = run_scheme(f"#!r7rs (cond-expand (other {clause}) (else (display 1)))")
    assert (result.stdout, result.stderr) == ("1", "")


@pytest.mark.parametrize(
    "text",
    [
        "(list #:key)",
        "'(a #:key)",
        "`(,car #:key)",
        "(case 1 ((#:key) 1))",
        "(define (f a #:key b) a)",
        "(let ((#:key 1)) 2)",
        "(import (scheme #:key))",
        "(define-syntax m (syntax-rules () ((_ #:key) 1)))",
        "(define-syntax m (syntax-rules () ((_) #:key))) (m)",
    ],
)
def test_where_it_is_used(text):
    result = run_scheme(text)
    assert result.returncode == 1
    assert result.stderr.startswith(f"program.scm:1:{text.index('#:') + 1}: ")


def test_a_numeric_vector_in_a_pattern_matches_an_equal_one():
    macro = "(define-syntax m (syntax-rules () ((_ #s8(1)) 1) ((_ #f64(0 +nan.0)) 2) ((_ x) 3)))"
    uses = "(list (m #s8(1)) (m #f64(0.0 -nan.0)) (m #s8(2)) (m #u8(1)) (m #f32(0 +nan.0)) (m #:a))"
    check_expressions([(uses, "(1 2 3 3 3 3)")], macro)
