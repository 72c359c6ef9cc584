"""Files that are one ad each: text, Markdown, PDF, DOCX and web pages."""

import io
import re
import threading
from contextlib import closing
from dataclasses import dataclass

from jobsift.ad import Ad
from jobsift.errors import InputError, needs_extra
from jobsift.files.limits import MAX_DOCUMENT, MAX_PAGES
from jobsift.files.markup import markdown_to_text
from jobsift.files.streams import check_zip

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n([\w-]+ ?[:=].*?)\n\1[ \t]*(?:\n|$)", re.DOTALL)
_PDFIUM = threading.Lock()  # it is not safe in threads, which a server has
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


@dataclass(slots=True)
class Document:
    kind: str
    data: bytes
    encoding: str | None

    def read(self) -> Ad:
        if self.kind == "pdf":
            return _read_pdf(self.data)
        if self.kind == "docx":
            return _read_docx(self.data)
        if self.kind == "html":
            from jobsift.files.pages import read_page

            return read_page(self.data, self.encoding)[0]
        text = self.data.decode(self.encoding or "utf-8")
        return _read_markdown(text) if self.kind == "markdown" else Ad(text=text)


def _read_markdown(text: str) -> Ad:
    text = re.sub(r"\r\n?", "\n", text)
    if front := _FRONT_MATTER.match(text):
        return Ad(text=markdown_to_text(text[front.end() :]), meta={"front_matter": front[2].strip()})
    return Ad(text=markdown_to_text(text))


def _read_pdf(data: bytes) -> Ad:
    with needs_extra("documents", "Reading PDF files"):
        import pypdfium2 as pdfium

    with _PDFIUM:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            cause = "needs a password" if "password" in str(error) else "is damaged, or not a PDF"
            raise InputError(f"the PDF {cause}") from None
        with closing(pdf):
            if len(pdf) > MAX_PAGES:
                raise InputError(f"the PDF has {len(pdf):,} pages, and the limit is {MAX_PAGES}")
            pages = [page.get_textpage().get_text_range() for page in pdf]
            # A scanner may stamp a page number or its own name on the picture.
            scanned = [
                number
                for number, (page, text) in enumerate(zip(pdf, pages, strict=True), 1)
                if len(text.split()) < 8
                and (not text.strip() or any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])))
            ]
    if len(scanned) == len(pages):
        raise InputError("this is a scanned PDF, with pictures and no text: run OCR on it first (ocrmypdf, say)")
    text = "\n\n".join(page.strip() for page in pages).replace("\r\n", "\n")
    text = re.sub("[\x02\ufffe](?=[a-zäöüß])", "", text)  # PDFium's mark for a hyphen at the end of a line
    text = re.sub("[\ue000-\uf8ff]", "•", re.sub("[\x02\ufffe]", "-", text))  # Word's bullets, from a symbol font
    return Ad(text=text.strip(), meta={"pages_without_text": scanned} if scanned else {})


def _read_docx(data: bytes) -> Ad:
    with needs_extra("documents", "Reading DOCX files"):
        import docx

    check_zip(io.BytesIO(data), 4 * MAX_DOCUMENT)
    body = docx.Document(io.BytesIO(data)).element.body
    for copy in list(body.iter(_FALLBACK)):  # a text box is saved twice
        copy.getparent().remove(copy)
    lines = []
    # Document.paragraphs would leave out tables, text boxes and form fields, where ads often keep their text.
    for paragraph in body.iter(f"{_WORD}p"):
        runs = (run for run in paragraph.iter(f"{_WORD}r") if next(run.iterancestors(f"{_WORD}p")) is paragraph)
        line = "".join(
            (piece.text or "") if piece.tag == f"{_WORD}t" else _SIGNS.get(str(piece.tag).removeprefix(_WORD), "")
            for run in runs
            for piece in run
        ).strip()
        listed = paragraph.xpath("w:pPr/w:numPr/w:numId[@w:val!='0']") or re.match(
            "List(Bullet|Number)|Aufz|Listennummer", paragraph.style or ""
        )
        lines.append(f"- {line}" if line and listed else line)
    return Ad(text=re.sub("\n{3,}", "\n\n", "\n".join(lines)).strip())
