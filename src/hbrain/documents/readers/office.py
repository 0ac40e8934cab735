"""Word files, EPUB and their kin.

The Markdown is written here from anydoc's model of the document, so that figures stay figures, merged cells are
filled in, and quotes are not strewn with the stars of bold type.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import anydoc

from hbrain.documents import markup
from hbrain.documents.archive import PASSWORD, is_archive, open_archive, repacked
from hbrain.documents.options import Options
from hbrain.documents.readers.margins import margins
from hbrain.documents.text import assemble
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError
from hbrain.language.lexicon import lexicon

_NOT_A_DESCRIPTION = re.compile(lexicon(__file__, "office")["not_a_description"], re.IGNORECASE)
_RAISED_NUMBER = re.compile(
    rb'<w:vertAlign w:val="superscript" ?/>(?:(?!</w:r>|</w:pPr>).){0,500}?<w:t(?: [^>]*)?>(?=-?\d)', re.DOTALL
)


def read(data: bytes, options: Options) -> Converted:
    archive = open_archive(data, options) if is_archive(data) else None
    writer = Writer(repacked(archive, _with_powers) if archive else data)
    beside = margins(archive) if archive else ()
    return assemble(markup.joined([*writer.blocks(writer.document.blocks), *writer.notes(), *beside]))


def _with_powers(name: str, part: bytes) -> bytes:
    """anydoc drops the raising of type, which would turn 10³ into 103."""
    return _RAISED_NUMBER.sub(rb"\g<0>^", part) if name == "word/document.xml" else part


class Writer:
    def __init__(self, data: bytes) -> None:
        try:
            self.document = anydoc.to_document(data)
        except anydoc.EncryptedError:
            raise DocumentError(PASSWORD) from None
        except anydoc.ResourceLimitError as error:
            raise DocumentError(f"it is too large or too deeply nested to read; split it ({error})") from None
        except anydoc.ConvertError as error:
            raise DocumentError(f"it is corrupt, or not the format that its suffix says ({error})") from None
        self._assets = [asset.origin_part for asset in self.document.assets]
        self._note_numbers = {note.id: number for number, note in enumerate(self.document.notes, 1)}

    def blocks(self, blocks: Sequence[anydoc.Block]) -> Iterator[str]:
        for block in blocks:
            if block.kind == "heading":
                yield markup.heading(self._inline(block.content or []), block.level or 1)
            elif block.kind == "paragraph":
                yield from self._paragraph(block.content or [])
            elif block.list:
                yield self._list(block.list)
            elif block.table:
                yield from self._table(block.table)
            elif block.blocks:
                yield re.sub("(?m)^(?=.)", "> ", markup.joined(self.blocks(block.blocks)))
            elif block.text:
                yield markup.fenced(block.text, block.lang or "") if block.kind != "math" else f"${block.text}$"

    def notes(self) -> Iterator[str]:
        for note in self.document.notes:
            yield f"[^{self._note_numbers[note.id]}]: {self._one_line(note.blocks)}"

    def _paragraph(self, content: Sequence[anydoc.Inline]) -> Iterator[str]:
        yield markup.paragraph(self._inline(content))
        yield from self._images(content)

    def _images(self, content: Sequence[anydoc.Inline]) -> Iterator[str]:
        for part in content:
            if source := part.source:
                target = source.url or "" if source.asset_id is None else self._assets[source.asset_id]
                alt = markup.inline(_NOT_A_DESCRIPTION.sub("", part.alt or ""))
                yield markup.image(alt, target)
            yield from self._images(part.content or [])

    def _inline(self, content: Sequence[anydoc.Inline]) -> str:
        runs = []
        # Struck-out words keep their mark: without it they would say the opposite of what is meant.
        for struck, parts in groupby(content, lambda part: bool(part.style and part.style.strike)):
            words = "".join(map(self._words, parts))
            runs.append(f"~~{words}~~" if struck and words.strip() else words)
        return "".join(runs)

    def _words(self, part: anydoc.Inline) -> str:
        match part.kind:
            case "text":
                return markup.inline((part.text or "").replace("\t", " "))
            case "link":
                words, target = self._inline(part.content or []), part.target
                hidden = target and target.kind == "external" and words.strip() and words not in target.value
                return markup.link(words, target.value) if target and hidden else words
            case "math":
                return f"${part.text}$"
            case "line_break":
                return "\n"
            case "note_ref":
                return f"[^{self._note_numbers.get(part.note_id or '', '')}]"
            case "checkbox":
                return "☑ " if part.checked else "☐ "
            case _:
                return ""

    def _list(self, listing: anydoc.List) -> str:
        items = []
        for number, item in enumerate(listing.items, listing.start):
            text = markup.joined(self.blocks(item.blocks))
            label = item.marker_label or _label(listing.marker, number)
            if re.fullmatch(r"-|\d+[.)]", label):
                items.append(f"{label} " + re.sub(r"\n(?=.)", "\n" + " " * (len(label) + 1), text) if text else "")
            else:  # 第三条 or (a) is part of the text, since other text refers to it.
                items.append(f"{markup.inline(label)} {text}" if text else "")
        return "\n\n".join(filter(None, items))

    def _table(self, table: anydoc.Table) -> Iterator[str]:
        grid = table.grid
        if table.kind == "layout" or len(grid) == 1 or all(len(row) == 1 for row in grid):
            for cell in (slot.cell for row in grid for slot in row if slot.cell):
                yield from self.blocks(cell.blocks)
            return
        rows: list[list[str | None]] = []
        for slots in grid:
            rows.append([])
            for column, slot in enumerate(slots):
                if slot.cell:
                    rows[-1].append(self._one_line(slot.cell.blocks))
                else:
                    rows[-1].append(rows[slot.origin_row or 0][column] if slot.origin_col == column else None)
        yield markup.titled(rows)

    def _one_line(self, blocks: Sequence[anydoc.Block]) -> str:
        """What a cell or a note holds, without the signs of headings and inner tables."""
        lines = re.sub(r"(?m)^(?:#+ |```.*|\|[-| ]*$)", "", markup.joined(self.blocks(blocks))).split("\n")
        return " ".join(line.strip("| ").replace(" | ", ", ") if line.startswith("| ") else line for line in lines)


def _label(marker: str, number: int) -> str:
    if marker in ("bullet", "decimal"):
        return "-" if marker == "bullet" else f"{number}."
    tens, units = divmod(number, 10)
    roman = "x" * tens + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[units]
    label = roman if marker.endswith("roman") else chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    return f"{label.upper() if marker.startswith('upper') else label})"
