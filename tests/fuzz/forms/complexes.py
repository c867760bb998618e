"""Loops over complex numbers, which may also be real, exact or extreme."""

from fuzz.forms.table import register, then

_PARTS = ("0.5", "-1.25", "0.0", "-0.0", "3.0", "1e-200", "1e200", "+inf.0", "2", "0", "1/2")
_REALS = ("2", "0", "-3", "0.5", "-0.0", "(opaque 1.5)", "(real-part z)", "(imag-part c)")


def _number(g):
    if g.chance(0.15):
        return g.choice(("0", "1.5"))
    parts = _PARTS[:5] if g.chance(0.7) else _PARTS
    return f"(make-rectangular (opaque {g.choice(parts)}) (opaque {g.choice(parts)}))"


def _expression(g, depth):
    if depth == 0:
        return g.choice(("z", "z", "w", "c", "0.5-2.0i", "(make-rectangular 1.5 (magnitude z))"))
    left, right = _expression(g, depth - 1), _expression(g, g.random.randrange(depth))
    real, sign = g.choice(_REALS), g.choice("+-*")
    return g.choice(
        (
            *[f"({sign} {left} {right})"] * 3,
            f"({sign} {left} {real})",
            *[f"({sign} {real} {left})"] * 2,
            f"(/ {left} {g.choice(('2', '-0.5'))})",
            f"({g.choice(('-', 'square', 'opaque'))} {left})",
            f"(if (odd? turn) {left} {right})",
        )
    )


@register(3)
def complex_loop(g, type_, place):
    """Chez Scheme has other rules for zeros and infinities."""
    if g.portable:
        return None
    steps = f"(z {_number(g)} {_expression(g, 2)}) (w {_number(g)} {_expression(g, 1)})"
    body = g.choice(("", "(note! (magnitude z))", "(note! (number->string w))"))
    result = "(note! (number->string z)) (note! (number->string (- w c)))"
    loop = f"(do ((turn 0 (+ turn 1)) {steps}) ((= turn (opaque 3)) {result}) {body})"
    return then(g, f"(let ((c {_number(g)})) {loop})", type_, place)
