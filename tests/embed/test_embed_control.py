"""Errors, continuations, signals, threads and output across the boundary with Python."""

import gc
import pickle
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import schemeopt
from schemeopt import SchemeError, Symbol

from support import run

SOURCE = """\
(define (inner x) (+ 1 (car x)))
(define (outer x) (* 2 (inner x)))
(define (fail . arguments) (apply error arguments))
(define (throw x) (raise x))
(define (call f . arguments) (apply f arguments))
(define (catch f) (guard (c ((error-object? c) (error-object-message c)) (#t (list c))) (f)))
(define (catch-strings f) (guard (c ((string? c) c)) (f)))
(define (protect f after) (dynamic-wind (lambda () #f) f after))
(define (with-escape f) (list (call/cc f)))
(define (quit status after) (protect (lambda () (exit status)) after))
(define setting (make-parameter 0))
(define (with-setting value f) (parameterize ((setting value)) (f)))
(define (depth n) (if (= n 0) 0 (+ 1 (depth (- n 1)))))
(define (spin) (guard (c (#t (spin))) (let loop () (loop))))
(define (spin-in-calls f) (f f))
(define (self-caller) (lambda (f) (f f)))
(define count 0)
(define (count! f) (let ((before count)) (f) (set! count (+ before 1))))
(define (say text f) (display text) (f) (display text (current-error-port)) (write 'end))
(define (emit bytes) (write-bytevector bytes))
(define (deep-arithmetic depth)
  (let ((a (expt 3 30000)) (b (expt 7 10000)))
    (let down ((i 0))
      (when (= 0 (modulo i 499)) (display (if (= 0 (gcd (* a b) (+ a 2))) "" ".")))
      (if (= i depth) 0 (+ 1 (down (+ i 1)))))))
(define (hoard n) (do ((n n (- n 1)) (all '() (cons (make-vector 1000 0) all))) ((= n 0) all)))
(define (wait-for name) (unless (file-exists? name) (wait-for name)))
(define (ignoring-errors f) (with-exception-handler (lambda (c) #f) f))
(define (touch name) (close-port (open-output-file name)))
(define (make-generator items)
  (define return #f)
  (define (resume ignored)
    (for-each (lambda (item) (call/cc (lambda (k) (set! resume k) (return item)))) items)
    (return 'done))
  (lambda () (call/cc (lambda (k) (set! return k) (resume #f)))))
"""


@pytest.fixture(scope="module")
def m(gc_mode):
    return schemeopt.compile(SOURCE)


def raiser(exception):
    def fail(*_):
        raise exception

    return fail


def test_a_failed_check(m):
    with pytest.raises(SchemeError) as caught:
        m.outer(5)
    error = caught.value
    assert (error.message, error.irritants) == ("car: not a pair", [5])
    assert error.position == ("<string>", 1, 24)
    assert [(frame.procedure, frame.position.line) for frame in error.backtrace] == [
        ("inner", 1),
        ("outer", 2),
    ]
    assert str(error) == (
        "<string>:1:24: car: not a pair: 5\n  <string>:1:24: in inner\n  <string>:2:24: in outer"
    )
    assert vars(pickle.loads(pickle.dumps(error))).items() <= vars(error).items()
    assert m.outer([1]) == 4


def test_error_and_raise(m):
    with pytest.raises(SchemeError) as caught:
        m.fail("bad thing", [1], Symbol("x"))
    assert (caught.value.message, caught.value.irritants) == ("bad thing", [[1], Symbol("x")])
    with pytest.raises(SchemeError) as caught:
        m.throw(42)
    assert (caught.value.message, caught.value.irritants) == ("uncaught exception", [42])
    with pytest.raises(SchemeError, match="inner: takes 1 argument, but was given 2"):
        m.inner(1, 2)


def test_an_error_is_not_placed_in_an_earlier_call(m):
    m.with_escape(id)
    with pytest.raises(SchemeError) as caught:
        m.ignoring_errors(raiser(ValueError()))
    assert "with-escape" not in str(caught.value)
    assert caught.value.message == "raise: the exception handler returned"


def test_exit_unwinds_only_its_own_call(m):
    log = []

    def callback():
        with pytest.raises(SystemExit) as caught:
            m.quit(3, lambda: log.append("inner"))
        log.append(caught.value.code)

    m.protect(callback, lambda: log.append("outer"))
    assert log == ["inner", 3, "outer"]


def test_guard_catches_an_exception(m):
    assert m.catch(raiser(ValueError("no good"))) == "ValueError: no good"
    assert m.catch(lambda: m.throw(Symbol("oops"))) == [Symbol("oops")]


@pytest.mark.parametrize("exception", [ValueError("x"), KeyboardInterrupt(), SystemExit(1)])
def test_an_exception_comes_back_itself_after_unwinding(m, exception):
    log = []
    with pytest.raises(type(exception)) as caught:
        m.protect(lambda: m.catch_strings(raiser(exception)), lambda: log.append("after"))
    assert caught.value is exception
    assert caught.traceback[-1].name == "fail"
    assert log == ["after"]


def test_guard_lets_an_interrupt_through(m):
    with pytest.raises(KeyboardInterrupt):
        m.catch(raiser(KeyboardInterrupt()))


def test_a_scheme_error_passes_through_callbacks_unchanged(m):
    seen = []

    def callback():
        try:
            m.outer(5)
        except SchemeError as error:
            seen.append(error)
            raise

    with pytest.raises(SchemeError) as caught:
        m.call(m.catch_strings, callback)
    assert seen == [caught.value]


def test_an_error_while_unwinding_replaces_the_first(m):
    with pytest.raises(KeyError):
        m.protect(raiser(ValueError()), raiser(KeyError()))


def test_parameters_hold_in_callbacks_and_are_restored(m):
    assert m.with_setting(1, lambda: [m.setting(), m.with_setting(2, m.setting)]) == [1, 2]
    with pytest.raises(ValueError, match="x"):
        m.with_setting(1, raiser(ValueError("x")))
    assert m.setting() == 0


def test_calls_nest(m):
    def descend(n):
        return m.call(descend, n - 1) + 1 if n else m.depth(5000)

    assert descend(200) == 5200
    with pytest.raises(RecursionError):
        descend(10**6)
    assert descend(3) == 5003


def test_an_escape_unwinds_python_frames_in_order(m):
    log = []

    def innermost(escape):
        try:
            escape("out")
        except Exception:
            log.append("caught")
        finally:
            log.append("python")

    def body(escape):
        m.protect(lambda: innermost(escape), lambda: log.append("scheme"))
        log.append("went on")

    assert m.with_escape(body) == ["out"]
    assert log == ["python", "scheme"]


def test_an_escape_passes_through_another_module(m):
    other = schemeopt.compile(SOURCE)
    assert m.with_escape(lambda escape: other.catch(lambda: escape(1))) == [1]


def test_catching_an_escape_cancels_it(m):
    def body(escape):
        try:
            escape(1)
        except BaseException:
            return 2

    assert m.with_escape(body) == [2]


@pytest.mark.parametrize("nested", [False, True])
def test_a_call_cannot_return_twice(m, nested):
    def capture():
        return m.with_escape(lambda continuation: continuation)[0]

    continuation = m.call(capture) if nested else capture()
    for reenter in continuation, lambda value: m.call(lambda: continuation(value)):
        with pytest.raises(SchemeError, match="already returned"):
            reenter(1)
    assert m.with_escape(lambda escape: escape(1)) == [1]


def test_a_generator_lasts_across_calls(m):
    generate = m.make_generator([1, 2])
    assert [generate(), generate(), generate()] == [1, 2, Symbol("done")]


def test_an_exhausted_heap(gc_mode, monkeypatch):
    monkeypatch.setenv("SCHEMEOPT_HEAP_LIMIT", "8M")
    m = schemeopt.compile(SOURCE)
    log = []
    with pytest.raises(MemoryError):
        m.protect(lambda: m.hoard(10**6), lambda: log.append("after"))
    with pytest.raises(MemoryError):
        m.call(len, "x" * 10**7)
    with pytest.raises(MemoryError):
        m.depth([0] * 10**6)
    assert (log, m.depth(100)) == (["after"], 100)


def test_a_bad_setting_does_not_end_python(monkeypatch, capfd):
    monkeypatch.setenv("SCHEMEOPT_HEAP_LIMIT", "plenty")
    with pytest.raises(RuntimeError, match="could not start"):
        schemeopt.compile(SOURCE)
    assert "SCHEMEOPT_HEAP_LIMIT" in capfd.readouterr().err


def test_output_keeps_its_order(m, capsys):
    print("a", end="")
    m.say("λ" * 50_000, lambda: print("b", end=""))
    print("c", end="")
    assert capsys.readouterr() == (f"a{'λ' * 50_000}bendc", "λ" * 50_000)


def test_a_failed_write_is_the_streams_exception(m, monkeypatch):
    class Full:
        write = staticmethod(raiser(OSError("full")))

    monkeypatch.setattr(sys, "stdout", Full())
    with pytest.raises(OSError, match="full"):
        m.say("text", lambda: None)


def python(text, **settings):
    """Only a main thread takes signals, and a test may run in another."""
    prologue = f"import os, signal, threading, schemeopt\nm = schemeopt.compile({SOURCE!r})\n"
    return run([sys.executable, "-c", prologue + text], timeout=120, **settings)


def test_ctrl_c_stops_a_loop(m):
    result = python("""
for loop in m.spin, lambda: m.spin_in_calls(m.self_caller()):
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        m.protect(loop, lambda: print("after"))
    except KeyboardInterrupt:
        print("stopped", m.depth(3))
""")
    assert (result.stdout, result.stderr) == ("after\nstopped 3\n" * 2, "")


def test_a_signal_handler_runs_but_cannot_enter(m):
    result = python("""
signal.signal(signal.SIGALRM, lambda *_: m.depth(1))
signal.setitimer(signal.ITIMER_REAL, 0.2)
m.spin()
""")
    assert "RuntimeError: a Scheme module that is running" in result.stderr


def test_binary_output_is_unchanged(m):
    result = python("print(end='a'); m.emit(bytes([137, 80, 255])); print(end='b')")
    assert result.stdout.encode(errors="surrogateescape") == b"a\x89P\xffb"


def test_a_thread_with_a_small_stack(m):
    result = python("""
threading.stack_size(128 * 1024)
threading.Thread(target=lambda: print(m.deep_arithmetic(99_800))).start()
""")
    assert (result.stdout, result.returncode) == ("." * 201 + "99800\n", 0)


def test_threads_share_a_module(m):
    before = m.count
    with ThreadPoolExecutor(4) as pool:
        # The callback gives the other threads their chance.
        list(pool.map(lambda _: m["count!"](lambda: threading.Event().wait(1e-5)), range(400)))
        assert list(pool.map(m.depth, [3000] * 8)) == [3000] * 8
    assert m.count == before + 400


def test_separate_modules_run_at_once(m, tmp_path):
    other, flag = schemeopt.compile(SOURCE), str(tmp_path / "flag")
    waiting = threading.Thread(target=m.wait_for, args=[flag], daemon=True)
    waiting.start()
    waiting.join(0.1)
    assert waiting.is_alive()
    other.touch(flag)
    waiting.join(60)
    assert not waiting.is_alive()


def test_a_module_lasts_as_long_as_its_handles(gc_mode):
    def item():
        return 1

    module = schemeopt.compile(SOURCE)
    generate, watcher = module.make_generator([item, item]), weakref.ref(item)
    del module, item
    gc.collect()
    assert generate()() == 1
    del generate
    gc.collect()
    assert watcher() is None


def test_memory_stays_flat():
    result = python(
        """
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20
def work(calls):
    for _ in range(calls):
        m.make_generator([1])
    for _ in range(calls // 20):
        m.catch(lambda: m.outer(bytearray(100)))
work(100_000)
before = resident()
work(1_000_000)
print(resident() - before)
""",
        env={"SCHEMEOPT_GC_STRESS": "0"},
    )
    assert int(result.stdout) < 12, result.stderr
