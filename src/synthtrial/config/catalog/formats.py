"""The file formats. A new one takes a record here, and a module with its reader."""

from typing import NamedTuple


class Format(NamedTuple):
    """A reader takes a path, or a `Text` if the format is text, and the dataset's config.

    The marks that tell a format are regular expressions. The first record that fits is taken, and
    the last fits any text.
    """

    name: str
    reader: str  # module:function, in datasets/reading/formats
    is_text: bool = False
    start: bytes | None = None  # how a file starts; a text file, once it is UTF-8
    line: str | None = None  # what most of the first lines of a text file are
    member: str | None = None  # a file that it holds, if it is a zip archive
    suffix: str | None = None  # for binary files that start with no mark


FORMATS = {
    kind.name: kind
    for kind in (
        Format("parquet", "parquet:read", start=rb"PAR1"),
        Format("excel", "excel:read", start=rb"\xd0\xcf\x11\xe0", member=r"xl/workbook\.xml"),
        Format("npz", "npz:read", member=r".*\.npy"),
        Format("mat", "mat:read", start=rb"MATLAB ", suffix=".mat"),
        Format("feather", "feather:read", start=rb"ARROW1"),
        Format("stata", "labelled:read_stata", start=rb"<stata_dta>|[n-s][\x01\x02]\x01\0"),
        Format("spss", "labelled:read_spss", start=rb"\$FL[23]"),
        Format("sas", "labelled:read_sas", start=rb"\0{12}\xc2\xea\x81\x60"),
        Format("xport", "labelled:read_xport", start=rb"HEADER RECORD\*{7}LIB"),
        Format("jsonl", "records:read_lines", True, start=rb'\s*\{\s*".*\}\s*[\r\n]\s*\{'),
        Format("json", "records:read", True, start=rb'\s*(\[\s*[\[{]|\{\s*")'),
        Format("arff", "arff:read", True, start=rb"(?i)(\s*%[^\r\n]*+)*+\s*@relation\s"),
        Format(
            "libsvm",
            "libsvm:read",
            True,
            line=r"[+-]?[\d.][\d.eE+-]*(\s+(\d+|qid):[^\s:,;]+)++\s*(#.*)?",
        ),
        Format("text", "delimited:read", True, start=rb""),
    )
}
