"""A program and its surroundings: arguments, environment, exit, pipes, terminals and limits."""

import os
import pty
import re
import resource
import select
import signal
import subprocess
import time

import pytest

from support import build_scheme, run

PROGRAM = r"""
(define arguments (cddr (command-line)))
(define (datum) (read (open-input-string (car arguments))))
(define (repeat count thunk) (do ((i 0 (+ i 1))) ((= i count)) (thunk i)))
(define (leave-by leave)
  (dynamic-wind (lambda () (display "in")) leave (lambda () (display " out"))))
(case (string->symbol (cadr (command-line)))
  ((arguments) (write arguments))
  ((environment)
   (write (map get-environment-variable arguments))
   (write (assoc (car arguments) (get-environment-variables))))
  ((exit) (leave-by (lambda () (if (null? arguments) (exit) (exit (datum))))))
  ((emergency) (leave-by (lambda () (emergency-exit 4))))
  ((clock)
   (let ((start (current-jiffy)))
     (write (current-second)) (newline) (read-line)
     (write (inexact (/ (- (current-jiffy) start) (jiffies-per-second))))))
  ((interleave) (display 1) (display 2 (current-error-port)) (display 3))
  ((prompt) (write (char-ready?)) (write (read)) (write (read-line)))
  ((lines) (display "line\n") (read-line (open-input-file (car arguments))))
  ((ends) (repeat 2 (lambda (i) (write (peek-char)) (write (read-line)))))
  ((copy) (do ((byte (read-u8) (read-u8))) ((eof-object? byte)) (write-u8 byte)))
  ((endless) (repeat -1 write))
  ((unclosed) (display "kept" (open-output-file (car arguments))))
  ((dropped) (display "kept" (open-output-file (car arguments)))
             (repeat 300 (lambda (i) (open-input-file "/dev/null"))))
  ((caught) (guard (e ((file-error? e) (write (error-object-irritants e))))
              (call-with-output-file "/dev/full" (lambda (port) (write 1 port)))))
  ((many-files)
   (let ((recent (make-vector 20 #f)))
     (repeat 500 (lambda (i)
                   (let ((port (open-output-file (number->string i))))
                     (write i port)
                     (vector-set! recent (modulo i 20) port))))))
  ((beside-file)
   (call-with-output-file "data"
     (lambda (port)
       (display "record" port) (display "progress") (flush-output-port)
       (display "warning" (current-error-port)))))
  ((reopen)
   (let ((held '()))
     (define (try thunk) (guard (e ((file-error? e) 'full)) (thunk) 'ok))
     (define (open i) (open-input-file "/dev/null"))
     (write (try (lambda () (repeat -1 (lambda (i) (set! held (cons (open i) held)))))))
     (close-port (car held))
     (repeat (datum) (lambda (i) (close-port (open i))))
     (write (length held))
     (set! held '())
     (write (try (lambda () (repeat 3 open))))))
  ((ready)
   (do ((n 0 (+ n 1))) ((= n 2))
     (write (char-ready?)) (flush-output-port) (read-char (open-input-file (car arguments))))
   (write (char->integer (read-char))))
  ((busy)
   (display "kept" (open-output-file "data"))
   (display "started" (current-error-port))
   (display "buffered")
   (if (equal? (datum) 'reading) (read (open-input-file "/dev/stdin")) (repeat -1 values)))
  ((pipe-caught) (guard (e ((file-error? e) (emergency-exit 9))) (repeat -1 write)))
  ((many-strings)
   (let ((text (make-string 10000 #\a)))
     (repeat 30000 (lambda (i) (write-string text (open-output-string))))))
  ((endless-string) (let ((port (open-output-string))) (repeat -1 (lambda (i) (write i port))))))
"""

needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_scheme(PROGRAM, tmp_path_factory.mktemp("process"))


def start(*command, **streams):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, **{**pipes, **streams})


def next_output(descriptor):
    assert select.select([descriptor], [], [], 30)[0], "nothing was flushed"
    return os.read(descriptor, 100)


def with_few_descriptors(program, *arguments, cwd):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))

    return subprocess.run([program, *arguments], cwd=cwd, preexec_fn=limit, capture_output=True)


def test_arguments(program):
    result = run([program, "arguments", "a b", "", "λ", "caf\udce9"])
    assert result.stdout == '("a b" "" "λ" "caf\ufffd")'


def test_environment(program):
    names = ["GREEK", "GREEK=λ", "EMPTY", "NOT_SET_ANYWHERE"]
    result = run([program, "environment", *names], env={"GREEK": "λ=l", "EMPTY": ""})
    assert result.stdout == '("λ=l" #f "" #f)("GREEK" . "λ=l")'


@pytest.mark.parametrize(
    ("given", "status"),
    [([], 0), (["#t"], 0), (["#f"], 1), (["3"], 3), (["-1"], 255), (["failed"], 1)],
)
def test_exit_unwinds(program, given, status):
    result = run([program, "exit", *given])
    assert (result.stdout, result.returncode) == ("in out", status)


def test_emergency_exit_only_flushes(program):
    result = run([program, "emergency"])
    assert (result.stdout, result.returncode) == ("in", 4)


def test_clocks(program):
    before = time.time()
    with start(program, "clock") as child:
        second = float(child.stdout.readline())
        time.sleep(0.05)
        elapsed = float(child.communicate(b"\n")[0])
    assert before <= second <= second + 0.05 <= second + elapsed <= time.time()


def test_standard_error_keeps_its_place(program):
    with start(program, "interleave", stderr=subprocess.STDOUT) as child:
        assert child.stdout.read() == b"123"


def test_a_prompt_shows_and_read_waits_for_no_more_than_it_needs(program):
    with start(program, "prompt") as child:
        assert next_output(child.stdout.fileno()) == b"#f"
        os.write(child.stdin.fileno(), b"(a)")
        assert next_output(child.stdout.fileno()) == b"(a)"
        assert child.communicate(b"rest\n")[0] == b'"rest"'


def test_a_terminal_gets_each_line_at_once(program):
    terminal, line = pty.openpty()
    with start(program, "lines", "/dev/stdin", stdout=line):
        assert next_output(terminal).startswith(b"line")
    os.close(terminal)
    os.close(line)


def test_a_terminal_gives_more_after_an_end_of_file(program):
    terminal, line = pty.openpty()
    with start(program, "ends", stdin=line) as child:
        os.write(terminal, b"\x04ab\n")
        assert child.communicate(timeout=30)[0] == b'#<eof>#<eof>#\\a"ab"'
    os.close(terminal)
    os.close(line)


def test_standard_ports_carry_bytes(program):
    data = b"\xef\xbb\xbf" + bytes(range(256)) * 1000
    assert subprocess.run([program, "copy"], input=data, capture_output=True).stdout == data


@pytest.mark.parametrize(
    ("how", "status"), [("endless", -signal.SIGPIPE), ("exit", -signal.SIGPIPE), ("pipe-caught", 9)]
)
def test_a_closed_pipe_ends_a_program_quietly_unless_it_is_caught(program, how, status):
    reading, writing = os.pipe()
    os.close(reading)
    with start(program, how, stdout=writing) as child:
        os.close(writing)
        assert child.stderr.read() == b""
    assert child.returncode == status


@pytest.mark.parametrize("doing", ["reading", "looping"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_loses_no_output(program, tmp_path, number, doing):
    def heed():
        signal.signal(number, signal.SIG_DFL)

    with start(program, "busy", doing, cwd=tmp_path, preexec_fn=heed) as child:
        assert next_output(child.stderr.fileno()) == b"started"
        time.sleep(0.2)
        child.send_signal(number)
        assert child.stdout.read() == b"buffered"
        assert child.wait(30) == -number
    assert (tmp_path / "data").read_text() == "kept"


@pytest.mark.parametrize(("closed", "status"), [("<&-", 0), (">&-", 70), ("2>&-", 0)])
def test_a_file_never_takes_a_closed_standard_descriptor(program, tmp_path, closed, status):
    result = run(["sh", "-c", f'exec "$0" beside-file {closed}', program], cwd=tmp_path)
    assert ((tmp_path / "data").read_text(), result.returncode) == ("record", status)


@pytest.mark.parametrize(
    ("first", "rest"), [(b"\xce", b"\xbb"), (b"\xef\xbb\xbf", b"\xce\xbb")], ids=["half", "mark"]
)
def test_a_character_is_ready_only_when_it_is_whole(program, first, rest):
    (text, give_text), (turn, give_turn) = os.pipe(), os.pipe()
    os.write(give_text, first)
    with start(program, "ready", f"/dev/fd/{turn}", stdin=text, pass_fds=[turn]) as child:
        for answer, more in (b"#f", rest), (b"#t", b""):
            assert next_output(child.stdout.fileno()) == answer
            os.write(give_text, more)
            os.write(give_turn, b".")
        assert child.stdout.read() == b"955"
    for descriptor in text, give_text, turn, give_turn:
        os.close(descriptor)


def test_an_unclosed_file_is_flushed_at_exit(program, tmp_path):
    assert run([program, "unclosed", tmp_path / "file"]).returncode == 0
    assert (tmp_path / "file").read_text() == "kept"


@needs_full_device
def test_standard_output_on_a_full_disk(program):
    with open("/dev/full", "wb") as full, start(program, "exit", "0", stdout=full) as child:
        message = child.stderr.read()
    assert message == b"error: cannot write to standard output: No space left on device\n"
    assert child.returncode == 70


@needs_full_device
@pytest.mark.parametrize("how", ["unclosed", "dropped"])
def test_a_forgotten_file_on_a_full_disk(program, tmp_path, how):
    result = with_few_descriptors(program, how, "/dev/full", cwd=tmp_path)
    assert result.stderr == b"error: cannot write to /dev/full: No space left on device\n"
    assert result.returncode == 70


@needs_full_device
def test_a_full_disk_can_be_caught(program):
    result = run([program, "caught"])
    assert (result.stdout, result.stderr, result.returncode) == ('("/dev/full")', "", 0)


def test_dead_ports_are_flushed_and_give_up_their_descriptors(program, tmp_path):
    result = with_few_descriptors(program, "many-files", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert all((tmp_path / str(n)).read_text() == str(n) for n in range(500))


def test_dropped_ports_are_closed_when_descriptors_run_out(program, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMEOPT_STATS", "1")
    result = with_few_descriptors(program, "reopen", "1000", cwd=tmp_path)
    assert result.stdout == b"full45ok"
    # The thousand files that were opened with one descriptor left did not each cost a collection.
    assert int(re.search(rb"major collections +(\d+)", result.stderr)[1]) < 10


def test_string_ports_count_towards_the_heap_limit(program):
    limit = {"SCHEMEOPT_HEAP_LIMIT": str(64 << 20)}
    assert run([program, "many-strings"], env=limit).returncode == 0
    endless = run([program, "endless-string"], env=limit)
    assert endless.returncode == 70
    assert "out of memory" in endless.stderr
