"""Atoms and primitive operations as C."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.source import Site
from schemeopt.cps.closure.polls import LARGEST_INLINE_OBJECT
from schemeopt.emit.body import Body
from schemeopt.emit.constants import c_double
from schemeopt.emit.linkage import Linkage, c_type, to_word
from schemeopt.emit.text import Names
from schemeopt.kform.ir import Atom, Check, Const, Global, Label, Op, Var
from schemeopt.primitives import PRIMITIVES, lowered, raw, types
from schemeopt.primitives.machine import OPEN_CODED
from schemeopt.primitives.row import Flag, Primitive

# A message names what the user wrote: `-`, not `%negate`.
_PUBLIC_NAMES = {row.unary: row.name for row in PRIMITIVES.values() if row.unary}


class Statements:
    """Writes the operations of one C function. function.py adds the control flow around them."""

    def __init__(self, name: str, linkage: Linkage, debug: bool) -> None:
        self.name = name
        self.linkage = linkage
        self.debug = debug
        self.body = Body()
        self.names = Names()
        # The C name of each variable, given when it is first mentioned.
        self.variables: dict[Var, str] = {}
        # The function's own number for each row of the table of sites.
        self.sites: dict[int, int] = {}

    def emit(self, *statements: str) -> None:
        self.body.add(*statements)

    def locate(self, site: Site) -> None:
        if self.debug and site.position.line:
            self.body.locate(site.position)

    def number(self, row: int) -> str:
        """A C expression for the site that has this row. See pages.py."""
        return f"sites + {self.sites.setdefault(row, len(self.sites))}"

    def declarations(self, params: Sequence[Var]) -> dict[str, list[str]]:
        declared: dict[str, list[str]] = {"Value": [], "double": [], "ScmLanes": []}
        for variable, name in self.variables.items():
            if variable not in params:
                declared[c_type(variable.type)].append(name)
        return declared

    def atom(self, atom: Atom, wanted: types.Type = types.ANY) -> str:
        """A C expression for `atom`. A flonum constant is written raw if a DOUBLE is `wanted`."""
        if type(atom) is Var:
            if atom not in self.variables:
                self.variables[atom] = self.names.fresh(atom.name)
            return self.variables[atom]
        if type(atom) is Const:
            if wanted == types.DOUBLE:
                assert isinstance(atom.value, float)
                return c_double(atom.value)
            return self.linkage.constants.in_code(atom.value, self.name)
        if type(atom) is Label and wanted == types.ADDRESS:
            return f"(Value){self.linkage.entries[self.linkage.procedures[atom]]}"
        if type(atom) is Label:
            return self.linkage.static_closure(self.linkage.procedures[atom])
        assert type(atom) is Global
        return self.linkage.constants.global_name(atom)

    def application(self, row: Primitive, args: Sequence[Atom], site: Site) -> str:
        """The call of a row's C function, as an expression.

        The statements that must come first are emitted: they store variadic operands in the buffer,
        and record the site if the function can fail.
        """
        operands = [self.atom(arg, row.param_type(index)) for index, arg in enumerate(args)]
        if row.rest is not None and row.chain is None:
            for index, operand in enumerate(operands):
                self.emit(f"{self.linkage.buffer(index)} = {operand};")
            operands = [str(len(args)), "scm.arguments"]
        elif row.chain is None:
            operands += ["SCM_ABSENT"] * (len(row.params) + len(row.optional) - len(args))
        if not row.has(Flag.INFALLIBLE):
            self.emit(f"scm_at({self.number(self.site_of_use(row, site))});")
        return f"{row.c_name}({', '.join(operands)})"

    def site_of_use(self, row: Primitive, site: Site) -> int:
        name = row.name.removesuffix(raw.SUFFIX)
        return self.linkage.tables.site(site, _PUBLIC_NAMES.get(name, name))

    def check(self, check: Check) -> None:
        test = self.application(check.predicate, check.args, check.site)
        site = self.number(self.linkage.tables.site(check.site, check.operation, check.cause))
        shown = ", ".join([self.atom(arg) for arg in check.args[: check.shown]])
        fail = "scm_fail_check" if check.shown == 1 else "scm_fail_check2"
        self.emit(f"if (!{test}) {fail}({site}, {shown});")

    def op(self, op: Op) -> None:
        row = op.primitive
        if row.c_name == OPEN_CODED:
            self.open_code(op)
            return
        value = self.application(row, op.args, op.site)
        if op.target is None:
            self.emit(f"{value};" if row.result == types.UNSPECIFIED else f"(void){value};")
        else:
            value = f"scm_boolean({value})" if row.result == types.BOOLEAN else value
            self.emit(f"{self.atom(op.target)} = {value};")

    def open_code(self, op: Op) -> None:
        """An operation that has no C function: a copy, a use of a global, or a constructor."""
        row = op.primitive
        if row is lowered.SET_GLOBAL:
            self.emit(f"{self.atom(op.args[0])} = {self.atom(op.args[1])};")
            return
        assert op.target is not None, "an unused constructor is dropped"
        target = self.atom(op.target)
        if row is lowered.GLOBAL or row is lowered.COPY:
            self.emit(f"{target} = {self.atom(op.args[0], op.target.type)};")
        else:
            self.construct(target, op)

    def word(self, atom: Atom, taken_as: types.Type) -> str:
        """What a constructor stores. It takes a FLONUM or a DOUBLE only to store that raw."""
        if taken_as == types.FLONUM:
            return f"scm_flonum_bits({self.atom(atom)})"
        return to_word(self.atom(atom, taken_as), taken_as)

    def construct(self, target: str, op: Op) -> None:
        """Allocates an object and fills it. It is new, so the stores need no barrier."""
        row = op.primitive
        assert row.allocation is not None
        tag = row.allocation.tag
        if raw.makes_closure(row):
            assert type(op.args[0]) is Label
            procedure = self.linkage.procedures[op.args[0]]
            site = self.number(self.linkage.site_of(procedure))
            header = f"SCM_PROCEDURE_HEADER({len(op.args) - 1}, {site})"
            if raw_count := len([each for each in row.params if each != types.ANY]):
                header = f"SCM_WITH_RAW_FREE({header}, {raw_count})"
            words = [f"(Value){self.linkage.entries[procedure]}"]
            words += [self.word(arg, row.param_type(at)) for at, arg in enumerate(op.args) if at]
        else:
            words = [self.word(arg, row.param_type(index)) for index, arg in enumerate(op.args)]
            if row.result == types.RECORD:
                header = f"scm_record_header({words.pop(0)})"
            else:
                header = f"SCM_HEADER({row.allocation.kind}, {len(words)})"
        new = "scm_new" if len(words) < LARGEST_INLINE_OBJECT else "scm_new_large"
        self.emit(f"{target} = {new}({header}, {len(words) + 1}, {tag});")
        for index, word in enumerate(words, start=1):
            self.emit(f"scm_untag({target}, {tag})[{index}] = {word};")
