# ruff: noqa: RUF001
import pytest

from support import check_expressions

PRELUDE = """
(define (changed text change!) (let ((s (string-copy text))) (change! s) s))
(define (visited . strings)
  (let ((seen '()))
    (apply string-for-each (lambda chars (set! seen (cons (apply string chars) seen))) strings)
    (reverse seen)))
;; Returns from string-map twice, the second time with ! for the b.
(define (mapped-twice map-with)
  (let ((again #f) (results '()))
    (let ((result (map-with (lambda (c . others)
                              (if (char=? c #\\b) (call/cc (lambda (k) (set! again k) c)) c)))))
      (set! results (cons result results))
      (if (null? (cdr results)) (again #\\!) results))))
"""

LONG = "0123456789" * 5
# Text is converted in blocks of 16, so these put wide characters at and around their edges.
MIXED = [
    f"{LONG[:before]}{wide}{LONG[:after]}"
    for before in (0, 15, 16)
    for wide in ("¡", "߿ࠀ𝄞", "я" * 17)
    for after in (0, 15, 16, 33)
]

CHECKS = [
    ("""(list (symbol? 'a) (symbol? "a") (string? "a") (string? 'a))""", "(#t #f #t #f)"),
    ("(list (symbol=? 'a 'a 'a) (symbol=? 'a 'b) (apply symbol=? '(a a b)))", "(#t #f #f)"),
    ("(symbol=? 'a 1)", "error"),
    ("(symbol->string 'λx)", '"λx"'),
    ("""(eq? 'ab (string->symbol (string-append "a" "b")))""", "#t"),
    (r"(eq? (string->symbol (make-string 99 #\λ)) (string->symbol (make-string 99 #\λ)))", "#t"),
    (r"""(string-length (symbol->string (string->symbol (string #\a #\null #\b))))""", "3"),
    ("""(let* ((name (lambda (n) (string->symbol (number->string n))))
               (names (do ((n 0 (+ n 1)) (all '() (cons (name n) all))) ((= n 5000) all))))
          (equal? names (map (lambda (s) (name (string->number (symbol->string s)))) names)))""",
     "#t"),
    ('(list (string-length "") (string-length "aλ𝄞"))', "(0 3)"),
    ('(string-ref "aλ𝄞" 2)', r"#\𝄞"),
    *((f'(string-ref "abc" {index})', "error") for index in ("3", "-1", "1.0", "(expt 2 70)")),
    (r'(changed "abc" (lambda (s) (string-set! s 1 #\𝄞)))', '"a𝄞c"'),
    (r'(changed "abc" (lambda (s) (string-set! s 3 #\x)))', "error"),
    ('(changed "abc" (lambda (s) (string-set! s 0 65)))', "error"),
    (r'(changed "abc" (lambda (s) (string-fill! s #\x)))', '"xxx"'),
    (r'(changed "abcdefghijkl" (lambda (s) (string-fill! s #\x 1 11)))', '"axxxxxxxxxxl"'),
    ('(changed "abcde" (lambda (s) (string-copy! s 1 s 0 3)))', '"aabce"'),
    ('(changed "abcde" (lambda (s) (string-copy! s 0 s 2)))', '"cdede"'),
    ('(changed "abc" (lambda (s) (string-copy! s 2 "xy")))', "error"),
    ('(changed "abc" (lambda (s) (string-copy! s -1 "xy")))', "error"),
    (r"(list (make-string 2 #\λ) (make-string 0) (make-string 1))", '("λλ" "" " ")'),
    ("(make-string -1)", "error"),
    ("(make-string (- (expt 2 60) 1))", "error"),
    (r"(list (string) (string #\a #\λ) (apply string '(#\b)))", '("" "aλ" "b")'),
    (r"(string #\a 1)", "error"),
    ('(list (string-append) (string-append "a" "" "λb"))', '("" "aλb")'),
    ("""(map (lambda (all) (apply string-append all)) '(() ("a" "b") ("a" "b" "c")))""",
     '("" "ab" "abc")'),
    ("""(apply string-append '("a" "b" c))""", "error"),
    ('(list (substring "abcd" 1 3) (substring "abcd" 4 4))', '("bc" "")'),
    *((f'(substring "abcd" {bounds})', "error") for bounds in ("3 2", "0 5", "-1 2", "-2 -1")),
    ('(list (string-copy "abc") (string-copy "abc" 1) (string-copy "abc" 1 2))',
     '("abc" "bc" "b")'),
    ('(let ((s "abc")) (list (eq? s (string-copy s)) (eq? s (string-append s))))', "(#f #f)"),
    ('(list (string=? "a" "a" "a") (string=? "a" "ab") (string=? "abcdef" "abcdeg"))',
     "(#t #f #f)"),
    ('(list (string<? "" "a" "ab" "b") (string<? "ÿ" "Ā") (string<? "a" "a"))', "(#t #t #f)"),
    ('(list (string>? "abcdZ" "abcdA") (string>? "a" "a"))', "(#t #f)"),
    ('(list (string<=? "a" "a") (string<=? "b" "a") (string>=? "a" "a") (string>=? "a" "b"))',
     "(#t #f #t #f)"),
    ('(list (string-ci=? "Straße" "STRASSE") (string-ci=? "ß" "s") (string-ci=? "aB" "Ab"))',
     "(#t #f #t)"),
    ('(list (string-ci<? "a" "B") (string-ci<? "A" "a") (string-ci>? "ß" "S"))', "(#t #f #t)"),
    ('(list (string-ci<=? "A" "a") (string-ci<=? "B" "a") (string-ci>=? "a" "B"))', "(#t #f #f)"),
    ("""(list (apply string<? '("a" "b" "c")) (apply string-ci=? '("a" "A" "b")))""", "(#t #f)"),
    ('(list (string-upcase "éaßbﬃλ") (string-downcase "AİΑΣ İΣ"))', '("ÉASSBFFIΛ" "ai̇ας i̇ς")'),
    ('(list (string-ci=? "aﬃßΣé" "AFﬁSSςÉ") (string-ci<? "ﬃ" "FFJ") (string-ci<? "ßa" "SS"))',
     "(#t #t #f)"),
    ('(list (string-upcase "a{z") (string-upcase "ﬃß"))', '("A{Z" "FFISS")'),
    ('(list (string-downcase "A[Z") (string-foldcase "AΣß"))', '("a[z" "aσss")'),
    ("""(string-downcase "ΟΔΟΣ Σ ΑΣΑ Α'Σ. ΑΣ'Α")""", '"οδος σ ασα α\'ς. ασ\'α"'),
    ('(list (string->list "ab") (string->list "abc" 1 2))', r"((#\a #\b) (#\b))"),
    (r"(list->string '(#\a #\λ))", '"aλ"'),
    *((f"(list->string '{bad})", "error") for bad in (r"(#\a . #\b)", "(1)", r"#0=(#\a . #0#)")),
    ('(list (string->vector "ab") (string->vector "abc" 2))', r"(#(#\a #\b) #(#\c))"),
    (r"(list (vector->string #(#\a #\b)) (vector->string #(1 #\b 2) 1 2))", '("ab" "b")'),
    ("(vector->string #(1))", "error"),
    ('(string->utf8 "aλ€𝄞")', "#u8(97 206 187 226 130 172 240 157 132 158)"),
    *((f'(string->utf8 "{text}")', f"#u8({' '.join(map(str, text.encode()))})") for text in MIXED),
    *((f'(utf8->string (string->utf8 "{text}"))', f'"{text}"') for text in MIXED),
    (f'(list->string (string->list "{LONG * 30}" 1))', f'"{(LONG * 30)[1:]}"'),
    (f"(utf8->string #u8(206 187 {'97 ' * 40} 206 {'97 ' * 16}))", "error"),
    ('(string->utf8 "aλb" 1 2)', "#u8(206 187)"),
    ("(utf8->string #u8(255 206 187 97 255) 1 4)", '"λa"'),
    (f'(utf8->string (string->utf8 "{LONG}λ{LONG}𝄞"))', f'"{LONG}λ{LONG}𝄞"'),
    *((f"(utf8->string #u8({bad}))", "error")
      for bad in ("128", "206", "206 97", "192 128", "237 160 128", "244 144 128 128", "255")),
    ('(string-map char-upcase "abλ")', '"ABΛ"'),
    ('(string-map (lambda (a b) (if (char<? a b) a b)) "adcz" "bbb")', '"abb"'),
    ('(string-map char->integer "a")', "error"),
    ("(string-map char-upcase 'a)", "error"),
    ('(mapped-twice (lambda (f) (string-map f "abc")))', '("a!c" "abc")'),
    ('(mapped-twice (lambda (f) (string-map f "abc" "xyz")))', '("a!c" "abc")'),
    ('(list (visited "ab") (visited "abc" "xy") (visited ""))', '(("a" "b") ("ax" "by") ())'),
    ('(visited "a" 2)', "error"),
]  # fmt: skip


@pytest.mark.parametrize("flags", [(), ("-O0",)], ids=["folded", "at run time"])
def test_strings_and_symbols(flags):
    check_expressions(CHECKS, PRELUDE, flags)
