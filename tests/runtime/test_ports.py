"""Ports in memory, and files as one program sees them."""

from support import check_expressions, run_scheme

PRELUDE = """
(define (drain read-one port)
  (let loop ((items '()))
    (let ((item (read-one port)))
      (if (eof-object? item) (reverse items) (loop (cons item items))))))
(define (from-text read-one text) (drain read-one (open-input-string text)))
(define (from-bytes read-one bytes) (drain read-one (open-input-bytevector bytes)))
(define (text-of put) (let ((p (open-output-string))) (put p) (get-output-string p)))
(define (bytes-of put) (let ((p (open-output-bytevector))) (put p) (get-output-bytevector p)))
(define (kinds x) (map (lambda (is?) (is? x))
                       (list port? input-port? output-port? textual-port? binary-port?)))
(define (closed close port) (close port) port)
(define (save bytes) (call-with-port (open-binary-output-file "f")
                                     (lambda (p) (write-bytevector bytes p))))
(define (from-file read-one bytes)
  (save bytes)
  (call-with-input-file "f" (lambda (p) (drain read-one p))))
(define (complaint thunk)
  (guard (e ((file-error? e) (list 'file (error-object-message e) (error-object-irritants e)))
            ((read-error? e) (list 'read (error-object-message e))))
    (thunk)))
;; This many bytes fill a file's buffer but for one.
(define padding (make-string 65535 #\\a))
(define (after-padding text) (string->utf8 (string-append padding text)))
"""

PLAIN = "plain text " * 4
WIDE = "λόγος, 漢字 𝄞 " * 4

MEMORY = [
    ("(list (eof-object? (eof-object)) (eof-object? #f))", "(#t #f)"),
    ('(from-text (lambda (p) (peek-char p) (read-char p)) "aλ€𝄞я")', r"(#\a #\λ #\€ #\𝄞 #\я)"),
    ('(read-char (closed close-port (open-input-string "")))', "error"),
    # Long text beyond ASCII is written past the buffer, and read in steps.
    (f"""(let ((p (open-output-string)))
          (display "aé" p) (write-string "{WIDE}" p) (write 12 p)
          (let ((early (get-output-string p)))
            (write-string "{PLAIN}" p) (write-char #\\€ p) (write "{WIDE * 3}" p) (display "z" p)
            (list (string=? early "aé{WIDE}12") (get-output-string p))))""",
     f'(#t "aé{WIDE}12{PLAIN}€\\"{WIDE * 3}\\"z")'),
    *((f'(list->string (from-text (lambda (p) (peek-char p) (read-char p)) "{text}"))', f'"{text}"')
      for text in (WIDE * 3, PLAIN + WIDE * 9 + PLAIN * 9 + WIDE, PLAIN[:16] + WIDE * 2)),
    (f"""(let ((p (open-input-string "{PLAIN[:16]}λ\\nλ€ (a {WIDE * 2}")))
          (do ((i 0 (+ i 1))) ((= i 20)) (read-char p))
          (complaint (lambda () (read p))))""",
     '(read "read: unclosed list at line 2, column 4")'),
    (f'(let ((p (open-input-string "{WIDE * 2}"))) (read-char p) (read-line p))',
     f'"{(WIDE * 2)[1:]}"'),
    (f'(read-char (closed close-port (open-input-string "{WIDE * 2}")))', "error"),
    ('(kinds (open-input-string ""))', "(#t #t #f #t #f)"),
    ("(kinds (open-output-bytevector))", "(#t #f #t #f #t)"),
    ("(kinds (current-error-port))", "(#t #f #t #t #t)"),
    ("(kinds 'port)", "(#f #f #f #f #f)"),
    ('(let ((p (open-input-string ""))) (list (input-port-open? p) (output-port-open? p)))',
     "(#t #f)"),
    ('(input-port-open? (closed close-input-port (open-input-string "")))', "#f"),
    ("(output-port-open? (closed close-output-port (open-output-string)))", "#f"),
    ("(close-input-port (open-output-string))", "error"),
    ('(close-output-port (open-input-string ""))', "error"),
    ('(read-char (closed close-port (open-input-string "a")))', "error"),
    (r"(write-char #\a (closed close-port (open-output-string)))", "error"),
    ("(text-of (lambda (p) (write 1 p) (close-port p)))", '"1"'),
    ("(read-char (open-input-bytevector #u8(97)))", "error"),
    ('(read-u8 (open-input-string "a"))', "error"),
    ("(write-u8 1 (open-output-string))", "error"),
    ('(display 1 (open-input-string "a"))', "error"),
    ("(get-output-string (current-output-port))", "error"),
    ("(get-output-bytevector (open-output-string))", "error"),
    ("""(let* ((name (read (open-input-string "made-λ"))) (first (symbol->string name)))
          (list (text-of (lambda (p) (write first p))) (symbol->string name)))""",
     r'("\"made-λ\"" "made-λ")'),
    ('(from-text read-char "aλ𝄞")', r"(#\a #\λ #\𝄞)"),
    ('(from-text (lambda (p) (let ((c (peek-char p))) (read-char p) c)) "aλ")', r"(#\a #\λ)"),
    (r'(from-text read-line "a\r\n\nλ\tb\tlonger than a word\rc")',
     r'("a" "" "λ\tb\tlonger than a word" "c")'),
    ('(from-text (lambda (p) (read-string 2 p)) "aλ𝄞bc")', '("aλ" "𝄞b" "c")'),
    ('(read-string 0 (open-input-string ""))', '""'),
    ('(read-string -1 (open-input-string ""))', "error"),
    ('(read-string (expt 2 59) (open-input-string "ab"))', '"ab"'),
    (r"""(let* ((s (string #\a)) (p (open-input-string s))) (string-set! s 0 #\b) (read-char p))""",
     r"#\a"),
    ('(list (char-ready? (open-input-string "")) (u8-ready? (open-input-bytevector #u8())))',
     "(#t #t)"),
    ("(from-bytes read-u8 #u8(0 255))", "(0 255)"),
    ("(from-bytes (lambda (p) (let ((b (peek-u8 p))) (read-u8 p) b)) #u8(1 2))", "(1 2)"),
    ("(from-bytes (lambda (p) (read-bytevector 2 p)) #u8(1 2 3))", "(#u8(1 2) #u8(3))"),
    ("(read-bytevector 0 (open-input-bytevector #u8()))", "#u8()"),
    ("""(let* ((b (make-bytevector 4 0))
               (counts (from-bytes (lambda (p) (read-bytevector! b p 1 3)) #u8(7 8 9))))
          (list counts b))""", "((2 1) #u8(0 9 8 0))"),
    ("(read-bytevector! (bytevector 1) (open-input-bytevector #u8(1)) 0 2)", "error"),
    (r"""(text-of (lambda (p) (write-char #\λ p) (newline p) (write-string "abc" p)
                    (write-string "abc" p 1) (write-string "abc" p 0 1) (flush-output-port p)))""",
     r'"λ\nabcbca"'),
    (r"""(let ((s (make-string 5000 #\€))) (equal? s (text-of (lambda (p) (write-string s p)))))""",
     "#t"),
    ("(bytes-of (lambda (p) (write-u8 255 p) (write-bytevector #u8(1 2 3) p 1 2)))", "#u8(255 2)"),
    *((f"(write-u8 {bad} (open-output-bytevector))", "error") for bad in (256, -1)),
    ("(text-of (lambda (p) (parameterize ((current-output-port p)) (write 'a) (newline))))",
     r'"a\n"'),
    ("""(text-of (lambda (p)
          (parameterize ((current-error-port p)) (write 1 (current-error-port)))))""", '"1"'),
    ('(parameterize ((current-input-port (open-input-string "a b"))) (read) (read-line))', '" b"'),
    ("(parameterize ((current-output-port (current-input-port))) 1)", "error"),
    ("(parameterize ((current-output-port (open-output-string))) (car '()))", "error"),
    ('(call-with-values (lambda () (call-with-port (open-input-string "") '
     "(lambda (p) (values 1 2)))) list)", "(1 2)"),
    ('(input-port-open? (call-with-port (open-input-string "") values))', "#f"),
]  # fmt: skip

FILES = [
    ('(begin (call-with-output-file "λ f" (lambda (p) (write "é" p))) (file-exists? "λ f"))', "#t"),
    ('(with-input-from-file "λ f" read)', '"é"'),
    ('(read-bytevector 9 (open-binary-input-file "λ f"))', "#u8(34 195 169 34)"),
    ('(begin (delete-file "λ f") (file-exists? "λ f"))', "#f"),
    ('(begin (with-output-to-file "f" (lambda () (display 12))) (read (open-input-file "f")))',
     "12"),
    ("""(begin (guard (e (#t #f)) (call-with-output-file "f" (car (list 1))))
               (call-with-input-file "f" read))""", "12"),
    ('(begin (close-port (open-output-file "f")) (call-with-input-file "f" read-char))', "#<eof>"),
    ('(open-input-file "f")', "#<input-port f>"),
    ("""(let ((p (open-output-file "f")))
          (write 'early p) (flush-output-port p) (call-with-input-file "f" read))""", "early"),
    ('(complaint (lambda () (open-input-file "missing")))',
     '(file "open-input-file: cannot open the file (No such file or directory)" ("missing"))'),
    ('(complaint (lambda () (open-input-file ".")))',
     '(file "open-input-file: cannot open the file (Is a directory)" ("."))'),
    ('(car (complaint (lambda () (delete-file "missing"))))', "file"),
    (r'(list (file-exists? "f\x0;g") (car (complaint (lambda () (open-output-file "f\x0;g")))))',
     "(#f file)"),
    ("(from-file read-line #u8(239 187 191 97 13 10 98 13 10))", '("a" "b")'),
    ("(from-file read #u8(239 187 191 34 97 13 10 34))", r'("a\n")'),
    ("(from-file read-char #u8(239 187 190))", r"(#\xfefe)"),
    ('(begin (save #u8(239 187 191)) (read-u8 (open-binary-input-file "f")))', "239"),
    ("(complaint (lambda () (from-file read-line #u8(97 10 206 187 233 10))))",
     '(read "read-line: invalid UTF-8 at line 2, column 2 of f")'),
    ("(complaint (lambda () (from-file read-char #u8(97 206))))",
     '(read "read-char: invalid UTF-8 at line 1, column 2 of f")'),
    (r'(map string-length (from-file read-line (after-padding "\r\nb")))', "(65535 1)"),
    ("(map (lambda (bytes) (car (complaint (lambda () (from-file read-char bytes)))))"
     " '(#u8(97 193 191) #u8(97 206 97) #u8(97 187 187)))", "(read read read)"),
    ('(list-tail (from-file read-char (after-padding "λяb")) 65535)', r"(#\λ #\я #\b)"),
    ('(list-tail (from-file read-char (after-padding "𝄞b")) 65535)', r"(#\𝄞 #\b)"),
    ('(cdr (from-file (lambda (p) (read-string 65535 p)) (after-padding "𝄞b")))', '("𝄞b")'),
    ('(string-length (symbol->string (car (from-file read (after-padding "𝄞b c")))))', "65537"),
    (r"""(complaint (lambda ()
          (from-file read (bytevector-append (after-padding "\n") (after-padding " (x\n y")))))""",
     '(read "read: unclosed list at line 2, column 65537 of f")'),
]  # fmt: skip


def test_ports_in_memory():
    check_expressions(MEMORY, PRELUDE, env={"SCHEMEOPT_GC_STRESS": "1"})


def test_files():
    check_expressions(FILES, PRELUDE)


MIXED_USE = r"""
(define text (read))
(define in (open-input-string text))
(define out (open-output-string))
(define (message thunk) (guard (e (#t (error-object-message e))) (thunk)))
(define (copy-chars! count)
  (when (and (> count 0) (char? (peek-char in)))
    (write-char (read-char in) out)
    (copy-chars! (- count 1))))
(do ((turn 0 (+ turn 1))) ((eof-object? (peek-char in)))
  (copy-chars! (* 97 (modulo turn 60)))
  (let ((part (if (char-ready? in) (read-string (modulo turn 40) in) "")))
    (when (string? part) (write-string part out))))
(define (place-after count)
  (let ((port (open-input-string (string-append (substring text 0 count) ")" text))))
    (do ((i 0 (+ i 1))) ((= i count) (message (lambda () (read port)))) (read-char port))))
(define closed (open-input-string text))
(read-char closed)
(close-port closed)
(close-port out)
(for-each (lambda (line) (display line) (newline))
          (list (equal? (get-output-string out) text) (place-after 300) (place-after 9000)
                (message (lambda () (read-char closed)))
                (message (lambda () (write-char #\λ out)))))
"""


def test_characters_and_strings_in_turn_on_ports_of_several_scripts():
    lines = ["съешь же ещё булок " * 30, "日本語😀" * 200, "plain words " * 500, "é"]
    text = "\n".join(lines * 12)
    result = run_scheme(MIXED_USE, stdin=f'"{text}"', env={"SCHEMEOPT_GC_STRESS": "1"})
    same, *places, reading, writing = result.stdout.splitlines()
    assert same == "#t"
    for place, count in zip(places, (300, 9000), strict=True):
        before = text[:count].split("\n")
        assert place.endswith(f"line {len(before)}, column {len(before[-1]) + 1}")
    assert (reading, writing) == ("read-char: the port is closed", "write-char: the port is closed")
