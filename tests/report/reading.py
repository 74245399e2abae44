"""Read a report as a person would: its elements, their text, and the numbers in that text."""

import re
from decimal import Decimal
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

MINUS = "\N{MINUS SIGN}"
LABELS = ["<b>x</b>", "50% & $more_", "=1+1", "岩石"]
ORDER = ["mixed-real", "generated-real", "mixed-generated", "mixed-control"]

_NUMBER = re.compile(rf"(?<![\w.])[+{MINUS}-]?\d+(?:,\d{{3}})*(?:\.\d+)?(?:e-\d+)?%?")
_VOID = {"meta", "link", "br"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()
        self.open = []

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        self.open.append(tag)
        if tag in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, f"</{tag}> closes another element"
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


def parse(html):
    parser = _Parser()
    parser.feed(html)
    assert not parser.open
    return parser.builder.close()


def text(element):
    return " ".join(" ".join(element.itertext()).split())


def find(element, tag, name):
    """The elements of this tag that have this class."""
    return [found for found in element.iter(tag) if name in found.get("class", "").split()]


def number(word):
    value = float(word.replace(MINUS, "-").replace(",", "").removesuffix("%"))
    return value / 100 if word.endswith("%") else value


def assert_numbers(words, expected):
    """The text holds just these numbers, in order, each rounded to the digits that it shows."""
    shown = _NUMBER.findall(words)
    assert len(shown) == len(expected), (words, expected)
    for word, value in zip(shown, expected, strict=True):
        digits = Decimal(word.strip(f"+-{MINUS}%").replace(",", "")).as_tuple().exponent
        # A number printed without decimals is a count or a config value, and must be exact.
        slack = 0.5 * 10.0**digits / (100 if word.endswith("%") else 1) if digits else 0
        assert abs(number(word) - value) <= slack + 1e-12 * abs(value) + 1e-15, (words, expected)


def tick_off(element, *expected):
    """Check an element's numbers, and empty it, so that what nothing has checked is left over."""
    assert_numbers(text(element), expected)
    discard(element)


def discard(element):
    for inner in element.iter():
        inner.text = None
        if inner is not element:
            inner.tail = None
