"""The ad in a web page: its schema.org JobPosting, or else its main text."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from jobsift.ad import Ad
from jobsift.errors import InputError, needs_extra
from jobsift.files.columns import ColumnError, choose_columns
from jobsift.files.entries import DECODER, Record
from jobsift.files.limits import check_depth
from jobsift.files.markup import check_nesting, clean_text, html_to_text
from jobsift.files.streams import WRONG_ENCODING


def read_page(data: bytes, encoding: str | None) -> list[Ad]:
    """At least one ad, or an InputError."""
    check_nesting(data.decode("latin-1"))
    page = LexborHTMLParser(data.decode(encoding) if encoding else data, encoding=True)
    ads = list(_json_ld(page)) or [_microdata(page) or _main_text(page)]
    if any("\ufffd" in (ad.text or "") for ad in ads) and "\ufffd".encode() not in data:
        raise InputError(WRONG_ENCODING)
    return ads


def _json_ld(page: LexborHTMLParser) -> Iterator[Ad]:
    seen = set()
    for script in page.css('script[type*="ld+json"]'):
        source = script.text()
        try:
            value, _ = DECODER.raw_decode(source, min(i for i in (source.find("{"), source.find("[")) if i >= 0))
        except (ValueError, RecursionError):
            continue  # broken on many sites, and the visible text is still there
        check_depth(value)
        for posting in _postings(value):
            with suppress(ColumnError):
                ad = choose_columns([posting]).to_ad(posting)
                if ad.text and ad.text not in seen:
                    seen.add(ad.text)
                    yield _titled(ad.text, posting.get("title"), ad.meta)


def _postings(value: Any) -> Iterator[Record]:
    if isinstance(value, dict) and "JobPosting" in str(value.get("@type")):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _postings(child)


def _microdata(page: LexborHTMLParser) -> Ad | None:
    posting = page.css_first('[itemtype*="JobPosting"]')
    if posting is None:
        return None
    for other in reversed(posting.css("[itemscope][itemprop]")):  # the employer has a description too
        if other.mem_id != posting.mem_id:
            other.remove()
    record: Record = {}
    for node in posting.css("[itemprop]"):
        value = node.attributes.get("content") or html_to_text(node.html or "")
        record.setdefault(node.attributes["itemprop"] or "", []).append(value)
    record = {key: "\n".join(dict.fromkeys(values)) for key, values in record.items()}
    try:
        ad = choose_columns([record]).to_ad(record)
    except ColumnError:
        return None
    return _titled(ad.text, record.get("title"), ad.meta) if ad.text else None


def _main_text(page: LexborHTMLParser) -> Ad:
    with needs_extra("documents", "Reading a page without a schema.org JobPosting"):
        from trafilatura import extract

    main = extract(page.html, output_format="html", favor_recall=True, include_comments=False)
    if not (text := html_to_text(main or "")):
        raise InputError("the page has no text; if a script loads the ad, save the page from a browser")
    title = page.css_first("title")
    return Ad(text=text, meta={"title": title.text().strip()} if title else {})


def _titled(text: str, title: Any, meta: Record) -> Ad:
    """A JobPosting keeps its title apart, but on the page it heads the ad."""
    heading = clean_text(title).strip() if isinstance(title, str) else ""
    return Ad(text=text if text.startswith(heading) else f"{heading}\n\n{text}", meta=meta)
