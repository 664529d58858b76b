"""Catch names in a table that differ only in case, and so may or may not be the same."""

from unicodedata import normalize


class Spellings:
    def __init__(self) -> None:
        self._first: dict[tuple[str, str], str] = {}

    def of(self, column: str, cell: str, causes: list[str]) -> str:
        """Return the cell's text, and add to `causes` if it was spelled otherwise before."""
        text = normalize("NFC", cell)
        if (first := self._first.setdefault((column, text.casefold()), text)) != text:
            causes.append(f"the {column} {text!r} is spelled {first!r} further up")
        return text
