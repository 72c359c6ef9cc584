"""XML job feeds, RSS and Atom."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from jobsift.errors import InputError
from jobsift.files import names
from jobsift.files.entries import Entry
from jobsift.files.limits import MAX_DEPTH, TOO_DEEP

_SAMPLE = 5000  # elements
_XHTML = frozenset(("p", "br", "ul", "ol", "li", "div", "b", "strong", "em", "h1", "h2", "h3", "h4"))
# An element that has just been closed, after its ancestors.
Closed = tuple[Element, ...]


def read_xml(stream: IO[Any]) -> Iterator[Entry]:
    elements = _closed_elements(stream)
    sample = list(islice(elements, _SAMPLE))
    good = [closed for closed in sample if not isinstance(closed, InputError)]
    tag = _ad_tag(good[0][0]) if good else None
    # A feed may have two kinds of ad, such as <job> and <internship>, with the same fields.
    fields = next((_child_tags(closed[-1]) for closed in good if closed[-1].tag == tag), set())
    number = 0
    for closed in chain(sample, elements):
        if isinstance(closed, InputError):
            yield Entry("", closed)
            continue
        is_ad = closed[-1].tag == tag or (len(fields) > 1 and _child_tags(closed[-1]) == fields)
        if is_ad and all(ancestor.tag != tag for ancestor in closed[:-1]):
            number += 1
            value = _value(closed[-1])
            yield Entry(f"record {number}", value if isinstance(value, dict) else {"text": value})
            if len(closed) > 1:
                closed[-2].remove(closed[-1])


def _closed_elements(stream: IO[Any]) -> Iterator[Closed | InputError]:
    path: list[Element] = []
    try:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                path.append(element)
                if len(path) > MAX_DEPTH:
                    raise InputError(TOO_DEEP)
            else:
                yield tuple(path)
                path.pop()
    except DefusedXmlException:
        raise InputError("the XML declares entities, which can hide a bomb or reach for other files: refused") from None
    except ParseError as error:
        hint = " (a bare & or <, or is --encoding cp1252 needed?)" if "invalid token" in str(error) else ""
        yield InputError(f"not valid XML, and cannot be read on: {error}{hint}")


def _ad_tag(root: Element) -> str:
    """The tag of an ad: the outermost that has an ad's name, or else repeats, and holds much of the text."""
    total = _length(root)
    repeated, single = [], []
    level = [root]
    while level:
        lengths: Counter[str] = Counter()
        for element in level:
            lengths[element.tag] += _length(element)
        for tag, length in lengths.most_common(1):
            same = [element for element in level if element.tag == tag]
            if length * 3 < total or _name(tag) in _XHTML:
                continue
            if names.plain(_name(tag)) in names.ADS and not _is_list(same[0]):
                return tag
            if len(same) > 1:
                repeated.append(tag)
            elif any(names.plain(_name(child.tag)) in names.KNOWN and not len(child) for child in same[0]):
                single.append(tag)
        level = [child for element in level for child in element]
    return [*repeated, *single, root.tag][0]


def _is_list(element: Element) -> bool:
    """Whether this is a container such as <jobs>, whose children have fields of their own."""
    tags = {_name(child.tag) for child in element if len(child) or (child.attrib and not child.text)}
    if any(names.plain(tag) in names.ADS and _length(element) < 2 * _length_of(element, tag) for tag in tags):
        return True
    return len(tags) == 1 and len(_child_tags(element)) == 1 and not any(map(names.names_text, tags))


def _child_tags(element: Element) -> set[str]:
    return {child.tag for child in element}


def _length_of(element: Element, tag: str) -> int:
    return sum(_length(child) for child in element if _name(child.tag) == tag)


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _value(element: Element) -> Any:
    """An element as a text, or as a record of its attributes and children."""
    if any(_name(child.tag) in _XHTML for child in element):
        for inner in element.iter():
            inner.tag = _name(inner.tag)
        element.tag, element.tail = "div", None
        return tostring(element, encoding="unicode", method="html")
    text = "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
    attributes = {_name(key): value for key, value in element.attrib.items()}
    if not len(element) and (not attributes or (text and names.plain(_name(element.tag)) in names.KNOWN - names.ADS)):
        return text
    fields: dict[str, list[Any]] = {key: [value] for key, value in attributes.items()}
    for child in element:
        name = child.attrib.pop("name") if _name(child.tag) == "field" and "name" in child.attrib else _name(child.tag)
        fields.setdefault(name, []).append(_value(child))
    if text:
        fields.setdefault("text", []).append(text)
    return {key: values[0] if len(values) == 1 else values for key, values in fields.items()}
