"""libsvm's sparse text format, through scikit-learn."""

import io
import re

import numpy as np

from synthtrial.base import limits
from synthtrial.base.errors import UserError
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.reading.formats.text import Text
from synthtrial.datasets.reading.raw_table import Table
from synthtrial.datasets.reading.size import check_shape

_LINE = re.compile(r"[+-]?[\d.][\d.eE+-]*(\s+(\d+|qid):[^\s:,;]+)*+\s*(#.*)?")


def read(text: Text, config: DatasetConfig) -> Table:
    """Column xK holds index K. The label comes last, so position K is index K too."""
    from sklearn.datasets import load_svmlight_file

    check_shape(text.line_count, 1)
    content = text.decoded()
    try:
        matrix, labels = load_svmlight_file(io.BytesIO(content.encode()), zero_based=True)
    except OverflowError:
        raise UserError(
            f"has an index past the limit of {limits.COLUMNS:,} columns. Renumber the features."
        ) from None
    except ValueError as error:
        lines = enumerate(map(str.strip, content.split("\n")), 1)
        wrong = (at for at, line in lines if line[:1] not in "#" and not _LINE.fullmatch(line))
        where = next((f"line {at}" for at in wrong), "it")
        raise UserError(f"is not valid libsvm ({str(error)[:100]}). Correct {where}.") from None
    first = 0 if (matrix.indices == 0).any() else 1
    check_shape(matrix.shape[0], matrix.shape[1] - first)
    names = [f"x{index}" for index in range(first, matrix.shape[1])]
    values = np.column_stack([matrix[:, first:].toarray(), labels])
    return Table([*names, "label"], values, label=len(names), reading={"format": "libsvm"})
