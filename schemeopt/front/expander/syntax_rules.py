"""The `syntax-rules` transformer: a list of rules, each compiled once, and tried in order."""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.source import CompileError
from schemeopt.front.expander.environment import Alias, Scope
from schemeopt.front.expander.faults import (
    Malformed,
    expect_identifier,
    expect_list,
    expect_pairs,
    fault,
)
from schemeopt.front.expander.macros import MacroUse
from schemeopt.front.expander.patterns import Pattern, PatternCompiler, Slots
from schemeopt.front.expander.templates import Template, compile_template
from schemeopt.front.reader.syntax import Form, Identifier, Syntax, make_form, show

_SHOWN_RULES = 6


class Rule(NamedTuple):
    # It matches the operands alone: R7RS ignores the keyword at the start of a pattern.
    pattern: Pattern
    template: Template
    slot_count: int
    # The pattern as it was written, for messages.
    written: Syntax


class SyntaxRules:
    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules

    def transform(self, form: Form, use: MacroUse) -> Syntax:
        operands = make_form(form.items[1:], form.tail, form.position)
        for rule in self.rules:
            slots: Slots = [None] * rule.slot_count
            if rule.pattern.match(operands, slots, use):
                return rule.template.build(slots, use)
        raise self._mismatch(form, use.macro.name)

    def _mismatch(self, form: Form, macro: str) -> CompileError:
        keyword = form.items[0]
        introduced = type(keyword) is Identifier and type(keyword.key) is Alias
        notes = [f"the use is {show(form)}"] if introduced else []
        notes += [f"it accepts {show(rule.written)}" for rule in self.rules[:_SHOWN_RULES]]
        if len(self.rules) > _SHOWN_RULES:
            notes.append(f"and {len(self.rules) - _SHOWN_RULES} more")
        return fault(form, f"no rule of the macro `{macro}` matches this use", *notes)


def compile_rules(form: Form, scope: Scope) -> SyntaxRules:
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
    return SyntaxRules(rules)
