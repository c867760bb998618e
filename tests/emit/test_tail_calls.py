"""No Scheme tail call may become a C call: read the object code."""

import itertools
import platform
import re
from pathlib import Path

import pytest
from fuzz.generate import generate
from fuzz.running import source_of
from test_cases import PROGRAMS, build, name_of

from schemeopt.base.files import RUNTIME
from schemeopt.base.options import Build, Effort
from schemeopt.base.source import Source
from schemeopt.toolchain.flags import EXECUTABLE_UNIT, GCC_FOR_EFFORT, GCC_UNIT, TUNING
from schemeopt.toolchain.products import build_product

from support import build_scheme, run, schemeopt

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86-64 code")

# Every call in a procedure named tail-... is a tail call. Each shape is one that could cost the
# C compiler its sibling call: many arguments, doubles, a rest list, a helper with a buffer.
PROGRAM = """
(define table (make-vector 1 #f))
(define (tail-known n a) (if (= n 0) a (tail-wide (- n 1) a 2 3 4 5 6 7 8 9 10 11)))
(define (tail-wide n a b c d e f g h i j k)
  (if (pair? a) (tail-known n (list b c d e f g h i j k)) (tail-unknown n (+ a k) f)))
(define (tail-unknown n a f) (if (odd? n) (f n a) (f n a 1 2 3 4 5 6 7 8)))
(define (tail-rest n . more) (if (null? more) (tail-rest n n n) (apply tail-known n more)))
(define (tail-doubles n x y) (if (> x y) (tail-halves (- n 1) (* x 0.5) y) (tail-known n x)))
(define (tail-halves n x y) (if (= n 0) (tail-rest x) (tail-doubles n (sqrt (abs x)) (+ y 1.5))))
(define (tail-helper f s) (f (string-append s s s) (vector s s) (* 3 (string-length s))))
(define (tail-capture f) (call/cc f))
(define (tail-values f g) (apply f (list g)))
(define (tail-closure a) (define (tail-inner f) (f a tail-inner)) tail-inner)
(define tail-cases (case-lambda ((f) (f)) ((f a) (f a)) ((f . more) (apply f more))))
(define (returning f) (cons (f) (returning f)))
(raise (list tail-known tail-wide tail-unknown tail-rest tail-doubles tail-halves tail-helper
             tail-capture tail-values tail-closure tail-cases returning))
"""
SCHEME_CALL = re.compile(r"callq?\s+(\*|\S+ <(proc_[\w.]+|scm_apply|scm_call_cc\w*)>)")
# A call just after this cannot deepen the C stack.
EMPTIES_C_STACK = re.compile(r"mov +%\w+,%rsp")
# The Scheme stack's pointer is in rbx. These move it, store into a frame, or may read either.
USES_FRAME = re.compile(r"%rbx|^call")
JUMP = re.compile(r"(j\w+)\s+([0-9a-f]+) <")
LEAVES = re.compile(r"(repz )?ret|jmp")


def disassemble(binary):
    """Each function's instructions, by address."""
    listing = run(["objdump", "-d", "--no-show-raw-insn", binary]).stdout
    return {
        name: {int(at, 16): text for at, text in re.findall(r"^ *(\w+):\t(.*)", body, re.M)}
        for name, body in re.findall(r"^\S+ <([\w.]+)>:\n(.*?)(?:\n\n|\Z)", listing, re.M | re.S)
    }


def scheme_calls(code):
    """Yields the function of each C call of Scheme code, and whether it stands for a tail call.

    Any other call has a frame on the Scheme stack. So it is a tail call if the function can then
    end, as the code for `return f(x)` does, without having touched that stack.
    """
    texts = {at: text for body in code.values() for at, text in body.items()}
    following = {at: after for body in code.values() for at, after in itertools.pairwise(body)}

    def ends_without_frame(call):
        reached = [following.get(call)]
        for at in reached:
            if at is None:
                return True
            if USES_FRAME.search(texts[at]):
                continue
            jump = JUMP.match(texts[at])
            if not jump and LEAVES.match(texts[at]):
                return True
            successors = [int(jump[2], 16)] if jump else []
            if not jump or jump[1] != "jmp":
                successors.append(following.get(at))
            reached += [each for each in successors if each not in reached]
        return False

    for name, body in code.items():
        if name.startswith(("proc_", "scm_apply")):
            for before, (at, text) in zip(["", *body.values()], body.items(), strict=False):
                if SCHEME_CALL.match(text) and not EMPTIES_C_STACK.match(before):
                    yield name, ends_without_frame(at)


def missed_sibling_calls(code):
    assert any(name.startswith("proc_") for name in code)
    return [name for name, is_tail in scheme_calls(code) if is_tail]


@pytest.mark.parametrize("flags", [(), ("-O0",), ("--callee-saves", "0"), ("-g",)], ids=str)
def test_no_tail_call_is_a_c_call(tmp_path, flags):
    code = disassemble(build_scheme(PROGRAM, tmp_path, *flags))
    assert len([name for name in code if name.startswith("proc_tail_")]) >= 12
    callers = {name for name, _ in scheme_calls(code)}
    assert [name for name in callers if name.startswith(("proc_tail_", "scm_apply"))] == []
    assert "proc_returning_1" in callers
    assert missed_sibling_calls(code) == []


@pytest.mark.parametrize("effort", [Effort.PLAIN, Effort.LEAST], ids=lambda effort: effort.name)
def test_less_effort_keeps_the_tail_calls(effort, tmp_path, monkeypatch):
    monkeypatch.setitem(GCC_FOR_EFFORT, Effort.FULL, GCC_FOR_EFFORT[effort])
    for text in PROGRAM, source_of([generate(seed) for seed in range(6)]):
        product = build_product(Source(Path(effort.name), text), Build(), reuse=False)
        (tmp_path / "program").write_bytes(product.content)
        assert missed_sibling_calls(disassemble(tmp_path / "program")) == []


def test_a_missed_sibling_call_is_found(tmp_path):
    (tmp_path / "program.scm").write_text(PROGRAM)
    units = schemeopt("show", "c", "program.scm", cwd=tmp_path).stdout
    text = re.split(r"/\* ---- .* ---- \*/", units)[1]
    command = ["gcc", *TUNING, *EXECUTABLE_UNIT, *GCC_UNIT, "-fno-optimize-sibling-calls"]
    command += ["-iquote", RUNTIME, "-iquote", RUNTIME / "include", "-x", "c", "-c", "-"]
    compiled = run([*command, "-o", "unit.o"], stdin=text, cwd=tmp_path)
    assert compiled.returncode == 0, compiled.stderr
    # The code is only read, so the runtime's names may stand for any address.
    missing = run(["nm", "--undefined-only", "--just-symbols", "unit.o"], cwd=tmp_path).stdout
    places = [f"--defsym={name}={16 * index}" for index, name in enumerate(missing.split())]
    run(["ld", "unit.o", *places], cwd=tmp_path)
    code = disassemble(tmp_path / "a.out")
    tails = [call for call in scheme_calls(code) if call[0].startswith("proc_tail_")]
    assert len(tails) >= 6 and all(is_tail for _, is_tail in tails)


@pytest.mark.parametrize("program", PROGRAMS, ids=name_of)
def test_in_benchmark_programs(program, tmp_path):
    # The same build as in test_cases.py, so that the cache serves whichever test comes second.
    built = build(program, tmp_path)
    assert built.returncode == 0, built.stderr
    assert missed_sibling_calls(disassemble(tmp_path / "program")) == []


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_in_a_fuzzed_batch(level, tmp_path):
    batch = source_of([generate(seed) for seed in range(15)])
    assert missed_sibling_calls(disassemble(build_scheme(batch, tmp_path, level))) == []
