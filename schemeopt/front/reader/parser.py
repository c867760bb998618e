"""Read source text into syntax objects.

The reader is a subclass of sexpdata's `Parser`, of which it uses only the loop in `parse_sexp`.
That loop skips white space and line comments, and collects a list's tokens up to the closing
bracket. For each token it calls a method that is overridden here, since sexpdata's own read Emacs
Lisp: `parse_sexp` after an opening bracket, `parse_str` at a string, and `parse_atom` otherwise.

The loop takes one token at a time, so a prefix such as `'`, `#;` or the `#` of `#(` is a token of
its own, a `_Marker`. `join_prefixes` applies each to its datum once the whole list has been read.
"""

from __future__ import annotations

import re
import sys
from array import array
from bisect import bisect_right
from typing import Any, NamedTuple, TypeAlias

import sexpdata

from schemeopt.base.datum import ELEMENT_CODES, Bytevector, Char, Datum, NumericVector, String
from schemeopt.base.source import CompileError, Position
from schemeopt.front.reader.foreign import foreign_literal_end, is_foreign_prefix
from schemeopt.front.reader.numbers import NumberError, parse_number
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Literal,
    Reference,
    Syntax,
    Unreadable,
    VectorForm,
    make_form,
)

MAX_NESTING = 100_000

_ABBREVIATIONS = {
    **{"'": "quote", "`": "quasiquote", ",": "unquote", ",@": "unquote-splicing"},
    **{"#'": "syntax", "#`": "quasisyntax", "#,": "unsyntax", "#,@": "unsyntax-splicing"},
}
_BOOLEANS = {"#t": True, "#true": True, "#f": False, "#false": False}
_DIRECTIVES = {"#!fold-case": True, "#!no-fold-case": False}
_CHARACTER_NAMES = {
    **{"alarm": 7, "backspace": 8, "delete": 127, "escape": 27, "newline": 10},
    **{"null": 0, "return": 13, "space": 32, "tab": 9},
}
_ESCAPES = {"a": "\a", "b": "\b", "t": "\t", "n": "\n", "r": "\r", '"': '"', "\\": "\\", "|": "|"}
_CLOSERS = {"(": ")", "[": "]"}

# Unicode's white space beyond ASCII. Python's `\s` would add four control characters to it.
_WIDE_SPACE = "\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_WORD = re.compile(rf'[^ \t\n\r\v\f{_WIDE_SPACE}()\[\]";|]*')
_VECTOR = re.compile("#(?i:[su](?:8|16)|[suf](?:32|64))?")
_PREFIX = re.compile(rf"#?(?:['`]|,@?)|#;|{_VECTOR.pattern}(?=\()|#[0-9]+=")
_REFERENCE = re.compile("#[0-9]+#")
_COMMENT_BRACKET = re.compile(r"#\||\|#")
_HEX_CHARACTER = re.compile("[xX]([0-9a-fA-F]+)")
_DELIMITED = {
    mark: re.compile(rf"{re.escape(mark)}((?:[^\\{mark}]++|\\.)*+){re.escape(mark)}", re.DOTALL)
    for mark in '"|'
}
_LINE_END = re.compile(r"\r\n?|\n")
_ESCAPE = re.compile(
    rf"\\(?:[xX](?P<hex>[0-9a-fA-F]+);|[ \t]*(?:{_LINE_END.pattern})[ \t]*|(?P<letter>.))"
    r"|(?P<line_end>\r\n?)"
)


class Unfinished(CompileError):
    """The text ends in the middle of a datum, so more of it might mend the fault."""


class _Marker(NamedTuple):
    """A token that is not a datum: a prefix, a dot, or "" for a block comment or a directive."""

    text: str
    position: Position


_Token: TypeAlias = Syntax | _Marker


def normalize_text(text: str) -> str:
    """Drop a byte order mark, and end every line with a line feed alone."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read(text: str, file: str, *, library: bool = False, fold_case: bool = False) -> list[Syntax]:
    """Every datum in `text`. `file` and `library` go into the positions."""
    return _Reader(text.removeprefix("\ufeff"), file, library, fold_case).read_all()


class _Reader(sexpdata.Parser):  # type: ignore[misc]
    def __init__(self, text: str, file: str, library: bool, fold_case: bool) -> None:
        """Give sexpdata's loop a copy of `text` without the characters that it would misread.

        It has rules of its own for `'` and square brackets, knows only ASCII white space, and
        ends a comment only at a line feed. The copy has the same offsets, and the tokens are read
        from the original.
        """
        plain = text.replace("'", "`").replace("[", "(").replace("]", ")").replace("\r", "\n")
        super().__init__(re.sub(f"[{_WIDE_SPACE}]", " ", plain))
        self.text = text
        self.file = file
        self.library = library
        self.fold_case = fold_case
        self.line_starts = [0, *[ending.end() for ending in _LINE_END.finditer(text)]]
        self.depth = 0
        # The positions of the lists written with a dot. (a . (b)) reads as (a b), so without
        # this record #(a . (b)) would pass for a vector.
        self.dotted: set[Position] = set()
        # Each `#n=` makes a Reference, whose target is set when the prefix is joined to its datum.
        # They are kept by number for `#n#`, and by the prefix's position for that joining.
        self.labels: dict[str, Reference] = {}
        self.label_at: dict[Position, Reference] = {}

    def read_all(self) -> list[Syntax]:
        """The whole text, less the first line of a script such as `#!/usr/bin/env schemeopt`."""
        script = self.text.startswith(("#!/", "#! /"))
        end, tokens = super().parse_sexp(len(_LINE_END.split(self.text, 1)[0]) if script else 0)
        if end < len(self.text):
            raise self.fault(end, f"this `{self.text[end]}` closes nothing")
        return self.without_dots(self.join_prefixes(tokens))

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)
        return Position(self.file, line, offset - self.line_starts[line - 1] + 1, self.library)

    def fault(self, offset: int, cause: str) -> CompileError:
        return CompileError(self.position(offset), cause)

    # Lists

    def parse_sexp(self, start: int) -> tuple[int, Syntax]:
        """The list whose contents begin at `start`, and the offset of its closing bracket."""
        opener, position = self.text[start - 1], self.position(start - 1)
        if self.depth == MAX_NESTING:
            raise CompileError(position, f"lists may nest at most {MAX_NESTING} deep")
        self.depth += 1
        end, tokens = super().parse_sexp(start)
        self.depth -= 1
        self.end_datum()
        if end == len(self.text):
            raise Unfinished(position, f"this `{opener}` is never closed")
        if self.text[end] != _CLOSERS[opener]:
            closer = f"`{self.text[end]}` on line {self.position(end).line}"
            raise CompileError(position, f"this `{opener}` is closed by the {closer}")
        if _Marker not in map(type, tokens):
            return end, Form(tokens, None, position)
        match self.join_prefixes(tokens):
            case [*items, _Marker(), tail] if items and not isinstance(tail, _Marker):
                self.dotted.add(position)
                return end, make_form(self.without_dots(items), tail, position)
            case items:
                return end, Form(self.without_dots(items), None, position)

    def end_datum(self) -> None:
        """Called after each datum, since a label lasts to the end of the outermost one."""
        if self.depth == 0:
            self.labels.clear()

    def join_prefixes(self, tokens: list[_Token]) -> list[_Token]:
        """Apply each prefix to the datum after it, which leaves only data and dots.

        It goes from right to left, since prefixes stack: in '#;a b the quote applies to b.
        """
        joined: list[_Token] = []
        # The label on the list just joined, if it has one.
        label = None
        for token in reversed(tokens):
            if not isinstance(token, _Marker):
                joined.append(token)
                label = None
            elif token.text == ".":
                # (a . #0=(b)) must not become (a b), or #0# would name a list of its own.
                if label is not None:
                    joined[-1] = label
                joined.append(token)
            elif token.text:
                datum = joined.pop() if joined else None
                if datum is None or isinstance(datum, _Marker):
                    raise CompileError(token.position, f"a datum must follow `{token.text}`")
                if token.text != "#;":
                    joined.append(self.apply_prefix(token, datum))
                label = self.label_at.get(token.position) if type(datum) is Form else None
        return joined[::-1]

    def apply_prefix(self, prefix: _Marker, datum: Syntax) -> Syntax:
        """What `datum` becomes after an abbreviation, a label, or the prefix of a vector."""
        text, position = prefix
        if name := _ABBREVIATIONS.get(text):
            return Form([Identifier(name, name, position), datum], None, position)
        if label := self.label_at.get(position):
            label.target = target = datum
            # Reject #0=#0#, also by way of other labels.
            while type(target) is Reference and target.target is not None:
                if (target := target.target) is label:
                    raise CompileError(position, f"`{text}` labels nothing but itself")
            return datum
        if not _VECTOR.fullmatch(text) or type(datum) is Literal:
            return _foreign(text, position)
        if type(datum) is not Form or datum.position in self.dotted:
            raise CompileError(position, "a vector cannot have a dot")
        if text == "#":
            return VectorForm(datum.items, position)
        return Literal(_numeric_vector(text[1:].lower(), datum.items), position)

    def without_dots(self, tokens: list[_Token]) -> list[Syntax]:
        data = []
        for token in tokens:
            if isinstance(token, _Marker):
                cause = "a dot belongs only between a list's last item and the items before it"
                raise CompileError(token.position, cause)
            data.append(token)
        return data

    # Tokens: each method gives the offset after the token, and the token.

    def parse_str(self, start: int) -> tuple[int, Syntax]:
        end, text = self.delimited(start, "string")
        self.end_datum()
        return end, Literal(String(text) if isinstance(text, str) else text, self.position(start))

    def parse_atom(self, start: int) -> tuple[int, _Token]:
        end, token = self.token(start)
        if type(token) is not _Marker:
            self.end_datum()
        return end, token

    def token(self, start: int) -> tuple[int, _Token]:
        """Any token but a string or a list. Unless it starts with punctuation, it is a word."""
        text, position = self.text, self.position(start)
        if text[start] in "#'`,|":
            if prefix := _PREFIX.match(text, start):
                if prefix[0].endswith("="):
                    label = self.label_at[position] = Reference(None, position)
                    self.labels[prefix[0][1:-1].lstrip("0")] = label
                return prefix.end(), _Marker(prefix[0], position)
            if reference := _REFERENCE.match(text, start):
                return reference.end(), self.reference(reference[0], position)
            if text[start] == "|":
                end, name = self.delimited(start, "`|`")
                if isinstance(name, Unreadable):
                    return end, Literal(name, position)
                return end, Identifier(name, name, position)
            if text.startswith("#|", start):
                return self.comment_end(start), _Marker("", position)
            if text.startswith("#\\", start):
                # #\( needs no delimiter after it.
                is_delimiter = text[start + 2 : start + 3] in ' \t\n\r\v\f()[]";|'
                end = min(start + 3, len(text)) if is_delimiter else self.word_end(start + 3)
                return end, Literal(self.character(text[start + 2 : end], start), position)
            if foreign_end := foreign_literal_end(text, start):
                return self.word_end(foreign_end), _foreign(text[start : start + 2], position)
        end = self.word_end(start)
        return end, self.word(text[start:end], text[end : end + 1], position)

    def word_end(self, start: int) -> int:
        word = _WORD.match(self.text, start)
        assert word is not None
        return word.end()

    def word(self, word: str, following: str, position: Position) -> _Token:
        """A dot, a number, a boolean, a directive, or else an identifier."""
        if word == ".":
            return _Marker(word, position)
        if word[0] in "0123456789+-.#":
            try:
                number = parse_number(word)
            except NumberError as fault:
                return Literal(Unreadable(position, f"`{word}` is not a number: {fault}"), position)
            if number is not None:
                return Literal(number, position)
            if word[0] == "#":
                return self.hash_word(word, following, position)
        name = sys.intern(word.casefold() if self.fold_case else word)
        return Identifier(name, name, position)

    def hash_word(self, word: str, following: str, position: Position) -> _Token:
        lower = word.lower()
        if lower in _BOOLEANS:
            return Literal(_BOOLEANS[lower], position)
        if lower in _DIRECTIVES:
            self.fold_case = _DIRECTIVES[lower]
            return _Marker("", position)
        if lower == "#!r7rs":
            return _Marker("", position)
        if is_foreign_prefix(word, following):
            return _Marker(word, position)
        return _foreign(word, position)

    def reference(self, word: str, position: Position) -> Reference:
        label = self.labels.get(word[1:-1].lstrip("0"))
        if label is None:
            raise CompileError(position, f"no `{word[:-1]}=` comes before this `{word}`")
        return Reference(label, position)

    def comment_end(self, start: int) -> int:
        """The offset after the block comment at `start`. Block comments nest."""
        depth = 0
        for bracket in _COMMENT_BRACKET.finditer(self.text, start):
            depth += 1 if bracket[0] == "#|" else -1
            if depth == 0:
                return bracket.end()
        raise Unfinished(self.position(start), "this comment is never closed")

    def character(self, name: str, start: int) -> Char | Unreadable:
        if len(name) == 1:
            # A line ending is a line feed, however the file was saved.
            return Char(ord("\n" if name == "\r" else name))
        if digits := _HEX_CHARACTER.fullmatch(name):
            return self.coded_character(digits[1], start)
        code = _CHARACTER_NAMES.get(name.casefold() if self.fold_case else name)
        if code is not None:
            return Char(code)
        if not name:
            raise self.fault(start, "unknown character name `#\\`")
        return Unreadable(self.position(start), f"unknown character name `#\\{name}`")

    def coded_character(self, digits: str, start: int) -> Char | Unreadable:
        code = int(digits, 16)
        if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF:
            return Unreadable(self.position(start), f"no Unicode character has the code #x{digits}")
        return Char(code)

    def delimited(self, start: int, what: str) -> tuple[int, str | Unreadable]:
        """Read a string, or a symbol between bars: the offset after it, and its unescaped text."""
        mark = self.text[start]
        whole = _DELIMITED[mark].match(self.text, start)
        if whole is None:
            raise Unfinished(self.position(start), f"this {what} is never closed")
        faults: list[Unreadable] = []

        def unescape(escape: re.Match[str]) -> str:
            if escape["line_end"]:
                return "\n" if mark == '"' else escape[0]
            meaning = self.escaped(escape, start + 1 + escape.start())
            if isinstance(meaning, str):
                return meaning
            faults.append(meaning)
            return ""

        text = _ESCAPE.sub(unescape, whole[1])
        return whole.end(), faults[0] if faults else text

    def escaped(self, escape: re.Match[str], start: int) -> str | Unreadable:
        """The text that a backslash and what follows it stand for."""
        letter = escape["letter"]
        if escape["hex"]:
            character = self.coded_character(escape["hex"], start)
            return chr(character.code) if isinstance(character, Char) else character
        if letter is None:
            # A backslash at the end of a line joins it to the next.
            return ""
        if letter in _ESCAPES:
            return _ESCAPES[letter]
        if letter in "xX":
            return Unreadable(
                self.position(start), "`\\x` takes hexadecimal digits and a semicolon"
            )
        return Unreadable(self.position(start), f"unknown escape `\\{letter}`")


def _foreign(notation: str, position: Position) -> Literal:
    return Literal(Unreadable(position, f"`{notation}` is not R7RS syntax"), position)


def _numeric_vector(element: str, items: list[Syntax]) -> Datum | Unreadable:
    """The value of #u8(...), #f64(...) or the like. Python's `array` checks each element."""
    elements: array[Any] = array(ELEMENT_CODES[element])
    for item in items:
        value = item.value if type(item) is Literal else None
        try:
            # `array` refuses None, but would take a boolean for an integer.
            elements.append(None if isinstance(value, bool) else value)
        except (TypeError, OverflowError):
            return Unreadable(item.position, _describe_elements(element))
    data = elements.tobytes()
    return Bytevector(data) if element == "u8" else NumericVector(element, data)


def _describe_elements(element: str) -> str:
    vector = "a bytevector" if element == "u8" else f"#{element}(...)"
    if element[0] == "f":
        return f"{vector} holds real numbers"
    span = 1 << int(element[1:])
    least = 0 if element[0] == "u" else -span // 2
    return f"{vector} holds exact integers from {least} to {least + span - 1}"
