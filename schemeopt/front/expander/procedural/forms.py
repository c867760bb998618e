"""`syntax-case`, `syntax` and `quasisyntax`, after Dybvig, Hieb and Bruggeman.

Patterns and templates are compiled as those of `syntax-rules` are, and then written as the data
that (schemeopt internal syntax-objects) interprets:

    (syntax-case x () ((_ a) #'(f a)))
    =>  (let ((slots (%match-syntax x '(0 1) 2 (vector))))
          (if slots
              (let ((a (vector-ref slots 1)))
                (%fill-template '(1 0) (vector a (%introduce 'f token))))
              (%syntax-violation ...)))
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import final

from schemeopt.base.datum import NULL, Datum, Pair, String, Symbol, Vector, make_list
from schemeopt.core.ir import Clause, Const, Expr, If, Ref, Variable
from schemeopt.front.expander.environment import Keyword, Scope
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import (
    Malformed,
    expect_identifier,
    expect_list,
    expect_pairs,
    fault,
)
from schemeopt.front.expander.patterns import (
    Capture,
    Pattern,
    PatternCompiler,
    PatternVariable,
    SameBinding,
    SameValue,
)
from schemeopt.front.expander.templates import (
    Construct,
    Repeat,
    Substitute,
    Template,
    compile_template,
)
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Key,
    Syntax,
    UniqueKey,
    VectorForm,
    make_form,
    to_datum,
)


@final
class Matched(Keyword):
    """The meaning of a pattern variable, which only a template may use."""

    description = "a pattern variable, which only a template such as #'x can use"

    def __init__(self, variable: Variable, repeated_in: tuple[Syntax, ...]) -> None:
        super().__init__(variable.name)
        self.variable = variable
        self.repeated_in = repeated_in


def _tagged(tag: str, *parts: Datum) -> Vector:
    return Vector([Symbol(tag), *parts])


def _introduce(expander: Expander, name: Identifier) -> Expr:
    scope = expander.transformer_scope or Scope(expander.environment, 0)
    token = expander.loader.stage.token(name, scope)
    return expander.primitive_call("%introduce", [Const(Symbol(name.name)), Const(token)], name)


def _compiler(expander: Expander, literals: set[Key]) -> PatternCompiler:
    def is_ellipsis(syntax: Syntax) -> bool:
        if type(syntax) is not Identifier or syntax.key in literals:
            return False
        return type(syntax.key) is _Ellipsis or expander.environment.is_keyword(syntax, "...")

    return PatternCompiler(literals, is_ellipsis, expander.environment.here())


# Patterns


def syntax_case(expander: Expander, form: Form) -> Expr:
    _, subject, literals, *clauses = expect_list(form, 3)
    given, value = Variable("form"), expander.expression(subject)
    chosen = _choice(expander, given, literals, clauses, expander.expression, form)
    return expander.let([given], [value], chosen, form)


def rules_as_procedure(expander: Expander, form: Form) -> Expr:
    """Inside a transformer's code, `syntax-rules` is an expression, as in R6RS."""
    keyword, literals, *rules = expect_list(form, 2)
    clauses: list[Syntax] = []
    for pattern, template in expect_pairs(Form(rules, None, form.position)):
        if type(pattern) is not Form:
            raise Malformed(pattern)
        items = [Identifier("_", "_", pattern.position), *pattern.items[1:]]
        parts = Form(items, pattern.tail, pattern.position), template
        clauses.append(Form([*parts], None, pattern.position))

    def fill(template: Syntax) -> Expr:
        return syntax(expander, Form([keyword, template], None, template.position))

    given = Variable("form")
    body = _choice(expander, given, literals, clauses, fill, form)
    return expander.inner_lambda(Clause((given,), None, body), form)


def _choice(
    expander: Expander,
    given: Variable,
    literals: Syntax,
    clauses: Sequence[Syntax],
    expand: Callable[[Syntax], Expr],
    form: Form,
) -> Expr:
    """The result of the first clause that matches `given`. `expand` takes a fender or a result."""
    keys = {expect_identifier(literal).key for literal in expect_list(literals)}
    attempts = [_clause(expander, Ref(given), keys, clause, expand) for clause in clauses]
    complaint: list[Expr] = [Const(False), Const(String("no clause matches")), Ref(given)]
    result: Expr = expander.primitive_call("%syntax-violation", complaint, form)
    for found, attempt, chosen in reversed(attempts):
        result = expander.let([found], [attempt], If(Ref(found), chosen, result), form)
    return result


def _clause(
    expander: Expander,
    given: Ref,
    literals: set[Key],
    clause: Syntax,
    expand: Callable[[Syntax], Expr],
) -> tuple[Variable, Expr, Expr]:
    """A variable, its value, which is #f unless the clause applies, and the clause's result."""
    if not 2 <= len(parts := expect_list(clause)) <= 3:
        raise Malformed(clause)
    written, *fender, output = parts
    compiler = _compiler(expander, literals)
    identifiers: list[Identifier] = []
    pattern = _pattern_data(compiler.compile(written), identifiers)
    introduced = [_introduce(expander, name) for name in identifiers]
    operands: list[Expr] = [given, Const(pattern), Const(compiler.slot_count)]
    operands.append(expander.primitive_call("vector", introduced, clause))
    attempt: Expr = expander.primitive_call("%match-syntax", operands, clause)

    def with_matches(slots: Variable, code: Syntax) -> Expr:
        variables, values = [], []
        with expander.environment.scope():
            for key, (slot, repeated_in) in compiler.variables.items():
                variables.append(Variable(expander.environment.origin(key)[1]))
                values.append(
                    expander.primitive_call("vector-ref", [Ref(slots), Const(slot)], code)
                )
                expander.environment.bind(key, Matched(variables[-1], repeated_in))
            return expander.let(variables, values, expand(code), code)

    for test in fender:
        slots, refused = Variable("slots"), Const(False)
        tested = If(Ref(slots), If(with_matches(slots, test), Ref(slots), refused), refused)
        attempt = expander.let([slots], [attempt], tested, clause)
    found = Variable("slots")
    return found, attempt, with_matches(found, output)


def _pattern_data(pattern: Pattern, literals: list[Identifier]) -> Datum:
    """The pattern as data. Its literals are added to `literals`."""
    if isinstance(pattern, Capture):
        return pattern.slot
    if isinstance(pattern, SameValue):
        return _tagged("constant", pattern.value)
    if isinstance(pattern, SameBinding):
        literals.append(pattern.literal)
        return _tagged("literal", len(literals) - 1)

    def joined(parts: Sequence[Pattern], tail: Datum) -> Datum:
        return make_list([_pattern_data(part, literals) for part in parts], tail)

    rest = joined(pattern.after, _pattern_data(pattern.tail, literals) if pattern.tail else NULL)
    if repetition := pattern.repetition:
        element, slots = _pattern_data(repetition.element, literals), repetition.captured
        rest = _tagged("repeat", element, slots.start, slots.stop, len(pattern.after), rest)
    whole = joined(pattern.before, rest)
    return _tagged("vector", whole) if pattern.kind is VectorForm else whole


# Templates


class _Ellipsis(UniqueKey):
    """The key of the ellipsis that follows an `unsyntax-splicing`, whatever `...` is bound to."""


def syntax(expander: Expander, form: Form, quasi: bool = False) -> Expr:
    if len(form.items) != 2:
        raise Malformed(form)
    builder = _TemplateBuilder(expander)
    template = builder.unquote(form.items[1], 0) if quasi else form.items[1]
    builder.find_variables(template)
    data = builder.data(compile_template(template, builder.compiler))
    slots = [builder.values.get(slot, Const(False)) for slot in range(builder.compiler.slot_count)]
    operands: list[Expr] = [Const(data), expander.primitive_call("vector", slots, form)]
    return expander.primitive_call("%fill-template", operands, form)


class _TemplateBuilder:
    """Gives a slot to each part of one template that is known only when the transformer runs."""

    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self.compiler = _compiler(expander, set())
        self.values: dict[int, Expr] = {}

    def _slot_for(self, value: Expr) -> int:
        slot = self.compiler.new_slot()
        self.values[slot] = value
        return slot

    def _add_variable(self, key: Key, value: Expr, repeated_in: tuple[Syntax, ...]) -> None:
        self.compiler.variables[key] = PatternVariable(self._slot_for(value), repeated_in)

    def find_variables(self, template: Syntax) -> None:
        if type(template) is Identifier and template.key not in self.compiler.variables:
            binding = self.expander.environment.lookup(template.key)
            if type(binding) is Matched:
                self._add_variable(template.key, Ref(binding.variable), binding.repeated_in)
        elif isinstance(template, Form | VectorForm):
            for item in template.items:
                self.find_variables(item)
            if type(template) is Form and template.tail:
                self.find_variables(template.tail)

    def unquote(self, template: Syntax, level: int) -> Syntax:
        """Turn each #,x into a new pattern variable, and each #,@x into one with an ellipsis.

        `level` counts the inner `quasisyntax` forms around `template`.
        """
        if not isinstance(template, Form | VectorForm):
            return template
        items, tail = template.items, template.tail if type(template) is Form else None
        if type(template) is Form:
            if len(items) > 2 and not tail and self._is_escape(items[-2]):
                # The reader has joined (a . #,b) into one list.
                items, tail = items[:-2], Form(items[-2:], None, items[-2].position)
            elif items and self._is(items[0], "quasisyntax"):
                level += 1
            elif items and self._is_escape(items[0]):
                if level == 0:
                    return self._unquote_one(template)
                level -= 1
        parts = [part for item in items for part in self._unquote_item(item, level)]
        if type(template) is VectorForm:
            return VectorForm(parts, template.position)
        return make_form(parts, tail and self.unquote(tail, level), template.position)

    def _unquote_item(self, item: Syntax, level: int) -> list[Syntax]:
        if level or type(item) is not Form or not item.items or not self._is_escape(item.items[0]):
            return [self.unquote(item, level)]
        keyword, *codes = expect_list(item)
        if self._is(keyword, "unsyntax"):
            return [self._stand_in(code, ()) for code in codes]
        ellipsis = Identifier("...", _Ellipsis(), item.position)
        return [part for code in codes for part in (self._stand_in(code, (code,)), ellipsis)]

    def _unquote_one(self, escape: Form) -> Syntax:
        if len(escape.items) != 2 or not self._is(escape.items[0], "unsyntax"):
            raise fault(escape, "only a list or a vector can have several items spliced into it")
        return self._stand_in(escape.items[1], ())

    def _stand_in(self, code: Syntax, repeated_in: tuple[Syntax, ...]) -> Identifier:
        name = Identifier("unsyntax", UniqueKey(), code.position)
        self._add_variable(name.key, self.expander.expression(code), repeated_in)
        return name

    def _is(self, item: Syntax, keyword: str) -> bool:
        return self.expander.environment.is_keyword(item, keyword)

    def _is_escape(self, item: Syntax) -> bool:
        return self._is(item, "unsyntax") or self._is(item, "unsyntax-splicing")

    def data(self, template: Template) -> Datum:
        if isinstance(template, Substitute):
            return template.slot
        if isinstance(template, Construct):
            whole = self._joined(
                template.parts, self.data(template.tail) if template.tail else NULL
            )
            return _tagged("vector", whole) if template.vector else whole
        if isinstance(template.syntax, Identifier):
            return self._slot_for(_introduce(self.expander, template.syntax))
        return _tagged("constant", to_datum(template.syntax))

    def _joined(self, parts: Sequence[Template | Repeat], rest: Datum) -> Datum:
        for part in reversed(parts):
            if isinstance(part, Repeat):
                drivers = make_list([Pair(source, target) for source, target, _ in part.drivers])
                rest = _tagged("repeat", self._joined([part.element], NULL), drivers, rest)
            else:
                rest = Pair(self.data(part), rest)
        return rest
