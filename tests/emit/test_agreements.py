"""A number that the compiler shares with the runtime cannot change on one side alone."""

import sys

import pytest

from support import run

CHANGES = [
    ("base.datum", "FIXNUM_MAX", 2**61 - 1, "SCM_FIXNUM_MAX"),
    ("base.datum", "MAX_RECORD_FIELDS", 1024, "scm_record_field_count"),
    ("base.options", "MAX_CALLEE_SAVES", 4, "SCM_CALLEE_SAVES"),
    ("cps.closure.polls", "RESERVE", 2049, "SCM_INLINE_RESERVE"),
    ("emit.linkage", "CLOSURE_CALL_REGISTERS", 4, "SCM_REGISTER_ARGUMENTS"),
    ("emit.linkage", "MANY_ARGUMENTS", 127, "SCM_MANY_ARGUMENTS"),
    ("emit.tables", "SMALL_FRAME_SLOTS", 5, "SCM_SMALL_FRAME_SLOTS"),
    ("emit.constants", "MOST_RECORD_TYPES", 1 << 15, "scm_record_type_index"),
]


@pytest.mark.parametrize(("module", "name", "value", "c_name"), CHANGES)
def test_a_changed_number_stops_the_build(module, name, value, c_name, tmp_path):
    (tmp_path / "empty.scm").write_text("")
    script = f"""import schemeopt.{module} as module, schemeopt.cli
assert module.{name} != {value}
module.{name} = {value}
schemeopt.cli.main()"""
    result = run([sys.executable, "-c", script, "build", "empty.scm"], cwd=tmp_path)
    assert result.returncode == 1
    assert "compiler and runtime disagree" in result.stderr
    assert c_name in result.stderr
