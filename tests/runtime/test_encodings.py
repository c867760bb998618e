"""Reading Latin-1, and UTF-8 with bad bytes."""

import codecs
import random

import pytest

from support import build_scheme, run

# Reads as many lines as its first argument says, and then all the rest in the second's encoding.
PROGRAM = """
(define arguments (cdr (command-line)))
(define (complaint thunk)
  (guard (condition (#t (display (error-object-message condition)) (newline))) (thunk)))
(define (copy port)
  (let ((line (read-line port)))
    (unless (eof-object? line) (write-string line) (newline) (copy port))))
(cond ((null? arguments)
       (complaint (lambda () (set-port-encoding! (current-output-port) "UTF-8")))
       (complaint (lambda () (set-port-encoding! (current-output-port) 'latin-1)))
       (complaint (lambda () (open-encoded-input-file "none" 'ebcdic)))
       (set-port-encoding! (current-input-port) "ISO-8859-1")
       (set-port-encoding! (current-input-port) 'latin-1)
       (complaint (lambda () (set-port-encoding! (current-input-port) 'utf-8)))
       (write (read)))
      ((string->number (car arguments))
       => (lambda (count)
            (do ((i 0 (+ i 1))) ((= i count)) (read-line))
            (set-port-encoding! (current-input-port) (cadr arguments))
            (copy (current-input-port))))
      (else (copy (apply open-encoded-input-file arguments))))
"""

codecs.register_error("each-byte", lambda fault: ("\N{REPLACEMENT CHARACTER}", fault.start + 1))
DECODINGS = {"latin-1": ("latin-1",), "utf-8/replace": ("utf-8", "each-byte")}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_scheme(PROGRAM, tmp_path_factory.mktemp("encodings"), "-O0")


@pytest.mark.parametrize("encoding", DECODINGS)
def test_any_bytes_are_read(program, encoding, tmp_path):
    pieces = [*[c.encode() for c in "a\né語😀"], b"\xe9", b"\x80", b"\xff", b"\xed\xa0\x80"]
    # It spans many buffers, has a line longer than one, and ends inside a character.
    data = b"".join(random.Random(1).choices(pieces, k=200000)) + b"\xfe" * 99999 + b"\xf0\x9f"
    expected = data.decode(*DECODINGS[encoding]) + "\n"
    (tmp_path / "log").write_bytes(data)
    outputs = [
        run([program, tmp_path / "log", encoding]).stdout,
        run([program, 0, encoding], stdin=data).stdout,
        run([program, 1, encoding], stdin=b"heading\n" + data).stdout,
    ]
    assert [output == expected for output in outputs] == [True] * 3


def test_a_byte_order_mark_is_still_skipped(program):
    assert run([program, 0, "utf-8/replace"], stdin=b"\xef\xbb\xbfa\xff").stdout == "a\ufffd\n"


def test_wrong_arguments(program):
    assert run([program], stdin=b'(caf\xe9 "\xa3")').stdout.splitlines() == [
        "set-port-encoding!: not a textual input port",
        "open-encoded-input-file: not latin-1, utf-8/replace or utf-8",
        "set-port-encoding!: the port has another encoding already",
        '(café "£")',
    ]
