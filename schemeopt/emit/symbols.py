"""The numbers of a program's symbols. Each comes from the name, so a new symbol moves no other."""

from __future__ import annotations

from schemeopt.emit.tables import Tables
from schemeopt.emit.text import encode, stable_hash

# Numbers lie between 0 and this. A symbol then fits in an instruction's 32 bits.
FIRST_MADE_SYMBOL = 1 << 22


class Symbols:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._taken = {0}

    def number(self, name: str) -> int:
        if name not in self._numbers:
            number = stable_hash(name) % FIRST_MADE_SYMBOL
            while number in self._taken and not self.is_full():
                number = (number + 1) % FIRST_MADE_SYMBOL
            self._taken.add(number)
            self._numbers[name] = number
        return self._numbers[name]

    def is_full(self) -> bool:
        return len(self._taken) > FIRST_MADE_SYMBOL // 2

    def rows(self, tables: Tables) -> dict[int, tuple[int, int, int]]:
        """The runtime's hash table of ScmNames, by index. Its last row is always among them."""
        size = 1 << (len(self._numbers) * 4 // 3).bit_length()
        rows: dict[int, tuple[int, int, int]] = {}
        for name, number in self._numbers.items():
            index = number % size
            while index in rows:
                index = (index + 1) % size
            rows[index] = (number, tables.text(name), len(encode(name)))
        return dict(sorted(({size - 1: (0, 0, 0)} | rows).items()))
