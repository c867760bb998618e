"""Random programs that end, and whose output does not depend on the order of evaluation.

Of a call's operands only one is not inert. Loops are counted, and whatever else could close a
cycle (a continuation, an assigned or unknown procedure) runs only while `tick!` has fuel.
"""

import itertools
import random
from dataclasses import replace

from fuzz import operations
from fuzz.forms import FORMS
from fuzz.kinds import kind_of
from fuzz.terms import (
    ANY,
    BOOL,
    CELL,
    FLOAT,
    INT,
    REAL,
    RECORD,
    STRING,
    UNIT,
    Function,
    ListOf,
    Place,
    Program,
    Term,
    Values,
    Variable,
    VectorOf,
    form,
    holes,
    simplest,
)
from fuzz.top_level import TopLevel

USUAL_SIZE = 120

_ITEMS = (INT, INT, FLOAT, REAL, ANY, ANY)
# What code may store into or call an ANY: so these are all that may become one.
_SUBTYPES = {
    REAL: (INT, FLOAT),
    ANY: (INT, FLOAT, REAL, BOOL, STRING, CELL, RECORD, VectorOf(ANY), Function((ANY,), ANY)),
}


def generate(seed, largest=USUAL_SIZE):
    """`largest` is roughly the most terms that a program has."""
    return Generator(seed).program(largest)


class Generator:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.choice = self.random.choice
        self.kind = kind_of(seed)
        self.portable = self.chance(0.55)
        # Whether an error may go uncaught, and whether a continuation may be called from afar.
        self.may_fail = self.may_throw = True
        self.risks = self.choice((0, 0, 1, 2))
        self.serials = itertools.count(1)
        # Each program leaves out some forms, so that the others meet more often.
        self.forms = [
            entry
            for entry in FORMS
            if self.chance(0.7) and (self.kind.captures or not entry.captures)
        ]

    def chance(self, probability):
        return self.random.random() < probability

    def variable(self, type_, stem="x", **properties):
        return Variable(f"{stem}{next(self.serials)}", type_, **properties)

    def takes_risk(self):
        """May the next term be one that can fail? With no handler, that would end the program."""
        if self.kind.captures:
            return True
        taken = self.may_fail and self.risks > 0 and self.chance(0.3)
        self.risks -= taken
        return taken

    def attempt(self, term, otherwise="'failed"):
        """For a term that `takes_risk` has allowed."""
        return form(f"(guard (e (#t {otherwise})) {{}})", term) if self.kind.captures else term

    def program(self, largest):
        size = largest // self.choice((6, 3, 2, 1))
        top = TopLevel(self, size // 5)
        count = self.random.randint(1, 3)
        place = Place((Variable("given", ANY), *top.scope), size // count)
        notes = [form("(note! {})", self.term(self.data_type(), place)) for _ in range(count)]
        notes += [Term(f"(note! {each.name})") for each in top.scope if each.mutable]
        body = form(holes(len(notes) + len(top.endings)), *notes, *top.endings)
        return Program(self.seed, self.kind, tuple(top.definitions), body, self.portable).pruned()

    def data_type(self):
        item = self.choice(_ITEMS)
        others = (BOOL, STRING, CELL, RECORD, ListOf(item), VectorOf(item))
        return item if self.chance(0.65) else self.choice(others)

    def type(self):
        return self.function_type() if self.chance(0.2) else self.data_type()

    def function_type(self):
        if self.chance(0.2):
            return Function((ANY,), ANY)
        count = self.choice((0, 1, 1, 1, 2, 2, 3, 7))
        params = tuple(self.type() if count < 4 else self.choice(_ITEMS) for _ in range(count))
        return Function(params, self.values_type() if self.chance(0.1) else self.type())

    def values_type(self):
        return Values(tuple(self.data_type() for _ in range(self.choice((0, 2, 2, 2, 3)))))

    def term(self, type_, place):
        return replace(self._term(type_, place), type=type_, place=place)

    def _term(self, type_, place):
        if place.size > 1:
            if self.forms and self.chance(0.65 if place.size > 4 else 0.2):
                weights = [entry.weight for entry in self.forms]
                for entry in self.random.choices(self.forms, weights, k=4):
                    allowed = entry.inert or not place.inert
                    if allowed and (made := entry.make(self, type_, place)):
                        return made
            if self.chance(0.4) and (made := self.call(type_, place)):
                return made
            if type_ in _SUBTYPES and self.chance(0.4):
                return self._term(self.choice(_SUBTYPES[type_]), place)
            if not isinstance(type_, Function | Values) and (made := self.operation(type_, place)):
                return made
        return self.leaf(type_, place)

    def visible(self, place):
        return [each for each in place.scope if not (place.inert and each.mutable)]

    def leaf(self, type_, place):
        fitting = (type_, *_SUBTYPES.get(type_, ()))
        variables = [each for each in self.visible(place) if each.type in fitting]
        if variables and self.chance(0.8):
            return Term(self.choice(variables[-5:]).name)
        match type_:
            case Function():
                return self.procedure(type_, place._replace(inert=False))
            case Values(parts):
                return form(f"(values {holes(len(parts))})", *self.operands(parts, place))
            case ListOf(item) | VectorOf(item):
                maker = "list" if isinstance(type_, ListOf) else "vector"
                items = [item] * self.random.randint(1, 4)
                return form(f"({maker} {holes(len(items))})", *self.operands(items, place))
        # Unless a value is hidden, most of a program folds away. Its type may be hidden too.
        hidden = ("{}", "{}", "{}", "(opaque {})", "(if (< first-program 0) {} {})")
        return Term(self.choice(hidden).format(self.literal(type_), self.literal(type_)))

    def literal(self, type_):
        if type_ == ANY and self.chance(0.3):
            return self.choice(operations.ATOMS)
        if type_ in (ANY, REAL):
            return self.literal(self.choice((INT, INT, FLOAT)))
        if type_ == INT:
            if self.chance(0.75):
                return str(self.random.randint(-2, 9))
            edge = self.choice(operations.EDGES) * self.choice((1, 1, -1))
            return str(edge + self.random.randint(-2, 1))
        if type_ == FLOAT:
            return self.choice(operations.RARE_FLOATS if self.chance(0.1) else operations.FLOATS)
        return self.choice(("#t", "#f")) if type_ == BOOL else simplest(type_)

    def operands(self, types, place):
        active = self.random.randrange(len(types) or 1)
        place = place.share(len(types) or 1)
        return [
            self.term(type_, place if index == active else place.quiet())
            for index, type_ in enumerate(types)
        ]

    def fill(self, template, types, place):
        while "NONZERO" in template:
            template = template.replace("NONZERO", str(int(self.literal(INT)) or 3), 1)
        template = template.replace("SMALL", str(self.random.randint(-1, 4)))
        return form(template, *self.operands(types, place))

    def operation(self, type_, place):
        choices = list(operations.INERT.get(type_, ()))
        if not self.portable:
            choices += operations.UNPORTABLE.get(type_, ())
        if not place.inert:
            choices += operations.ACTIVE.get(type_, ())
        item = getattr(type_, "item", type_ if type_ in _ITEMS else self.choice(_ITEMS))
        for result, inert, template, types in operations.on_containers(item):
            if result == type_ and (inert or not place.inert):
                choices.append((template, types))
        if type_ == UNIT and not place.inert:
            choices += [("(note! {})", (self.data_type(),))] * 4
            for variable in place.scope:
                if variable.mutable and not isinstance(variable.type, Function):
                    choices += [(f"(set! {variable.name} {{}})", (variable.type,))] * 4
        choices = [choice for choice in choices if self._allows(choice[0])]
        return self.fill(*self.choice(choices), place) if choices else None

    def _allows(self, template):
        if "(raise" in template:
            return self.kind.captures and self.may_fail
        return self.kind.captures or "(guard" not in template

    def procedure(self, type_, place, wrapper="{}"):
        """A lambda whose body is inert if `place` is."""
        params = [self.variable(each, mutable=self.chance(0.1)) for each in type_.params]
        names = [param.name for param in params]
        body = form(wrapper, self.term(type_.result, place.within(*params).share(1)))
        style = self.random.random()
        if style < 0.08 and names:
            rest = f"(let (({names[-1]} (car rest))) {{}})"
            head = f"({' '.join(names[:-1])} . rest)" if names[1:] else "rest"
            return form(f"(lambda {head} {rest})", body)
        if style < 0.16:
            extra = f"(({' '.join(names)} a b c . rest) 'unused)"
            return form(f"(case-lambda {extra} (({' '.join(names)}) {{}}))", body)
        return form(f"(lambda ({' '.join(names)}) {{}})", body)

    def call(self, type_, place):
        """A call of a variable, and then of what that returns, until the type fits."""
        fitting = (type_, *_SUBTYPES.get(type_, ()))
        chains = []
        for variable in self.visible(place):
            chain, result = [], variable.type
            while isinstance(result, Function) and (variable.pure or not place.inert):
                chain.append(result.params)
                result = result.result
                if result in fitting or (type_ == UNIT and not isinstance(result, Values)):
                    chains.append((variable, list(chain)))
                if place.inert:
                    break
        if not chains:
            return None
        variable, chain = self.choice(chains)
        call = Term(variable.name)
        for index, params in enumerate(chain):
            here = place.share(len(chain))
            arguments = self.operands(params, here.quiet() if index or variable.mutable else here)
            spread = holes(len(params))
            call = form(
                f"(apply {{}} (list {spread}))" if self.chance(0.1) else f"({{}} {spread})",
                call,
                *arguments,
            )
        return call
