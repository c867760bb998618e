"""The REPL, from a pipe and on a pseudo-terminal."""

import os
import pty
import select
import signal
import time
from pathlib import Path

import pytest

from support import SCHEMEOPT, schemeopt

SESSIONS = {
    "values": ('1 "a" (values 2 3) (values) (define x 4) (if #f #f) x', '1\n"a"\n2\n3\n4\n'),
    "several lines": ('(list 1 #| c\n |# "a\nb"\n)', '(1 "a\\nb")\n'),
    "forward reference": ("(define (f) (set! n (g)) n) (define n 0) (define (g) 1) (f)", "1\n"),
    "redefinition": ("(define (g) 1) (define (f) (g)) (define (g) 2) (f)", "2\n"),
    "redefined import": (
        "(define (f) (first (length '(1)))) (define (first x) (list x)) (define length car) (f)",
        "(1)\n",
    ),
    "macro and variable": (
        "(define-syntax m (syntax-rules () ((_) 1))) (m) (define (m) 2) (m)",
        "1\n2\n",
    ),
    "procedural macro": (
        "(define-macro (m x) (twice x)) (define (twice x) `(list ,x ,x)) (m 1)\n"
        "(define (twice x) `(vector ,x ,x)) (m 2)",
        "(1 1)\n#(2 2)\n",
    ),
    "records": (
        "(define-record-type p (make-p x) p? (x x-of)) (define a (make-p 1)) a\n"
        "(match a (($ p x) x)) (define-record-type p (make-p) p?) (p? a)",
        "#<p x: 1>\n1\n#f\n",
    ),
    "import": ("(define (f) (u8vector 1)) (import (srfi 4)) (f)", "#u8(1)\n"),
    "library": (
        "(define-library (a) (import (scheme base)) (export n bump)\n"
        " (begin (define n 0) (define (bump) (set! n (+ n 1)))))\n"
        "(import (a)) (define (get) n) (bump) (get)",
        "1\n",
    ),
    "continuation": (
        "(define k #f) (+ 1 (call/cc (lambda (c) (set! k c) 1))) (k 10)",
        "2\n11\n",
    ),
    "shared input": ("(read-line)\nnot code\n5", '"not code"\n5\n'),
    "expand": (",expand (when a\n b)", "(when a b)\n"),
    "optimize": (
        "(define (area r) (* pi (square r))) (define pi 3)\n"
        ",optimize (area 2)\n,opt (car (list x))",
        "12\nx\n",
    ),
    "quit": ("1\n,q\n2", "1\n"),
}


@pytest.mark.parametrize("name", SESSIONS)
def test_from_a_pipe(name):
    given, expected = SESSIONS[name]
    result = schemeopt("repl", stdin=given)
    assert (result.stdout, result.stderr, result.returncode) == (expected, "", 0)


def test_faults_lose_nothing():
    lines = [
        "(define x 1) (define (f y) (+ 1 (car y)))",
        "(f x)",
        "(define x (if))",
        "(define cdr (lenght x))",
        '(define cdr (error "no"))',
        ")",
        ",nothing",
        "(list x (cdr '(2)))",
        "(unclosed",
    ]
    result = schemeopt("repl", stdin="\n".join(lines))
    assert (result.stdout, result.returncode) == ("(1 ())\n", 1)
    for part in (
        *("<repl>:1:33: in f", "<repl>:2:1: at top level", "<repl>:3:11: malformed `if`"),
        *("did you mean `length`?", "<repl>:6:1:", "no command ,nothing", "<repl>:9:1:"),
    ):
        assert part in result.stderr


def test_file_and_local_library(tmp_path):
    (tmp_path / "a.sld").write_text("(define-library (a) (import (scheme base)) (export n))")
    mend = "(define-library (a) (import (scheme base)) (export n) (begin (define n 2)))"
    (tmp_path / "p.scm").write_text("(import (scheme base)) (define (f) (g)) (define (g) 1) (f)")
    lines = f'(import (a))\n(with-output-to-file "a.sld" (lambda () (write \'{mend})))\n'
    result = schemeopt(
        "repl", "p.scm", stdin=lines + "(import (a)) (+ n (f)) (exit 3)", cwd=tmp_path
    )
    assert (result.stdout, result.returncode) == ("3\n", 3)
    assert "a.sld:1:" in result.stderr


def test_time():
    assert schemeopt("repl", stdin=",time (+ 1 2)").stdout.startswith("3\n; ")


class Terminal:
    def __init__(self, folder):
        environment = {**os.environ, "TERM": "xterm", "XDG_STATE_HOME": str(folder)}
        self.process, self.descriptor = pty.fork()
        if self.process == 0:
            os.execve(SCHEMEOPT[0], [*SCHEMEOPT, "repl"], {**environment, "SCHEMEOPT_CHECK": "1"})
        self.unread = b""

    def send(self, keys, *answers):
        os.write(self.descriptor, keys.encode())
        for answer in answers:
            while answer.encode() not in self.unread:
                assert select.select([self.descriptor], [], [], 240)[0], self.unread
                self.unread += os.read(self.descriptor, 4096)
            self.unread = self.unread.split(answer.encode(), 1)[1]

    def interrupt_at_prompt(self):
        """Python misses a signal that comes after its prompt but before it waits for a key."""
        while Path(f"/proc/{self.process}/stat").read_text().rpartition(") ")[2][0] not in "SZ":
            time.sleep(0.01)
        os.kill(self.process, signal.SIGINT)
        self.send("", "interrupted", "> ")

    def leave(self):
        self.send("\x04")
        return os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])


@pytest.fixture
def terminals(tmp_path):
    opened = []

    def open_terminal():
        opened.append(Terminal(tmp_path))
        opened[-1].send("", "> ")
        return opened[-1]

    yield open_terminal
    for terminal in opened:
        # This hangs up on a REPL that a failed test left running.
        os.close(terminal.descriptor)


def test_on_a_terminal(terminals):
    terminal = terminals()
    terminal.send("(define my-long-name\r", "\n  ")
    terminal.send("41)\r", "> ")
    terminal.send("(+ 1 my-lo\t)\r", "42\r\n", "> ")
    # Ctrl-A goes to the start of the line, and the up arrow recalls it.
    terminal.send("* 6 111)\x01(\r", "666\r\n", "> ")
    terminal.send("\x1b[A\r", "666\r\n", "> ")
    terminal.send("(display (+ 90 9))\r", "99\r\n", "> ")
    terminal.send("(let loop ((n (print (* 5 111)))) (loop n))\r", "555")
    terminal.send("\x03", "interrupted", "> ")
    terminal.send("(half a form\r", "\n  ")
    terminal.interrupt_at_prompt()
    terminal.send("(* my-long-name 2)\r", "82\r\n", "> ")
    terminal.send("(* 7 111)\r", "777\r\n", "> ")
    assert terminal.leave() == 0
    terminal = terminals()
    terminal.send("\x1b[A\r", "777\r\n", "> ")
    assert terminal.leave() == 0
