"""What users stored with a release still works, and so do the names that they wrote against.

The folder 0.1.0 holds files that commit d745a36 made. Never make them again with a later compiler:

    schemeopt build --module ledger.sld                      # on x86-64, with glibc 2.36
    schemeopt optimize report.scm > report.optimized.scm
"""

import importlib
import platform
import sys
from array import array
from fractions import Fraction
from pathlib import Path

import pytest

import schemeopt
from schemeopt import SchemeError, Symbol
from schemeopt.base.options import OPTIONAL_PASS_NAMES, PASS_NAMES

from support import check_expressions, run_scheme

RELEASE = Path(__file__).with_name("0.1.0")


@pytest.fixture(scope="module")
def ledger():
    if platform.machine() != "x86_64":
        pytest.skip("the stored module is x86-64 code")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(RELEASE)
        yield importlib.import_module("ledger")
    del sys.modules["ledger"]


def test_a_stored_module_passes_values(ledger):
    value = [1, 2**70, 2.5, Fraction(1, 3), 1 + 2j, "λ", b"\x00", Symbol("s"), (True, [])]
    assert ledger.same(value) == value
    assert ledger.account_owner(ledger.make_account("Ada")) == "Ada"
    numbers = array("d", [1.0, 2.5])
    ledger["double-all!"](numbers)
    assert numbers.tolist() == [2.0, 5.0]


def test_a_stored_module_keeps_state_and_reports_errors(ledger):
    ledger["deposit!"](5)
    with pytest.raises(SchemeError) as caught:
        ledger["deposit!"](-1)
    assert (caught.value.message, caught.value.irritants) == ("cannot deposit", [-1])
    assert caught.value.position[:2] == ("ledger.sld", 11)
    assert ledger.balance == 5


def test_a_stored_module_calls_back(ledger):
    assert ledger.total_of(abs, [-1, 2, -3]) == 6
    assert ledger.first_over(3, lambda visit: [visit(n) for n in range(10)]) == 4
    with pytest.raises(ZeroDivisionError):
        ledger.total_of(lambda n: 1 / n, [0])


def test_a_stored_module_prints(ledger, capsys):
    ledger.greet("λ")
    assert capsys.readouterr().out == "héllo, λ\n"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_stored_residual_program(level):
    result = run_scheme((RELEASE / "report.optimized.scm").read_text(), level, stdin="(3 7)")
    assert (result.stdout, result.stderr) == ((RELEASE / "report.out").read_text(), "")


def test_released_names_remain():
    optional = "cp0 inline specialize types lift contify escapes variables results lists leaves"
    required = "expand warn prune validate letrec link split kform cps environments outline closure"
    assert {*optional.split(), "numbers"} <= set(OPTIONAL_PASS_NAMES)
    assert {*required.split(), "c"} <= set(PASS_NAMES)
    for name in "CompileError", "SchemeError", "Symbol", "compile", "load":
        assert callable(getattr(schemeopt, name))


def test_released_hashes_remain():
    hashes = [
        ("12345", "474636010074893708"),
        ("1.5", "653996190457727910"),
        ("1e300", "98238348741318281"),
        ("1/2", "974442537309832103"),
        ("(expt 10 30)", "1052441831181014942"),
        ("#\\a", "469349223992781604"),
        ('"abc"', "974658457280034568"),
        ('\'(1 2.5 "x")', "460891938944458893"),
        ("(make-vector 2 1.5)", "309133262590165881"),
        ("(bytevector 1 2)", "691807709131136068"),
        ("(f64vector 1.5 2.0)", "504508431051074305"),
        ("(f32vector 1.5)", "977819498800202882"),
    ]
    imports = "(import (scheme base) (scheme write) (srfi 4) (srfi 69))"
    check_expressions([(f"(hash {key})", number) for key, number in hashes], imports)
