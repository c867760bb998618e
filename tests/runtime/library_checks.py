"""Tables of checks for `check_expressions`: of results, and of whom an error names."""

import re

from calculator import table

from support import ROOT

BLAMED = """
(define (blamed thunk)
  (guard (condition ((error-object? condition)
                     (let ((message (error-object-message condition)))
                       (do ((i 0 (+ i 1)))
                           ((char=? (string-ref message i) #\\:) (substring message 0 i))))))
    (thunk)
    'nothing))
"""


def results(text):
    """Lines of `expression => result`. An indented line continues the one before it."""
    return table(text.replace("\n  ", " "))


def blames(calls):
    """Each line must fail, and name the procedure that it calls. The prelude needs BLAMED."""
    lines = calls.strip().splitlines()
    names = [line.strip("()").split()[0] for line in lines]
    return [
        (f"(blamed (lambda () {line}))", f'"{name}"')
        for line, name in zip(lines, names, strict=True)
    ]


def unchecked_exports(srfis, checks):
    """The names in these SRFIs' lists of exports that neither `checks` nor R7RS has."""

    def words(text):
        return set(re.split(r"[\s()']+", text))

    libraries = ROOT / "runtime/lib"
    lists = "".join((libraries / f"srfi/{number}.sld").read_text() for number in srfis)
    exports = words(" ".join(re.findall(r"\(export([^)]*)\)", re.sub(";.*", "", lists))))
    return exports - words(checks + (libraries / "scheme/base.sld").read_text())
