"""The ad in a web page: its schema.org JobPosting, or else its main text."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from jobsift.ad import Ad
from jobsift.errors import InputError, needs_extra
from jobsift.files.columns import ColumnError, choose_columns
from jobsift.files.entries import DECODER, Record
from jobsift.files.limits import check_depth
from jobsift.files.markup import check_nesting, clean_text, html_to_text
from jobsift.files.streams import WRONG_ENCODING

_FURNITURE = (
    "nav, dialog, body > footer, [role=navigation], [role=dialog], [role=contentinfo], "
    "div[id*=cookie i], div[class*=cookie-banner i], div[id*=consent i]"
)
_POSTING = '[itemtype*="JobPosting"]'
_NEAR = 8  # lines
_TEASER = 500  # characters


def read_page(data: bytes, encoding: str | None) -> list[Ad]:
    """At least one ad, or an InputError."""
    check_nesting(data.decode("latin-1"))
    page = LexborHTMLParser(data.decode(encoding) if encoding else data, encoding=True)
    ads = list(_json_ld(page)) or list(_microdata(page)) or [_main_text(page)]
    if len(ads) == 1 and "@type" in ads[0].meta:
        ads = [_in_full(ads[0], page)]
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


def _in_full(posting: Ad, page: LexborHTMLParser) -> Ad:
    """Some sites put only a teaser into the JobPosting: it breaks off, or is the start of a far longer text."""
    text = posting.text or ""
    if len(text) > _TEASER or len(shown := _key(html_to_text(page.html or ""))) < 3 * len(text):
        return posting
    if not text.endswith(("...", "…")) and _key(text)[-40:] not in shown:
        return posting
    full = _main_text(page).text or ""
    return Ad(text=full, meta=posting.meta) if len(full) > 3 * len(text) else posting


def _microdata(page: LexborHTMLParser) -> Iterator[Ad]:
    # On a copy, since the page is still needed whole if none of these has a text.
    postings = page.clone().css(_POSTING) if page.css_first(_POSTING) else []
    return filter(None, map(_marked_up, postings))


def _marked_up(posting: LexborNode) -> Ad | None:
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
    """Trafilatura finds the main text, but drops short headings and lists. So it only marks the stretch to take."""
    with needs_extra("documents", "Reading a page without a schema.org JobPosting"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about proxies, which we have no use for
        from trafilatura import extract

    title = page.css_first("title")
    meta = {"title": title.text().strip()} if title else {}
    main = _key(extract(page.html, favor_recall=True, include_comments=False) or "")
    for node in reversed(page.css(_FURNITURE)):
        if not node.css_first("main, article, h1"):  # "has-cookie-banner" may be a class of the whole page
            node.remove()
    for node in reversed(page.css("button:not([aria-expanded], h2 *, h3 *, h4 *)")):  # others head an accordion
        node.remove()
    for node in reversed(page.css("ul")):  # menus
        if sum(len(_key(link.text())) for link in node.css("a[href]")) > 0.8 * len(_key(node.text())):
            node.remove()
    lines = html_to_text(page.html or "").split("\n")
    if not any(lines):
        raise InputError("the page has no text; if a script loads the ad, save the page from a browser")
    found = [number for number, line in enumerate(lines) if len(key := _key(line)) > 25 and key in main]
    start, end = (found[0], found[-1] + 1) if found else (0, len(lines))
    headings = {_key(node.text()) for node in page.css("h1") or page.css("h2")} - {""}
    above = [number for number in range(start + 1) if _key(lines[number]) in headings]
    if above or start < _NEAR:
        start = above[-1] if above else 0
    for number in range(end, len(lines)):  # lists that follow closely, with their headings
        if lines[number].startswith("- ") and number - end < _NEAR:
            end = number + 1
    return Ad(text="\n".join(lines[start : end if len(lines) - end > _NEAR else None]).strip(), meta=meta)


def _key(text: str) -> str:
    """Text without the spaces and marks on which two extractions differ."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", text))


def _titled(text: str, title: Any, meta: Record) -> Ad:
    """A JobPosting keeps its title apart, but on the page it heads the ad."""
    heading = clean_text(title).strip() if isinstance(title, str) else ""
    return Ad(text=text if heading in text[: len(heading) + 200] else f"{heading}\n\n{text}", meta=meta)
