"""`read` and `write` at run time. One program serves all, and reads its data from its input."""

import pytest

from support import build_scheme, check_expressions, run

ECHO = """
(define put
  (cdr (assoc (cadr (command-line))
              `(("write" . ,write) ("display" . ,display)
                ("shared" . ,write-shared) ("simple" . ,write-simple)
                ("raise" . ,(lambda (datum) (error "shown" datum)))))))
(guard (e ((read-error? e) (display (error-object-message e))))
  (do ((datum (read) (read))) ((eof-object? datum))
    (put datum)
    (newline)))
"""


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    program = build_scheme(ECHO, tmp_path_factory.mktemp("echo"))
    return lambda text, how="write": run([program, how], stdin=text)


@pytest.mark.parametrize(
    "text",
    [
        "(a (b . c) #(1 #() ()) #u8(0 255) #t #f -12 1/2 1.5 +inf.0 1+2i 123456789012345678901234)",
        r"(#\a #\λ #\( #\x #\space #\newline #\tab #\return #\null #\alarm #\backspace)",
        r"(#\escape #\delete #\x1 #\xa0 #\x10ffff)",
        r'"a\"b\\c|λ\a\b\t\n\r\x0;\x7f;\x2028;"',
        "(+ - ... -> a.b .a +a a#b a1 λ <=? !$%&*/:^_~@)",
        r"(|| |.| |a b| |1| |+1| |-.5| |1+| |+i| |-inf.0| |+NaN.0x| |#a| |a;| |'| |(| |a\|b\\|)",
        r'(|a"b| |\n| |\xa0;| |a\x0;|)',
        "(quote (quasiquote (unquote a)))",
        "(#s8(-128) #u16() #u32(4294967295) #f32(0.5) #f64(1.5 -0.0 +nan.0))",
        "(#u64(0 18446744073709551615) #s64(-9223372036854775808 1))",
        "#0=(a . #0#)",
        "(0 . #0=(1 2 3 4 5 . #0#))",
        "#0=(#0#)",
        "#0=#(1 #1=(#0# . #1#) #1#)",
    ],
)
def test_write_gives_back_what_was_read(echo, text):
    assert echo(text).stdout == text + "\n"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("(a . (b . ()))", "(a b)"),
        ("[a (b)]", "(a (b))"),
        ("('a `b ,c ,@d)", "((quote a) (quasiquote b) (unquote c) (unquote-splicing d))"),
        ("(#true #FALSE #xFF #e1.5 #U8(#x10))", "(#t #f 255 3/2 #u8(16))"),
        (r"(#\x41 #\X41 #\)a #\;)", r"(#\A #\A #\) a #\;)"),
        ('"a\\ \t\r\n  b\r\nc\\x3bb;\\|"', r'"ab\ncλ|"'),
        ('(a"b"c|d|e;f\rg)', '(a "b" c d e g)'),
        ("#|a #|b|# |# #;c (1 #;#;2 3 . #;4 5 #;6) ; end", "(1 . 5)"),
        (r"#!fold-case Aß (|B| #\A #\SPACE) #!no-fold-case C", "ass\n(B #\\A #\\space)\nC"),
        ("#!/usr/bin/env schemeopt\na", "a"),
        ("\ufeff(a\xa0b\u3000)", "(a b)"),
        ("(#5=(a) #5# #6=b #6#)", "((a) (a) b b)"),
        ("#7=(#8=#7# '#8#)", "#0=(#0# (quote #0#))"),
        ("#0=(a) #0=(b . #0#)", "(a)\n#0=(b . #0#)"),
    ],
)
def test_other_spellings(echo, text, written):
    assert echo(text).stdout == written + "\n"


@pytest.mark.parametrize(
    ("how", "written"),
    [
        ("write", r'((a) (a) (b a) "s" #\c |d e|)'),
        ("simple", r'((a) (a) (b a) "s" #\c |d e|)'),
        ("shared", r'(#0=(a) #0# (b . #0#) "s" #\c |d e|)'),
        ("display", "((a) (a) (b a) s c d e)"),
    ],
)
def test_each_printer(echo, how, written):
    assert echo(r'(#1=(a) #1# (b . #1#) "s" #\c |d e|)', how).stdout == written + "\n"


def test_display_labels_cycles(echo):
    assert echo('#0=("a" . #0#)', "display").stdout == "#0=(a . #0#)\n"


@pytest.mark.parametrize(
    ("text", "cause", "line", "column"),
    [
        ("\n (a\n(b)", "unclosed list", 2, 2),
        ("(λλ #(1", "unclosed vector", 1, 5),
        ("#u8(1", "unclosed vector", 1, 1),
        ('(a "b\n)', "unclosed string", 1, 4),
        ('"a\\', "unclosed string", 1, 1),
        ("|a", "unclosed symbol", 1, 1),
        (" #| #| |#", "unclosed block comment", 1, 2),
        ("\r\n)", "nothing is open to close", 2, 1),
        ("(a]", "mismatched bracket", 1, 3),
        ("(. a)", "unexpected dot", 1, 2),
        ("#(a . b)", "unexpected dot", 1, 5),
        ("(a .)", "no datum follows the dot", 1, 5),
        ("(a . b (c))", "a second datum follows the dot", 1, 8),
        ("(')", "no datum follows the quotation mark", 1, 2),
        ("#;", "no datum follows the #;", 1, 1),
        ("#0=", "no datum follows the label", 1, 1),
        ("#u8(1 256)", "the vector's type does not allow the element", 1, 7),
        ("#s64(9223372036854775808)", "the vector's type does not allow the element", 1, 6),
        ("#f64(a)", "the vector's type does not allow the element", 1, 6),
        ("(#1#)", "undefined label", 1, 2),
        ("(1/0x 1/0)", "zero denominator in 1/0", 1, 7),
        ("#0=#0#", "a label names only itself", 1, 1),
        ("#\\", "no character follows the #\\", 1, 1),
        (r"#\spice", r"unknown character #\spice", 1, 1),
        (r"#\xd800", r"unknown character #\xd800", 1, 1),
        (r'"a\q"', r"unknown escape \q", 1, 3),
        (r'"\x41"', r"no semicolon ends the escape \x41", 1, 2),
        (r'"\x100000041;"', r"no character has the escape \x100000041;", 1, 2),
        ("#<eof>", "unknown syntax #<eof>", 1, 1),
        ("#" + "λ" * 99, "unknown syntax #" + "λ" * 21 + "...", 1, 1),
        ("#!eof", "unknown directive #!eof", 1, 1),
        (b"(a\xff)", "invalid UTF-8", 1, 3),
    ],
)
def test_read_error(echo, text, cause, line, column):
    assert echo(text).stdout == f"read: {cause} at line {line}, column {column} of standard input"


SIZE = 300_000
BIG = {
    "deep list": "(" * SIZE + ")" * SIZE,
    "deep vector": "#(" * SIZE + ")" * SIZE,
    "long cycle": "#0=(" + "a " * SIZE + ". #0#)",
    "deep cycle": "#0=" + "(" * SIZE + "#0#" + ")" * SIZE,
    "many labels": "(" + " ".join(f"#{n}=(#{n}#)" for n in range(SIZE // 10)) + ")",
    "long string": '"' + "λ" * SIZE + '"',
}


@pytest.mark.parametrize("name", BIG)
def test_big_data(echo, name):
    is_same = echo(BIG[name]).stdout == BIG[name] + "\n"
    assert is_same


@pytest.mark.parametrize("name", BIG)
def test_a_message_cuts_big_data_short(echo, name):
    result = echo(BIG[name], "raise")
    assert result.returncode == 70
    assert "..." in result.stderr
    assert len(result.stderr.encode()) < 4000


def test_private_fields_are_not_printed():
    prelude = """
    (define-record-type cell (cell weight label private:link) cell?
      (weight weight-of) (label label-of) (private:link link-of set-link!))
    (define (looped) (let ((c (cell 1.5 'a #f))) (set-link! c c) c))
    (define table (make-hash-table))
    (hash-table-set! table table table)
    """
    checks = [
        ("(looped)", "#<cell weight: 1.5 label: a>"),
        ("(list table char-set:digit)", "(#<hash-table> #<char-set>)"),
        ("(cons-stream 1 2)", "(1 . #<promise>)"),
    ]
    check_expressions(checks, prelude)


def test_values_with_no_notation():
    prelude = """
    (define-record-type <point> (point x y) point? (x x-of) (y y-of set-y!))
    (define-record-type unit (make-unit) unit?)
    (define (named) 1)
    """
    checks = [
        ('(list (point 1 "a") (make-unit))', '(#<point x: 1 y: "a"> #<unit>)'),
        ("(let ((p (point 1 2))) (set-y! p (list p)) p)", "#0=#<point x: 1 y: (#0#)>"),
        ("<point>", "#<record-type point>"),
        ("(list named car (lambda () 1))", "(#<procedure named> #<procedure car> #<procedure>)"),
        ('(guard (e (#t e)) (error "cause" 1 2))', '#<error "cause" (1 2)>'),
        ("(list (eof-object) (if #f #f))", "(#<eof> #<unspecified>)"),
        (
            "(list (current-input-port) (open-output-string))",
            "(#<input-port standard input> #<output-port>)",
        ),
    ]
    check_expressions(checks, prelude)
