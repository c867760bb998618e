"""Macros: compiling a `syntax-rules` form, and applying the result."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, final

from schemeopt.base.source import CompileError
from schemeopt.front.expander.budget import Budget
from schemeopt.front.expander.environment import Environment, Scope
from schemeopt.front.expander.faults import (
    Malformed,
    expect_identifier,
    expect_list,
    expect_pairs,
    fault,
)
from schemeopt.front.expander.macros import MacroUse
from schemeopt.front.expander.patterns import Pattern, PatternCompiler
from schemeopt.front.expander.templates import Template, compile_template
from schemeopt.front.reader.syntax import Alias, Form, Identifier, Syntax, make_form, show

_SHOWN_RULES = 6


class Rule(NamedTuple):
    # It matches the operands: the keyword's own place takes no part.
    pattern: Pattern
    template: Template
    slot_count: int
    written: Syntax


@final
@dataclass(slots=True, eq=False)
class Macro:
    name: str
    scope: Scope
    rules: list[Rule]

    def expand(self, form: Form, environment: Environment, budget: Budget) -> Syntax:
        """Rewrite `form` once."""
        use = MacroUse(self.name, self.scope, form.position, environment, budget)
        operands = make_form(form.items[1:], form.tail, form.position)
        for rule in self.rules:
            use.slots = [None] * rule.slot_count
            if rule.pattern.match(operands, use):
                return rule.template.build(use)
        raise self._mismatch(form)

    def _mismatch(self, form: Form) -> CompileError:
        keyword = form.items[0]
        introduced = type(keyword) is Identifier and type(keyword.key) is Alias
        notes = [f"the use is {show(form)}"] if introduced else []
        notes += [f"it accepts {show(rule.written)}" for rule in self.rules[:_SHOWN_RULES]]
        if len(self.rules) > _SHOWN_RULES:
            notes.append(f"and {len(self.rules) - _SHOWN_RULES} more")
        return fault(form, f"no rule of the macro `{self.name}` matches this use", *notes)


def compile_macro(name: str, form: Form, scope: Scope) -> Macro:
    """(syntax-rules [ellipsis] (literal ...) (pattern template) ...)"""
    items = expect_list(form, 2)[1:]
    ellipsis = expect_identifier(items.pop(0)) if type(items[0]) is Identifier else None
    if not items:
        raise Malformed(form)
    literals = {expect_identifier(literal).key for literal in expect_list(items[0])}

    def is_ellipsis(syntax: Syntax) -> bool:
        if type(syntax) is not Identifier or syntax.key in literals:
            return False
        if ellipsis is None:
            return scope.environment.is_keyword(syntax, "...")
        return syntax.key == ellipsis.key

    rules = []
    for written, template in expect_pairs(Form(items[1:], None, form.position)):
        if type(written) is not Form or not written.items:
            raise Malformed(written)
        compiler = PatternCompiler(literals, is_ellipsis, scope)
        pattern = compiler.compile(make_form(written.items[1:], written.tail, written.position))
        compiled = compile_template(template, compiler)
        rules.append(Rule(pattern, compiled, compiler.slot_count, written))
    return Macro(name, scope, rules)
