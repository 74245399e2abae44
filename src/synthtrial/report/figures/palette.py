"""Okabe and Ito's colours. Whatever has a colour also has a shape, for print in grey."""

from typing import NamedTuple

BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY, RULE, WASH = "#1c2430", "#5d6877", "#c9cfd8", "#f3f5f8"
CLASS_COLOURS = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, INK)


class Mark(NamedTuple):
    colour: str
    marker: str
    filled: bool = True


VERDICTS = {
    "better": Mark(BLUE, "^"),
    "worse": Mark(VERMILION, "v"),
    "better, within margin": Mark(BLUE, "^", filled=False),
    "worse, within margin": Mark(VERMILION, "v", filled=False),
    "equivalent": Mark(GREEN, "s"),
    "inconclusive, no worse": Mark(INK, "o"),
    "inconclusive, no gain": Mark(INK, "D", filled=False),
    "inconclusive": Mark(GREY, "o", filled=False),
    "uninformative": Mark(GREY, "x"),
}
ARMS = {
    "mixed": Mark(BLUE, "o"),
    "generated": Mark(ORANGE, "D"),
    "real": Mark(INK, "s"),
    "control": Mark(GREY, "s", filled=False),
}
