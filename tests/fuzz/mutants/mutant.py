"""A mutant: some edits of the compiler's source, which are applied to a copy."""

import shutil
from typing import NamedTuple

from support import ROOT

# Where each folder lies in an installed package.
_INSTALLED = {
    "schemeopt": "schemeopt",
    "runtime": "schemeopt/runtime",
    "templates": "schemeopt/templates",
}


class Edit(NamedTuple):
    """`path` is from the repository's root, and `old` must occur there exactly once."""

    path: str
    old: str
    new: str

    def applied_to(self, text):
        if (count := text.count(self.old)) != 1:
            raise ValueError(f"{self.path} has {self.old!r} {count} times, not once")
        return text.replace(self.old, self.new)


class Mutant:
    """Its name is PASS/FAULT. `more` are further Edits."""

    def __init__(self, name, path, old, new, *more):
        self.name, self.edits = name, (Edit(path, old, new), *more)

    def changed_files(self):
        """The new text of each, by its path."""
        texts = {edit.path: (ROOT / edit.path).read_text() for edit in self.edits}
        for edit in self.edits:
            texts[edit.path] = edit.applied_to(texts[edit.path])
        return texts

    def plant(self, folder):
        """Makes `folder` a place from which Python can import the faulty `schemeopt`."""
        for source, place in _INSTALLED.items():
            shutil.copytree(ROOT / source, folder / place)
        for path, text in self.changed_files().items():
            source, _, rest = path.partition("/")
            (folder / _INSTALLED[source] / rest).write_text(text)
