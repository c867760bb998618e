"""The keywords of (schemeopt c). Their code is imported on first use, since it needs cffi."""

from __future__ import annotations

from functools import partial

from schemeopt.core.ir import Expr
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.forms.table import definition_form, expression_form
from schemeopt.front.reader.syntax import Form


@definition_form(
    '(c-declare (include "header" ...) (link "library" ...) (source "file" ...) "declarations")'
)
def _c_declare(expander: Expander, body: Body, form: Form) -> None:
    from schemeopt.front.expander.foreign import declare

    declare(expander, body, form)


def _operation(name: str, expander: Expander, form: Form) -> Expr:
    from schemeopt.front.expander.foreign import operation

    return operation(name, expander, form)


for _usage in (
    *('(c-new "type" [count])', '(c-cast "type" pointer)', '(c-sizeof "type")'),
    *("(c-ref pointer key)", "(c-set! pointer key value)", "(c-errno)"),
):
    expression_form(_usage)(partial(_operation, _usage.strip("()").split()[0]))
