"""HTML and Markdown to plain text that keeps headings, line breaks and list items."""

import html
import re
from functools import lru_cache

from jobsift.errors import InputError
from jobsift.files.limits import MAX_HTML_DEPTH

_PARAGRAPHS = "p|h1|h2|h3|h4|h5|h6|ul|ol|dl|table|blockquote|pre|section|article|hr"
_LINES = "div|li|tr|dt|dd|header|footer|main|nav|aside|address|figure|figcaption|caption|details|summary|center|form"
_HIDDEN = "script|style|head|title|noscript|template|svg|iframe|select|object|xml"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|br|td|th|tbody|thead|tfoot|col|colgroup|img|sub|sup|small|big|code|abbr|mark|ins|"
    "del|strike|html|body|meta|link|base|label|input|button|option|textarea|fieldset|legend|picture|source|video|"
    "audio|time|cite|q|tt|kbd|var|wbr|nobr|bdi|bdo|area|map|embed"
)
TAGS = frozenset(f"{_PARAGRAPHS}|{_LINES}|{_HIDDEN}|{_INLINE}".split("|"))
_TAG = f"(?:{'|'.join(sorted(TAGS))})"

# A lone "<div>" may be a skill that the ad asks for. It takes a closing tag, a break or a list to make HTML.
_IS_HTML = re.compile(
    rf"<(?:/{_TAG}\s*>|br\s*/?>|(?:ul|ol)>\s*<li|(?:p|li)>(?=\w|<)|(?<!.<){_TAG} (?:class|style|id)=)", re.IGNORECASE
)
_IS_ESCAPED_HTML = re.compile(rf"&(?:amp;)*(?:lt|#60);(?:/{_TAG}|br ?/?)(?:&(?:amp;)*(?:gt|#62);|>)", re.IGNORECASE)
_BEGINS_INLINE = re.compile(r"<(?:a|b|i|u|em|strong)\b", re.IGNORECASE)
_WRITTEN_BREAK = re.compile(r"(?:\\r)?\\n")
_HAS_WRITTEN_BREAKS = re.compile(r"\\n(?![a-zäöü])")  # not "Vollzeit\nachts"
_HAS_BREAKS = re.compile(r"<(?:p|br|div|li|tr)\b", re.IGNORECASE)
_OPENING = re.compile(r"<([A-Za-z][^\s<>/]*+)(?! ?/>)")
_CLOSING = re.compile(r"</([^\s<>]+)")
_NESTING = re.compile(r"<(/?)(?!(?:p|br|li|dd|dt|tr|td|th|img|hr|meta|link|input|option)\b)[a-z][^<>]*(?<!/)>", re.I)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8}\d{0,2});")
_SURROGATE = re.compile("[\ud800-\udfff]")

# Stand-ins that survive the collapsing of white space.
_BREAK, _LINE, _PARAGRAPH, _ITEM, _ITEM_END = "\x01", "\x02", "\x03", "\x04", "\x05"
_GAP = re.compile("([\x01-\x05][\x01-\x05\\s]*)")
_AROUND = dict.fromkeys(_PARAGRAPHS.split("|"), _PARAGRAPH) | dict.fromkeys(_LINES.split("|"), _LINE)
_UNSEEN = frozenset(_HIDDEN.split("|"))
_HARMLESS = TAGS - (_UNSEEN - {"head"}) - {"textarea"}

_ESCAPE = re.compile(r"\\\\?(?=[-+.#*_&()|\[\]!<>~=`])")
# Not the backslashes of "C:\_data" or "Vollzeit\Teilzeit".
_HAS_ESCAPES = re.compile(r"\\(?<![A-Z]:\\)(?:[-+#&|*]|\.(?=[\s\d])|[(\[]\w)")
_BOLD = re.compile(r"\*\*(?<!\*\*\*)(?<!\w\*\*)[^*\n]{2,300}\*\*|\*\*\*[^*\s][^*\n]{1,300}\*\*\*\s*\n\n")
_HEADING = re.compile(r"\n#{2,6} \S|\n# [^\n]+\n\n")
_LINK = re.compile(r"\]\((?:https?://|mailto:)")
_GENDER_STAR = re.compile(r"\*(?<=[^\W_]\*)(?=[a-zäöü\d]|In)")
_NUMBERED = re.compile(r"^((?:[-*+] +)?\d+)(?=[.)]\s)", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def clean_text(field: str, *, mostly_plain: bool = False) -> str:
    """The text of a field that may hold HTML or Markdown. Plain text comes back exactly as given.

    With `mostly_plain`, a few stars or a stray entity count as plain text too.
    """
    if not mostly_plain:
        field = _without_export_traces(field)
    for _ in range(3):  # feeds escape their HTML, some of them twice
        if not _IS_ESCAPED_HTML.search(field) or field.count("<") >= field.count("lt;") + field.count("#60;"):
            break
        field = html.unescape(field)
    is_html = _IS_HTML.search(field)
    if is_html and (field.lstrip().startswith("<") or not _BOLD.search(field)):
        return html_to_text(field)
    if is_html or _HAS_ESCAPES.search(field):
        return markdown_to_text(field)
    if mostly_plain:
        return field
    if _BOLD.search(field) or _HEADING.search("\n" + field) or _LINK.search(field):
        return markdown_to_text(field)
    return _ENTITY.sub(_character, field)


def _without_export_traces(field: str) -> str:
    """Undo what keeps a text on one line of a table, and what is left of Excel's and XML's wrapping."""
    if "\n" not in field and _HAS_WRITTEN_BREAKS.search(field):
        field = _WRITTEN_BREAK.sub("\n", field).replace("\\t", "\t")
    if field.startswith("<![CDATA["):
        field = field.removeprefix("<![CDATA[").rstrip().removesuffix("]]>")
    return field.replace("_x000D_", "")


def html_to_text(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    check_nesting(markup)
    markup = without_surrogates(markup)
    for stand_in in (_BREAK, _LINE, _PARAGRAPH, _ITEM, _ITEM_END):
        markup = markup.replace(stand_in, " ")
    opened = frozenset(_OPENING.findall(markup))
    # The parser would swallow "List<String>", and all that follows "the <title> tag". A real one is closed somewhere.
    if doubtful := {name for name in opened if name.lower() not in _HARMLESS}:
        closed = {name.lower() for name in _CLOSING.findall(markup)}
        if words := {name for name in doubtful if name.lower() not in closed and _is_word(name, markup)}:
            markup = _OPENING.sub(lambda tag: f"&lt;{tag[1]}" if tag[1] in words else tag[0], markup)
    # In HTML a line break is a space, but not in a text that only has the odd tag.
    start = markup.lstrip()
    laid_out = start.startswith("<") and not _BEGINS_INLINE.match(start) and _HAS_BREAKS.search(markup)
    if not laid_out and markup.count("\n") > 2 * len(_HAS_BREAKS.findall(markup)):
        markup = markup.replace("\n", _BREAK)
    body = LexborHTMLParser(markup).body
    if body is None:
        return ""
    if any(name.lower() in _UNSEEN for name in opened):
        for node in reversed(body.css(",".join(_UNSEEN))):
            node.decompose()
    for node in body.css(_selector(opened)):
        tag = node.tag or ""
        if tag == "br":
            node.insert_before(_BREAK)
        elif tag == "li":
            node.insert_before(_ITEM)
            node.insert_after(_ITEM_END)
        elif tag in _AROUND:
            if tag == "pre":
                node.inner_html = (node.inner_html or "").replace("\n", _BREAK)
            node.insert_before(_AROUND[tag])
            node.insert_after(_AROUND[tag])
        else:
            node.insert_after(" ")
    return _lines(_ENTITY.sub(_character, body.text()))  # many sites escape twice: "R&amp;amp;D"


def markdown_to_text(markdown: str) -> str:
    from cmarkgfm import markdown_to_html_with_extensions
    from cmarkgfm.cmark import Options

    markdown = without_surrogates(markdown).replace("\0", "\ufffd")
    markdown = _ESCAPE.sub(r"\\", markdown)  # some exports escape twice
    markdown = _GENDER_STAR.sub(r"\\*", markdown)  # two of "Mitarbeiter*in" or "5*8" would make italics
    markdown = _INDENT.sub("", markdown)  # in an ad, an indented line is not code
    markdown = _NUMBERED.sub(r"\1\\", markdown)  # keep the number: "15. März" is no list
    options = Options.CMARK_OPT_HARDBREAKS | Options.CMARK_OPT_UNSAFE  # "unsafe" passes HTML on to our parser
    text = html_to_text(markdown_to_html_with_extensions(markdown, options, ["table"]))
    return re.sub(r"\*{2,}", "", text)  # converters write bold that Markdown does not accept: "**Tasks: **"


def check_nesting(markup: str) -> None:
    """Refuse HTML that would take the parser minutes: its time grows with the square of the depth."""
    if markup.count("<") > MAX_HTML_DEPTH:
        depth = 0
        for closing in _NESTING.findall(markup):
            depth = max(depth - 1, 0) if closing else depth + 1
            if depth > MAX_HTML_DEPTH:
                raise InputError(f"the HTML is nested more than {MAX_HTML_DEPTH:,} levels deep, which is the limit")


def without_surrogates(text: str) -> str:
    """Text that UTF-8 can hold, with every offset unchanged."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _is_word(name: str, markup: str) -> bool:
    """Whether a tag that is never closed is a part of the text, and not a script in a page that was cut off."""
    return name.lower() not in TAGS or re.search(rf"[^>\s] ?<{name}>", markup) is not None


@lru_cache(maxsize=256)
def _selector(opened: frozenset[str]) -> str:
    """The elements that shape the text. It is faster to ask only for those that occur."""
    return ",".join({name.lower() for name in opened} & {*_AROUND, "td", "th"} | {"br", "hr", "p"})


def _character(entity: re.Match[str]) -> str:
    """Only whole entities: left to itself, `unescape` also finds one in "R&notes;"."""
    character = html.unescape(entity[0])
    return character if len(character) == 1 else entity[0]


def _lines(text: str) -> str:
    """Turn the stand-ins into line breaks, with at most one empty line in a row."""
    pieces = _GAP.split(" ".join(text.split()))
    pieces[1::2] = map(_line_breaks, pieces[1::2])
    return "".join(pieces).replace(" \n", "\n").strip()


@lru_cache(maxsize=1024)
def _line_breaks(gap: str) -> str:
    # A list stays close under its heading, and a marker with its text. An empty item gets no marker.
    if gap.rfind(_ITEM) > gap.rfind(_ITEM_END):
        return "\n- "
    return "\n\n" if _PARAGRAPH in gap or gap.count(_BREAK) > 1 else "\n"
