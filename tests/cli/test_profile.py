"""`profile`. Samples fall at random, so the tests ask only for what must hold by a wide margin."""

import re
import signal
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from schemeopt.base.source import Position, Site
from schemeopt.cli.reports.attribution import Line, Profile, attribute
from schemeopt.cli.reports.extents import Extent
from schemeopt.cli.reports.flame import flame_graph, folded
from schemeopt.cli.reports.samples import Recording, Sample
from schemeopt.emit.probes import _may_call_helper
from schemeopt.primitives import primitive

from support import ROOT, SCHEMEOPT, build_scheme, run, schemeopt

# The first argument chooses the work, so that one build serves all the tests.
PROGRAM = """(define (grow n)
  (let loop ((i 0) (items '()))
    (if (= i n)
        (length items)
        (loop (+ i 1) (append items (list i))))))
(define (|<b>&;fib| n)
  (if (< n 2) n (+ (|<b>&;fib| (- n 1)) (|<b>&;fib| (- n 2)))))
(define (factorial n)
  (do ((i 1 (+ i 1)) (product 1 (* product i))) ((> i n) (even? product))))
(define kept #f)
(define (allocate n)
  (do ((i 0 (+ i 1))) ((= i n) (length kept))
    (set! kept (list i i i i))
    (set-car! kept (make-bytevector 1016))
    (when (= i 0) (set-car! kept (make-bytevector (* 64 1024 1024))))))
(define (deep n k) (if (= n 0) (call/cc k) (+ 1 (deep (- n 1) k))))
(define arguments (cdr (command-line)))
(write
 (case (string->symbol (car arguments))
   ((grow) (grow 12000))
   ((fib) (|<b>&;fib| 37))
   ((factorial) (factorial 60000))
   ((allocate) (allocate 131072))
   ((deep) (deep 100000 (lambda (k) (k (grow 8000)))))
   ((echo) (write (list (read) arguments (get-environment-variable "SCHEMEOPT_PROFILE")))
           (exit 3))
   ((fail) (car (grow 8000)))
   (else (grow 8000) (display "ready\\n") (flush-output-port) (let spin () (spin)))))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    (folder / "p.scm").write_text(PROGRAM)
    return folder


def first_line(report):
    return re.search(r"\S+\.scm:\d+, \w+ \S+", report)[0]


def test_append_in_a_loop_comes_first(folder):
    result = schemeopt("profile", "p.scm", "grow", cwd=folder)
    assert (result.returncode, result.stdout) == (0, "12000")
    assert first_line(result.stderr) == "p.scm:5, in grow"
    assert re.search(r"[5-9]\d\.\d% in append|100\.0% in append", result.stderr)
    assert re.search(r"collection \d", result.stderr)
    assert re.search(r"\n +0\.0% +(\d\d|100)\.\d%  p\.scm:20, at top level", result.stderr)
    assert re.search(r"allocated  line\n +1\.1 GiB  p\.scm:5, in grow", result.stderr)


def test_time_in_gmp_goes_to_the_line_that_multiplies(folder):
    report = schemeopt("profile", "p.scm", "factorial", cwd=folder).stderr
    assert first_line(report) == "p.scm:9, in factorial"
    assert "% in *" in report


def test_allocation_is_counted_exactly(folder):
    report = schemeopt("profile", "p.scm", "allocate", cwd=folder).stderr
    sizes = re.findall(r"([\d.]+) MiB  p\.scm:(\d+)", report)
    assert sizes == [("128.0", "14"), ("64.0", "15"), ("8.0", "13")]


def test_pictures_keep_names_as_text(folder):
    schemeopt("profile", "--svg", "p.svg", "--folded", "p.txt", "p.scm", "fib", cwd=folder)
    assert re.search(r"^top level;<b>&:fib \(p\.scm:6\) \d+$", (folder / "p.txt").read_text(), re.M)
    titles = [node.text for node in ElementTree.parse(folder / "p.svg").findall(".//{*}title")]
    assert any(title.startswith("<b>&;fib (p.scm:6): ") for title in titles)


def test_frames_in_the_heap_and_beyond_the_limit(folder):
    result = schemeopt("profile", "--folded", "deep.txt", "p.scm", "deep", cwd=folder)
    assert result.stdout == "108000"
    stacks = (folder / "deep.txt").read_text()
    assert re.search(r"^\[deep recursion\];deep \(p\.scm:16\);.*grow.*;append \d+$", stacks, re.M)


def test_input_arguments_and_status_are_the_programs(folder):
    result = schemeopt("profile", "p.scm", "echo", "--svg", cwd=folder, stdin="(a b)")
    assert (result.returncode, result.stdout) == (3, '((a b) ("echo" "--svg") #f)')
    assert "--svg went to the program" in result.stderr


def test_an_error_is_reported_and_then_the_profile(folder):
    result = schemeopt("profile", "p.scm", "fail", cwd=folder)
    assert result.returncode == 70
    assert result.stderr.startswith("p.scm:27:12: car: not a pair: 8000\n")
    assert first_line(result.stderr) == "p.scm:5, in grow"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_report_comes_after_a_signal(folder, number):
    with subprocess.Popen(
        [*SCHEMEOPT, "profile", "p.scm", "spin"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(number)
        assert "p.scm:5, in grow" in process.communicate(timeout=120)[1]
    assert process.returncode == -number


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--svg", "p.scm", "p.scm"], "would overwrite the source"),
        (["--folded", "no/x", "p.scm"], "there is no folder"),
        (["--svg", "x", "--folded", "./x", "p.scm"], "both name"),
        (["absent.scm"], "does not exist"),
    ],
)
def test_misuse(folder, words, complaint):
    result = schemeopt("profile", *words, cwd=folder)
    assert (result.returncode, complaint in result.stderr) == (2, True)


def test_a_hot_line_shows_what_the_optimizer_missed(tmp_path):
    (tmp_path / "q.scm").write_text(
        "(define step (lambda (n) (- n 1)))\n"
        "(if (read) (set! step (lambda all 0)))\n"
        "(do ((n 60000000 (step n))) ((< n 1)))\n"
    )
    report = schemeopt("profile", "q.scm", cwd=tmp_path, stdin="#f").stderr
    assert "- did not inline step: the variable is assigned\n" in report
    assert "- this call may reach 2 procedures\n" in report


def test_the_manuals_example():
    report = schemeopt("profile", "examples/wordcount.scm", "8000", cwd=ROOT).stderr
    assert re.search(r"allocated  line\n.*wordcount\.scm:11, in make-words", report)


def test_other_builds_have_no_sampler_and_name_lambdas_by_place(tmp_path):
    executable = build_scheme("(define n (read))\n(write (lambda (m) (+ n m)))", tmp_path)
    symbols = run(["nm", executable]).stdout
    assert "proc_lambda_program_line2_1\n" in symbols
    assert "scm_mark\n" not in symbols


def test_only_primitives_that_may_leave_generated_code_are_marked():
    names = ("append", "list?", "string=?", "%hash-equal", "%c-log", "car", "cons", "vector-set!")
    assert [name for name in names if not _may_call_helper(primitive(name))] == [*names[-3:]]


def test_a_library_reached_by_a_tail_call_is_charged_to_that_call():
    def place(line):
        return Position("p.scm", line, 1)

    sites = {
        1: (Site(place(9)), "ranked"),
        2: (Site(place(2), "ranked"), "list-sort"),
        3: (Site(Position("sort.sld", 5, 1, library=True), "merge"), ""),
    }
    recording = Recording(1.0, [Sample(7, site=3, calls=(1,), library_call=2)], {3: 100})
    profile = attribute(recording, sites, [Extent("ranked", place(1), place(2), False)])
    assert profile.stacks == {("top level", "ranked (p.scm:1)", "list-sort"): 7}
    assert profile.allocated == {Line("p.scm", 2): 100}


def test_boxes_stand_on_their_callers():
    stacks = Counter({("a",): 1, ("a", "b"): 2, ("a", "c\n"): 3, ("d",): 4})
    profile = Profile(1.0, ticks=10, stacks=stacks)
    assert folded(profile) == "a 1\na;b 2\na;c  3\nd 4\n"
    boxes = ElementTree.fromstring(flame_graph(profile, "\0<")).findall("{*}g/{*}rect")
    assert [[float(box.get(key)) for key in ("x", "y", "width")] for box in boxes] == [
        [10, 54, 588],
        [10, 34, 196],
        [206, 34, 294],
        [598, 54, 392],
    ]
