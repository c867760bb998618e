"""Limits, greenlets, forks and pickling."""

import contextlib
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import greenlet
import pytest

import schemeopt
from schemeopt import SchemeError

from support import run

SOURCE = """\
(define (same x) x)
(define (call f . arguments) (apply f arguments))
(define (spin) (let loop () (loop)))
(define (hoard) (let loop ((all '())) (loop (cons (make-vector 100 0) all))))
(define (recurse) (+ 1 (recurse)))
(define (huge) (vector-length (make-vector 100000000 0)))
(define pile '())
(define (pile-up!) (set! pile (cons (make-vector 100 0) pile)) (pile-up!))
(define (pile-size) (length pile))
(define (clear!) (set! pile '()))
(define (add! x) (set! pile (cons x pile)))
(define (catch f) (guard (c (#t 'caught)) (f)))
(define (retry f) (guard (c (#t (retry f))) (f)))
(define (protect f after) (dynamic-wind (lambda () #f) f after))
(define (after-spins f) (protect f (lambda () (after-spins spin))))
(define (after-escapes f) (call/cc (lambda (k) (protect f (lambda () (k 'escaped))))))
(define (after-retries f) (after-escapes f) (after-retries f))
(define (after-fails f) (catch (lambda () (protect f (lambda () (error "other"))))))
(define (forever f) (f) (forever f))
(define setting (make-parameter 'none))
(define (with-setting value f . arguments) (parameterize ((setting value)) (apply f arguments)))
(define (request user fetch)
  (parameterize ((setting user))
    (guard (c (#t (list user 'failed (setting))))
      (let ((answer (fetch))) (list user answer (setting))))))
(define (say text) (display text))
(define (wait-for-input) (read-line))
(define-record-type point (make-point x) point? (x point-x))
(define (fail x) (error "bad point" x (make-point x)))
(define (adder n) (lambda (x) (+ x n)))
(define count 0)
(define (count! ignored) (set! count (+ count 1)) count)
"""
NONE = schemeopt.Symbol("none")


@pytest.fixture(scope="module")
def m():
    return schemeopt.compile(SOURCE)


def python(text, folder, **settings):
    """Runs a script in which `m` is the module. It must print nothing to standard error."""
    imports = "import multiprocessing, os, signal, sys, threading, time, schemeopt"
    first, _, text = text.rpartition("# then\n")
    script = folder / "script.py"
    script.write_text(f"{first}{imports}\nm = schemeopt.compile({SOURCE!r})\n{text}")
    result = run([sys.executable, "-W", "ignore", script], timeout=120, **settings)
    assert result.stderr == ""
    return result.stdout.splitlines()


# Limits

HANDLERS = ["call", "catch", "retry", "after-escapes", "after-retries", "after-fails"]


def in_a_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


@pytest.fixture(scope="module")
def timed(m):
    module = schemeopt.compile(SOURCE, timeout=60)
    # A busy machine must not time the top level out.
    module.__exports__.runtime.set_timeout(0.02)
    return module


@contextlib.contextmanager
def patiently(module):
    module.__exports__.runtime.set_timeout(60)
    yield
    module.__exports__.runtime.set_timeout(0.02)


@pytest.mark.parametrize("handler", [*HANDLERS, "after-spins"])
def test_no_handler_defeats_a_timeout(timed, handler):
    for call in timed.with_setting, lambda *arguments: in_a_thread(timed.with_setting, *arguments):
        with pytest.raises(TimeoutError, match=r"timeout of 0\.02 s"):
            call(1, timed[handler], timed.spin)
    with patiently(timed):
        assert timed.setting() == NONE


def test_a_timeout_covers_callbacks(timed):
    for callback in int, lambda: time.sleep(0.03), timed.spin.__call__:
        with pytest.raises(TimeoutError):
            timed.retry(lambda: timed.forever(callback))  # noqa: B023
    with pytest.raises(TimeoutError):
        timed.catch(lambda: time.sleep(0.03))


def test_each_call_has_its_own_time_and_unwinds():
    module, log = schemeopt.compile(SOURCE, timeout=0.7), []
    with pytest.raises(TimeoutError):
        module.protect(module.spin, lambda: log.append("after"))
    assert (log, module.same(1)) == (["after"], 1)


def test_a_timeout_covers_the_top_level():
    with pytest.raises(TimeoutError):
        schemeopt.compile("(let loop () (loop))", timeout=0.05)


@pytest.fixture(scope="module")
def small(m):
    return schemeopt.compile(SOURCE, heap_limit="4M")


@pytest.mark.parametrize("handler", HANDLERS)
def test_no_handler_defeats_a_heap_limit(small, handler):
    for work in small.hoard, small.recurse, small.huge, small.hoard.__call__, lambda: "x" * 10**7:
        with pytest.raises(MemoryError):
            in_a_thread(small.with_setting, 1, small[handler], work)
        assert small.setting() == NONE


def test_a_heap_that_stays_full(m):
    module, log = schemeopt.compile(SOURCE, heap_limit=2 << 20), []
    for _ in range(60):
        with pytest.raises(MemoryError):
            module.protect(module["pile-up!"], lambda: log.append("after"))
    assert log[0] == "after"
    assert module.pile_size() * 808 < 10 << 20
    module["clear!"]()
    with pytest.raises(MemoryError):
        for _ in range(100_000):
            module["add!"](object())
    module["clear!"]()
    assert len(module.same(list(range(50_000)))) == 50_000


def test_without_a_limit_scheme_can_catch_a_full_heap(m, monkeypatch):
    monkeypatch.setenv("SCHEMEOPT_HEAP_LIMIT", "4M")
    module = schemeopt.compile(SOURCE)
    assert str(module.catch(module.hoard)) == "caught"


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        *[({"timeout": value}, ValueError) for value in (0, -1, float("nan"))],
        *[({"heap_limit": value}, ValueError) for value in ("lots", "1K", -1, "1.5G")],
        *[({"timeout": "1"}, TypeError), ({"heap_limit": 1e9}, TypeError)],
    ],
)
def test_a_bad_limit(settings, error):
    with pytest.raises(error, match=next(iter(settings))):
        schemeopt.compile("", **settings)


def test_the_system_runs_out_of_memory(m, tmp_path):
    script = """
import resource
m.same(1)
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (40 << 20), -1))
for work in m.hoard, m.recurse, m.hoard:
    try:
        work()
    except MemoryError:
        print(m.same("usable"))
"""
    assert python(script, tmp_path) == ["usable"] * 3


def test_the_system_runs_out_with_no_reserve(m, tmp_path):
    script = """
import resource
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
from schemeopt.embed.runtime import Runtime
resource.setrlimit(resource.RLIMIT_AS, (size + (6 << 20), -1))
Runtime._reserve[0] = 0
for _ in range(2):
    try:
        m.hoard()
    except (MemoryError, RuntimeError) as error:
        print(type(error).__name__)
del m
"""
    assert python(script, tmp_path) == ["MemoryError", "RuntimeError"]


# Greenlets


def pause():
    """Goes back to the test, and then does as it says."""
    return greenlet.getcurrent().parent.switch()()


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 0, 1)])
def test_greenlets_get_their_own_results(gc_mode, order):
    m = schemeopt.compile(SOURCE)
    tasks = [greenlet.greenlet(m.request) for _ in range(3)]
    tasks[0].switch(0, pause)
    tasks[1].switch(1, lambda: m.with_setting("inner", pause))
    tasks[2].switch(2, pause)
    assert m.setting() == NONE
    answers = [m.setting, m.setting, lambda: 1 / 0]
    results = {index: tasks[index].switch(answers[index]) for index in order}
    assert results == {0: [0, 0, 0], 1: [1, "inner", 1], 2: [2, schemeopt.Symbol("failed"), 2]}
    assert m.setting() == NONE


def test_a_greenlet_unwinds_only_when_it_ends(m):
    log = []
    tasks = [greenlet.greenlet(m.protect) for _ in range(2)]
    for index, task in enumerate(tasks):
        task.switch(pause, lambda index=index: log.append(index))
    assert log == []
    tasks[0].throw()
    assert (log, tasks[1].switch(lambda: "result"), log) == ([0, 1], "result", [0, 1])


def test_a_greenlet_that_yields_in_the_middle_of_scheme(m, monkeypatch):
    class Yielding:
        write = staticmethod(lambda text: text and pause())
        flush = staticmethod(lambda: None)

    waiting, writing = greenlet.greenlet(m.request), greenlet.greenlet(m.say)
    waiting.switch(1, pause)
    monkeypatch.setattr(sys, "stdout", Yielding)
    writing.switch("text")
    with pytest.raises(RuntimeError, match="another greenlet"):
        m.same(1)
    with pytest.raises(RuntimeError, match="another greenlet"):
        waiting.switch(int)
    writing.switch(int)
    assert (writing.dead, m.request(2, int), m.setting()) == (True, [2, 0, 2], NONE)


ALARM = """
def spin_until_alarm():
    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try:
        m.spin()
    except SystemExit:
        return "stopped"
"""


def test_gevent(m, tmp_path):
    script = f"""from gevent import monkey; monkey.patch_all()
import gevent
# then
{ALARM}
jobs = [gevent.spawn(m.request, n, lambda n=n: gevent.sleep(n / 100) or -n) for n in (1, 3, 2)]
print([job.get() for job in jobs], spin_until_alarm())
"""
    assert python(script, tmp_path) == ["[[1, -1, 1], [3, -3, 3], [2, -2, 2]] stopped"]


# Forks

FORK = """
def in_child(work):
    if os.fork() == 0:
        try:
            print(work(), flush=True)
        except RuntimeError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
def occupy(m, work):
    entered = threading.Event()
    arguments = 1, m.protect, entered.set, work
    threading.Thread(target=m.with_setting, args=arguments, daemon=True).start()
    entered.wait()
    time.sleep(0.05)
def use():
    return m.setting(), m.request(2, lambda: len(m.same(list(range(10**5)))))
"""


@pytest.mark.parametrize(
    "work",
    [
        "threading.Event().wait",
        "m.spin",
        "lambda: m.forever(lambda: m.same([{'a': schemeopt.Symbol('b')}] * 50))",
    ],
)
def test_a_fork_while_another_thread_is_in_the_module(m, tmp_path, work):
    script = f"{FORK}occupy(m, {work})\nfor _ in range(3): in_child(use)\nos._exit(0)"
    assert python(script, tmp_path) == ["(Symbol('none'), [2, 100000, 2])"] * 3


def test_a_fork_while_another_thread_is_blocked_in_scheme(m, tmp_path):
    script = f"{FORK}os.dup2(os.pipe()[0], 0)\noccupy(m, m.wait_for_input)\nin_child(use)"
    [message] = python(script, tmp_path)
    assert "forked while another thread was blocked in it" in message


def test_a_fork_in_a_callback(m, tmp_path):
    script = f"{FORK}m.with_setting(1, in_child, use)"
    assert python(script, tmp_path) == ["(1, [2, 100000, 2])"]


def test_signals_in_the_child_of_a_worker_thread(m, tmp_path):
    script = f"""{FORK}{ALARM}
threading.Thread(target=lambda: (m.same(1), in_child(spin_until_alarm))).start()
"""
    assert python(script, tmp_path) == ["stopped"]


# Pickling


def test_an_export_is_pickled_by_reference(m):
    assert pickle.loads(pickle.dumps(m.same)) is m.same
    assert pickle.loads(pickle.dumps(schemeopt.compile(SOURCE).same))(1) == 1
    with pytest.raises(TypeError, match="does not export"):
        pickle.dumps(m.adder(1))


def test_an_error_is_pickled_with_what_can_be(m):
    with pytest.raises(SchemeError) as caught:
        m.fail(1)
    caught.value.add_note("a note")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.message, error.irritants) == ("bad point", [1, repr(m.make_point(1))])
    assert (str(error), error.backtrace) == (str(caught.value), caught.value.backtrace)
    assert error.__notes__ == ["a note"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool(m, tmp_path, method):
    script = f"""
def prepare():
    m["count!"](0)
if __name__ == "__main__":
    other = schemeopt.compile({SOURCE!r}, heap_limit="4M")
    with multiprocessing.get_context({method!r}).Pool(1, prepare) as pool:
        print(pool.map(m["count!"], range(3), 1), pool.map(other["count!"], range(3), 1))
        for job in pool.apply_async(m.fail, [1]), pool.apply_async(other.huge):
            try:
                job.get()
            except (schemeopt.SchemeError, MemoryError) as error:
                print(type(error).__name__)
"""
    assert python(script, tmp_path) == ["[2, 3, 4] [1, 2, 3]", "SchemeError", "MemoryError"]
