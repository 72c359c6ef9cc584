"""XML job feeds, RSS and Atom."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO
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


def read_xml(stream: BinaryIO) -> Iterator[Entry]:
    elements = _closed_elements(stream)
    sample = list(islice(elements, _SAMPLE))
    good = [closed for closed in sample if not isinstance(closed, InputError)]
    tag = _ad_tag(good[0][0]) if good else None
    number = 0
    for closed in chain(sample, elements):
        if isinstance(closed, InputError):
            yield Entry("", closed)
        elif closed[-1].tag == tag and all(ancestor.tag != tag for ancestor in closed[:-1]):
            number += 1
            value = _value(closed[-1])
            yield Entry(f"record {number}", value if isinstance(value, dict) else {"text": value})
            if len(closed) > 1:
                closed[-2].remove(closed[-1])


def _closed_elements(stream: BinaryIO) -> Iterator[Closed | InputError]:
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
        yield InputError(f"not valid XML, and cannot be read on: {error}")


def _ad_tag(root: Element) -> str:
    """The tag of an ad: the outermost that has an ad's name, or else repeats, and holds much of the text."""
    total = _length(root)
    repeated = []
    level = [root]
    while level:
        lengths: Counter[str] = Counter()
        for element in level:
            lengths[element.tag] += _length(element)
        for tag, length in lengths.most_common(1):
            same = [element for element in level if element.tag == tag]
            if length * 3 < total or _name(tag) in _XHTML:
                continue
            is_list = any(len(element) > 1 and len({child.tag for child in element}) == 1 for element in same)
            is_list = is_list or any(names.plain(_name(child.tag)) in names.ADS and len(child) for child in same[0])
            if names.plain(_name(tag)) in names.ADS and not is_list:
                return tag
            if len(same) > 1:
                repeated.append(tag)
        level = [child for element in level for child in element]
    return repeated[0] if repeated else root.tag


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
        fields.setdefault(_name(child.tag), []).append(_value(child))
    if text:
        fields.setdefault("text", []).append(text)
    return {key: values[0] if len(values) == 1 else values for key, values in fields.items()}
