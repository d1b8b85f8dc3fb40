"""Building a page as elements, so that no text can become markup."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element


def tag(name: str, /, *contents: Element | str, **attributes: object) -> Element:
    """In an attribute's name `_` stands for `-`, and a last one is dropped."""
    element = Element(name, {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()})
    element.text = "".join(content for content in contents if isinstance(content, str))
    element.extend(content for content in contents if isinstance(content, Element))
    return element


def table(header: Sequence[str], rows: Iterable[Sequence[Element | str]]) -> Element:
    head = tag("thead", tag("tr", *(tag("th", name) for name in header)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body), class_="wide")
