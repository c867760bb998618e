"""Quasiquotation. A part with nothing to evaluate stays one constant."""

from __future__ import annotations

from schemeopt.base.datum import NULL, make_list
from schemeopt.core.forms import called_primitive
from schemeopt.core.ir import Call, Const, Expr
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import Malformed, fault
from schemeopt.front.expander.forms.table import expression_form
from schemeopt.front.reader.syntax import Form, Syntax, VectorForm, to_datum

_LEVEL_CHANGES = {"quasiquote": 1, "unquote": -1, "unquote-splicing": -1}


@expression_form("(quasiquote template)")
def _quasiquote(expander: Expander, form: Form) -> Expr:
    if len(form.items) != 2:
        raise Malformed(form)
    return _Template(expander).expression(form.items[1], 1)


class _Template:
    def __init__(self, expander: Expander) -> None:
        self.expander = expander

    def expression(self, syntax: Syntax, level: int) -> Expr:
        return self.build(syntax, level) or Const(to_datum(syntax))

    def operator(self, syntax: Syntax) -> str | None:
        """For (quasiquote x), (unquote x) or (unquote-splicing x), which of them it is."""
        if type(syntax) is Form and len(syntax.items) == 2 and syntax.tail is None:
            for name in _LEVEL_CHANGES:
                if self.expander.environment.is_keyword(syntax.items[0], name):
                    return name
        return None

    def build(self, syntax: Syntax, level: int) -> Expr | None:
        """None if `syntax` is constant."""
        if type(syntax) is VectorForm:
            items = self.build_list(syntax.items, None, level, syntax)
            if type(items) is Call and called_primitive(items) == "list":
                return self.expander.primitive_call("vector", items.operands, syntax)
            return items and self.expander.primitive_call("list->vector", [items], syntax)
        if type(syntax) is not Form:
            return None
        if operator := self.operator(syntax):
            level += _LEVEL_CHANGES[operator]
            if level > 0:
                return self.build_list(syntax.items, None, level, syntax)
            if operator == "unquote-splicing":
                raise fault(syntax, "`,@` must be an item of a list or vector")
            return self.expander.expression(syntax.items[1])
        # (a . ,b) reads as (a unquote b).
        if len(syntax.items) > 2:
            ending = Form(syntax.items[-2:], syntax.tail, syntax.items[-2].position)
            if self.operator(ending):
                return self.build_list(syntax.items[:-2], ending, level, syntax)
        return self.build_list(syntax.items, syntax.tail, level, syntax)

    def build_list(
        self, items: list[Syntax], tail: Syntax | None, level: int, origin: Syntax
    ) -> Expr | None:
        parts = [self.build_item(item, level) for item in items]
        result = tail and self.build(tail, level)
        if result is None:
            while parts and parts[-1][1] is None:
                parts.pop()
            if not parts:
                return None
            constant = [to_datum(item) for item in items[len(parts) :]]
            if constant or tail:
                result = Const(make_list(constant, to_datum(tail) if tail else NULL))

        call = self.expander.primitive_call
        pending = [
            (spliced, part or Const(to_datum(item)), item)
            for (spliced, part), item in zip(parts, items, strict=False)
        ]
        if result is None:
            last: list[Expr] = []
            while pending and not pending[-1][0]:
                last.append(pending.pop()[1])
            result = call("list", last[::-1], origin) if last else pending.pop()[1]
        for spliced, part, item in reversed(pending):
            result = call("append" if spliced else "cons", [part, result], item)
        return result

    def build_item(self, item: Syntax, level: int) -> tuple[bool, Expr | None]:
        """Whether it is spliced in, and its expression unless it is constant."""
        if level == 1 and type(item) is Form and self.operator(item) == "unquote-splicing":
            return True, self.expander.expression(item.items[1])
        return False, self.build(item, level)
