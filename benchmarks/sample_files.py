"""Writes the same ads in each format that jobsift reads. Every function takes a path and the texts."""

import csv
import gzip
import json
import textwrap
from collections.abc import Callable
from html import escape
from pathlib import Path

import polars as pl
from processes import write_json_lines

Write = Callable[[Path, list[str]], None]


def as_html(text: str) -> str:
    lines = (line.strip() for line in text.splitlines() if line.strip())
    return "".join(
        f"<ul><li>{escape(line[1:].strip())}</li></ul>"
        if line[0] in "-•*"
        else f"<p><strong>{escape(line)}</strong></p>"
        if line.endswith(":")
        else f'<p><span style="font-size:11pt">{escape(line)}</span></p>'
        for line in lines
    ).replace("</ul><ul>", "")


def as_markdown(text: str) -> str:
    return "\n\n".join(f"**{line.strip()}**" if line.endswith(":") else line for line in text.splitlines() if line)


def write_gzip(path: Path, texts: list[str]) -> None:
    write_json_lines(path, texts)
    path.write_bytes(gzip.compress(path.read_bytes(), 1))


def write_csv(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


def write_parquet(path: Path, texts: list[str]) -> None:
    pl.DataFrame({"text": texts}).with_row_index("id").write_parquet(path)


def write_json(path: Path, texts: list[str]) -> None:
    jobs = [{"id": number, "text": text} for number, text in enumerate(texts)]
    path.write_text(json.dumps({"jobs": jobs}), encoding="utf-8")


def write_xml(path: Path, texts: list[str]) -> None:
    jobs = (f"<job><id>{n}</id><description>{escape(_printable(t))}</description></job>" for n, t in enumerate(texts))
    path.write_text(f"<jobs>{''.join(jobs)}</jobs>", encoding="utf-8")


def write_excel(path: Path, texts: list[str]) -> None:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [("id", "text"), *enumerate(map(_printable, texts))]:
        sheet.append(row)
    workbook.save(path)


def in_a_field(markup: Callable[[str], str]) -> Write:
    return lambda path, texts: write_json_lines(path, map(markup, texts), "description")


def a_file_each(suffix: str, write: Callable[[Path, str], object]) -> Write:
    def write_all(folder: Path, texts: list[str]) -> None:
        folder.mkdir()
        for number, text in enumerate(texts):
            write(folder / f"{number:06}{suffix}", _printable(text))

    return write_all


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")


def write_page(path: Path, text: str) -> None:
    menu = "".join(f'<a href="/{number}">Page {number}</a>' for number in range(30))
    write_text(path, f'<html><meta charset="utf-8"><body><nav>{menu}</nav><main>{as_html(text)}</main></body></html>')


def write_docx(path: Path, text: str) -> None:
    from docx import Document

    document = Document()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(str(path))


def write_pdf(path: Path, text: str) -> None:
    """One long page in a standard font."""
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 100)]
    height = 12 * len(lines) + 80
    shown = " ".join(f"<{line.encode('cp1252', 'ignore').hex()}> Tj T*" for line in lines)
    content = f"BT /F 10 Tf 12 TL 40 {height - 40} Td {shown} ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 {height}]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    write_text(path, f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF")


def _printable(text: str) -> str:
    """XML, on which the Office formats rest too, has no control characters."""
    return text.translate({code: " " for code in [*range(32), 0xFFFE, 0xFFFF] if code != ord("\n")})
