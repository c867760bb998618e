"""Quasiquotation. A part with nothing to evaluate stays one constant.

    `(1 ,a ,@b 3 4)  =>  (cons 1 (cons a (append b '(3 4))))

The level counts the quasiquotes around a part, less the unquotes. An unquote is evaluated only
if it brings the level to zero.
"""

from __future__ import annotations

from typing import NamedTuple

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


class _Item(NamedTuple):
    """An item of a list or vector. `computed` is None if the item is constant."""

    syntax: Syntax
    computed: Expr | None
    spliced: bool

    def expression(self) -> Expr:
        return self.computed or Const(to_datum(self.syntax))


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
        """The expression that builds `syntax`, or None if all of it is constant."""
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
        """The expression that builds (item ... . tail), or None if all of it is constant.

        It starts from the end of the list, which is the first of these that there is: a computed
        tail, a constant remainder, a call of `list` on the items after the last splice, or the
        last splice itself. The items before that are added with `cons` and `append`.
        """
        call = self.expander.primitive_call
        pending = [self.build_item(item, level) for item in items]
        result = tail and self.build(tail, level)
        if result is None:
            while pending and pending[-1].computed is None:
                pending.pop()
            if not pending:
                return None
            constant = [to_datum(item) for item in items[len(pending) :]]
            if constant or tail:
                result = Const(make_list(constant, to_datum(tail) if tail else NULL))
        if result is None:
            last: list[Expr] = []
            while pending and not pending[-1].spliced:
                last.append(pending.pop().expression())
            result = call("list", last[::-1], origin) if last else pending.pop().expression()
        for item in reversed(pending):
            result = call(
                "append" if item.spliced else "cons", [item.expression(), result], item.syntax
            )
        return result

    def build_item(self, item: Syntax, level: int) -> _Item:
        if level == 1 and type(item) is Form and self.operator(item) == "unquote-splicing":
            return _Item(item, self.expander.expression(item.items[1]), spliced=True)
        return _Item(item, self.build(item, level), spliced=False)
