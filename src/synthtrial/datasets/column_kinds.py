"""What a column's name, or the frequencies of its values, say about its kind."""

import re

import numpy as np

from synthtrial.base.arrays import Ints

MANY_SUBJECTS = 10

_NUMBERED = r"[ ._-]?(id|no\.?|nr|num|number|nbr|code|code number|name|index|#)?"
_PERSON = r"u?subj(ect)?|patient|participant|speaker|person|customer|user|mrn"
PERSON_NAME = re.compile(rf"(?i)({_PERSON}){_NUMBERED}|(pat|pt|sub)[ ._-]?id")
ID_NAME = re.compile(
    rf"(?i:(.*[ ._-]|{_PERSON})?(id|idx|uid|uuid|guid|identifier)|id[ ._-].*)|.*[a-z](Id|ID)"
)
# These can also name a measurement, such as an index or nitric oxide.
ROW_NAME = re.compile(
    rf"(?i)index|#|n[or]\.?|s[lr]?\.? ?no\.?|(row|record|sample|case|serial){_NUMBERED}"
)
TIME_NAME = re.compile(r"(?i)(date|time|date[ _]?time|time[ _]?stamp)([ _]\(?(s|sec|ms)\)?)?")
DATE_NAME = re.compile(r"(?i).*(date|time|epoch|day|[ _]at\b|[ _]on\b).*|ts")


def tapers(sizes: Ints) -> bool:
    """Whether the frequencies of ascending numbers rise and fall smoothly, as a count's do.

    The frequency of one code says nothing about that of the next.
    """
    if len(sizes) < 5 or sizes.max() < 4 * sizes.min() + 4:
        return False
    logs = np.log(sizes + 2)
    return bool(np.mean(np.diff(logs) ** 2) < 0.75 * logs.var())
