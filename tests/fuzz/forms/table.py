"""The table of forms. Given the generator, a type and a place, each makes a term or gives None."""

from typing import NamedTuple

from fuzz.terms import UNIT, Values, form


class Form(NamedTuple):
    make: object
    weight: int
    # May stand where an inert term is wanted, given inert parts.
    inert: bool
    # Brings continuations, handlers or dynamic-wind into the build.
    captures: bool


FORMS = []


def register(weight, inert=False, captures=False):
    return lambda make: FORMS.append(Form(make, weight, inert, captures)) or make


def is_single(type_):
    return type_ != UNIT and not isinstance(type_, Values)


def names_of(variables):
    return " ".join(variable.name for variable in variables)


def then(g, statement, type_, place):
    """Runs the text `statement`, and goes on to any term of the type."""
    return form(f"(begin {statement} {{}})", g.term(type_, place.share(1)))
