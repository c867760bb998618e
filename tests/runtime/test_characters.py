# ruff: noqa: RUF001
import shutil
import unicodedata

import pytest

from support import ROOT, check_expressions, run, run_scheme

CHECKS = [
    (r"(list (char? #\a) (char? 97) (char? 'a))", "(#t #f #f)"),
    (r"(list (char->integer #\x10ffff) (char->integer (integer->char 0)))", "(1114111 0)"),
    ("(map (lambda (n) (char->integer (integer->char n))) '(#xd7ff #xe000))", "(55295 57344)"),
    *((f"(integer->char {code})", "error") for code in ("-1", "#xd800", "#xdfff", "#x110000")),
    ("(char->integer 97)", "error"),
    (r"(list (char=? #\a #\a #\a) (char=? #\a #\a #\b))", "(#t #f)"),
    (r"(list (char<? #\a #\b #\λ) (char<? #\a #\a) (char>? #\b #\a) (char>? #\a #\a))",
     "(#t #f #t #f)"),
    (r"(list (char<=? #\a #\a) (char<=? #\b #\a) (char>=? #\a #\a) (char>=? #\a #\b))",
     "(#t #f #t #f)"),
    (r"(list (char-ci=? #\a #\A) (char-ci=? #\Σ #\ς #\σ) (char-ci=? #\a #\b))", "(#t #t #f)"),
    (r"(list (char-ci<? #\a #\B) (char-ci<? #\_ #\A) (char-ci>? #\B #\a) (char-ci>? #\a #\A))",
     "(#t #t #t #f)"),
    (r"(list (char-ci<=? #\a #\A) (char-ci<=? #\B #\a) (char-ci>=? #\A #\a) (char-ci>=? #\a #\B))",
     "(#t #f #t #f)"),
    (r"""(map (lambda (s) (apply char<? (string->list s))) '("a" "ab" "abc" "acb"))""",
     "(#t #t #t #f)"),
    (r"(char<? #\b #\a 1)", "error"),
    (r"(apply char<? (list #\b #\a 1))", "error"),
    (r"(list (char-alphabetic? #\z) (char-alphabetic? #\[) (char-alphabetic? #\@))", "(#t #f #f)"),
    (r"(list (char-alphabetic? #\x2160) (char-alphabetic? #\x93e) (char-alphabetic? #\€))",
     "(#t #t #f)"),
    (r"(list (char-numeric? #\0) (char-numeric? #\:) (char-numeric? #\½))", "(#t #f #f)"),
    (r"(list (char-whitespace? #\xb) (char-whitespace? #\x1c) (char-whitespace? #\x85))",
     "(#t #f #t)"),
    (r"(list (char-upper-case? #\Z) (char-upper-case? #\z) (char-upper-case? #\ǅ))", "(#t #f #f)"),
    (r"(list (char-lower-case? #\z) (char-lower-case? #\Z) (char-lower-case? #\ª))", "(#t #f #t)"),
    (r"(list (digit-value #\0) (digit-value #\a) (digit-value #\x1d7ff))", "(0 #f 9)"),
    (r"(list (char-upcase #\a) (char-upcase #\ß) (char-upcase #\ᾳ))", r"(#\A #\ß #\ᾼ)"),
    (r"(list (char-downcase #\A) (char-downcase #\İ) (char-downcase #\1))", r"(#\a #\i #\1)"),
    (r"(list (char-foldcase #\A) (char-foldcase #\ẞ) (char-foldcase #\İ))", r"(#\a #\ß #\İ)"),
    ('(char-upcase "a")', "error"),
]  # fmt: skip


@pytest.mark.parametrize("flags", [(), ("-O0",)], ids=["folded", "at run time"])
def test_characters(flags):
    check_expressions(CHECKS, flags=flags)


EVERY_CHARACTER = """
(define (codes text) (map char->integer (string->list text)))
(do ((code 0 (+ code 1))) ((= code #x20000))
  (unless (<= #xd800 code #xdfff)
    (let* ((c (integer->char code)) (text (string c)))
      (write (append (list code (or (digit-value c) -1))
                     (map (lambda (holds?) (if (holds? c) 1 0))
                          (list char-numeric? char-upper-case? char-lower-case?))
                     (codes (string-upcase text))
                     (codes (string-downcase text))
                     (codes (string-foldcase text))))
      (newline))))
"""


def test_tables_agree_with_python():
    rows = run_scheme(EVERY_CHARACTER).stdout.splitlines()
    assert len(rows) == 0x20000 - 0x800
    # Later versions of Unicode changed some characters, so newer Pythons check only early ones.
    for row in rows if unicodedata.unidata_version == "14.0.0" else rows[:0x180]:
        code, *given = map(int, row[1:-1].split())
        c = chr(code)
        properties = [unicodedata.decimal(c, -1), c.isdecimal(), c.isupper(), c.islower()]
        assert given == [*properties, *map(ord, c.upper() + c.lower() + c.casefold())], hex(code)


def test_tables_are_what_the_script_prints():
    version = ["perl", "-MUnicode::UCD", "-e", "print Unicode::UCD::UnicodeVersion()"]
    if not shutil.which("perl") or run(version).stdout != "14.0.0":
        pytest.skip("needs a Perl with Unicode 14.0.0")
    script = ROOT / "runtime/text/unicode_tables.pl"
    assert run(["perl", script]).stdout == script.with_suffix(".h").read_text()
