import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from synthtrial.base.errors import UserError
from synthtrial.datasets.load import dataset_from_memory, read_frame


def text(frame, **options):
    return frame.to_csv(**{"index": False} | options)


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/clinic.csv", content)
        archive.writestr("__MACOSX/data/._clinic.csv", "x")
    return stream.getvalue()


def under_header(content, line):
    return content.replace("\n", f"\n{line}\n", 1)


def german(frame):
    marks = str.maketrans(",.", ".,")
    income = frame.income.map(lambda number: f"{number:,.2f}".translate(marks))
    return text(frame.assign(income=income), sep=";", decimal=",")


FORMS = {
    "plain": text,
    "semicolons and decimal commas": lambda f: text(f, sep=";", decimal=","),
    "quoted decimal commas": lambda f: text(f, decimal=","),
    "thousands": lambda f: text(f.assign(income=f.income.map("{:,.2f}".format))),
    "german thousands": german,
    "currency": lambda f: text(f.assign(income=f.income.map("${:,.2f}".format))),
    "units": lambda f: text(f.assign(größe=f.größe.map("{} cm".format))),
    "touching units": lambda f: text(f.assign(größe=f.größe.map("{}cm".format))),
    "fortran": lambda f: text(f.assign(größe=f.größe.map("{}D+00".format))),
    "runs of tabs": lambda f: (
        text(f, sep="\t", na_rep="?").replace("New York", '"New York"').replace("5\t", "5\t\t")
    ),
    "tabs": lambda f: text(f, sep="\t"),
    "bars": lambda f: text(f, sep="|"),
    "spaces": lambda f: text(f, sep=" ", na_rep="?").replace("0 ", "0   "),
    "all quoted": lambda f: text(f, quoting=csv.QUOTE_ALL),
    "single quotes": lambda f: text(f, quoting=csv.QUOTE_ALL, quotechar="'"),
    "spaces around cells": lambda f: text(f, na_rep="?").replace(",", " , "),
    "spaces before quotes": lambda f: text(f, quoting=csv.QUOTE_NONNUMERIC).replace(",", ", "),
    "NA": lambda f: text(f, na_rep="NA"),
    "dash": lambda f: text(f, na_rep="-"),
    "crlf": lambda f: text(f, lineterminator="\r\n"),
    "cr": lambda f: text(f, lineterminator="\r"),
    "doubled cr": lambda f: text(f, lineterminator="\r\r\n"),
    "no last newline": lambda f: text(f).rstrip(),
    "bom": lambda f: text(f).encode("utf-8-sig"),
    "utf-16": lambda f: text(f, sep="\t").encode("utf-16"),
    "windows": lambda f: text(f).encode("cp1252"),
    "title": lambda f: "Clinic export\n\n" + text(f),
    "padded title": lambda f: "Clinic,,,,,,\nRows:,40,,,,,\n,,,,,,\n" + text(f),
    "title as wide as the table": lambda f: "a,b,c,d,e,f,g\n" + text(f),
    "sep line": lambda f: "sep=;\n" + text(f, sep=";"),
    "comments": lambda f: "# one, two\n" + under_header(text(f), "# three") + "# end\n",
    "commented header": lambda f: "# " + text(f),
    "row of units": lambda f: under_header(text(f), "cm,EUR,,,,mg,"),
    "footer": lambda f: text(f) + "\nSource: the clinic\n",
    "totals": lambda f: text(f) + "Total,1,2,3,4,5,6\n",
    "empty rows": lambda f: text(f).replace("ill\n", "ill\n\n,,,,,,\n"),
    "empty columns": lambda f: text(f, lineterminator=",,,\n"),
    "a comma after each row but the header": lambda f: text(f, lineterminator=",\n").replace(
        ",\n", "\n", 1
    ),
    "saved index": lambda f: text(f, index=True),
    "row names as R writes them": lambda f: text(f, index=True, index_label=False),
    "excel's truth values": lambda f: text(f).replace("True", "TRUE").replace("False", "FALSE"),
    "gzip": lambda f: gzip.compress(text(f).encode()),
    "bz2": lambda f: bz2.compress(text(f).encode()),
    "xz": lambda f: lzma.compress(text(f).encode()),
    "zstd": lambda f: pa.compress(text(f).encode(), "zstd", asbytes=True),
    "zip": lambda f: zipped(text(f)),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_give_the_clean_result(form, clinic, load, assert_same):
    assert_same(load(FORMS[form](clinic)), dataset_from_memory("clinic", clinic, "label"))


def test_the_clean_result_is_the_table(clinic, load):
    dataset = load(text(clinic))
    assert dataset.columns == tuple(clinic.columns[:-1])
    assert dataset.categories == {3: ("Köln", "New York", "Paris"), 4: ("False", "True")}
    np.testing.assert_array_equal(dataset.values[:, [0, 1, 2, 5]], clinic.iloc[:, [0, 1, 2, 5]])
    assert [dataset.categories[3][int(code)] for code in dataset.values[:, 3]] == list(clinic.city)
    assert [dataset.classes[code] for code in dataset.labels] == list(clinic.label)


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": " ", "na_rep": "?"}])
@pytest.mark.parametrize("title", ["", "Clinic export\n"])
def test_a_file_without_a_header_keeps_its_first_row(options, title, clinic, load, assert_same):
    found = load(title + text(clinic, header=False, **options), label=7)
    assert_same(found, load(text(clinic)), names=False)


def test_a_sparse_first_row_is_not_taken_for_a_title(clinic, load):
    clinic = clinic.astype({"visits": float, "smoker": object})
    clinic.iloc[0, 1:6] = None
    assert len(load(text(clinic, header=False), label=7).labels) == 40


@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_words_only(header, clinic, load):
    assert len(load(text(clinic[["city", "smoker", "label"]], header=header), label=3).labels) == 40


def test_numbers_as_column_names(load):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.random((30, 6))).assign(kind=rng.integers(0, 2, 30))
    assert len(load(text(frame.set_axis(range(7), axis=1)), label=7).labels) == 30
    assert (
        len(load(text(frame.set_axis([*range(400, 412, 2), "kind"], axis=1)), label=7).labels) == 30
    )
    years = text(frame.set_axis(range(2000, 2007), axis=1))
    with pytest.raises(UserError, match=r"line 1 holds column names or data.*`header`"):
        load(years, label=7)
    assert len(load(years, label="2006", header=True).labels) == 30


@pytest.mark.parametrize(
    ("cell", "delimiter", "decimal", "number"),
    [('"1,234"', ",", ".", 1234), ('"1,234"', ",", ",", 1.234), ("1.234", ";", ",", 1234)],
)
def test_an_ambiguous_mark_asks_for_decimal(cell, delimiter, decimal, number, load):
    content = f"x{delimiter}label\n" + f"{cell}{delimiter}a\n7{delimiter}b\n" * 2
    with pytest.raises(UserError, match=r"decimals or thousands\. Set `decimal`"):
        load(content)
    assert load(content, decimal=decimal).values[0, 0] == number


@pytest.mark.parametrize("column", ["größe", "visits"])
@pytest.mark.parametrize("row", [0, 11, 39])
def test_a_stray_word_is_named_with_its_row(column, row, clinic, load):
    clinic[column] = clinic[column].astype(object)
    clinic.loc[row, column] = "oops"
    with pytest.raises(UserError, match=rf'"{column}".*"oops" in row {row + 1} \(line {row + 2}\)'):
        load(text(clinic))
    assert column not in load(text(clinic), drop=column).columns
    dataset = load(text(clinic), missing=["oops"])
    assert np.isnan(dataset.values[row, dataset.columns.index(column)])


def test_a_stray_word_far_down_a_long_file(load):
    lines = ["x,y,label", *(f"{row}.5,1.25,{row % 2}" for row in range(90_000))]
    lines[80_000] = "n.d.,1.25,1"
    with pytest.raises(UserError, match=r'"n.d." in row 80000 \(line 80001\)'):
        load("\n".join(lines))


def test_a_few_numbers_among_common_words_are_categories(clinic, load):
    dataset = load(text(clinic.assign(visits=["2", "4", "more", "2"] * 10)))
    assert dataset.categories[2] == ("2", "4", "more")
    assert any('"visits" holds both numbers and words' in note for note in dataset.notes)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda line: line + ",7", "line 6 has 8 cells"),
        (lambda line: line.split(",", 1)[1], "line 6 has 6 cells"),
        (lambda line: "a remark", "line 6 has 1 cell"),
        (lambda line: ',"'.join(line.rsplit(",", 1)), "line 6 opens a quote"),
    ],
)
def test_a_damaged_line_is_named(damage, message, clinic, load):
    lines = text(clinic).splitlines()
    lines[5] = damage(lines[5])
    with pytest.raises(UserError, match=message):
        load("\n".join(lines))


def test_a_cell_may_span_lines(clinic, load, assert_same):
    assert_same(load(text(clinic.replace("New York", "New\nYork"))), load(text(clinic)))


def test_missing_replaces_the_usual_words_and_takes_numbers(load):
    content = "x,region,label\n-999.0,NA,a\n2.5,EU,a\n3.5,NA,b\n4.5,EU,b\n"
    dataset = load(content, missing=[-999])
    assert dataset.categories == {1: ("EU", "NA")}
    assert np.isnan(dataset.values).sum() == 1


def test_another_encoding_can_be_named(clinic, load):
    content = text(clinic.rename(columns={"größe": "рост"}).replace("Köln", "Омск")).encode(
        "cp1251"
    )
    assert load(content, encoding="cp1251").columns[0] == "рост"
    with pytest.raises(UserError, match="Set `encoding`"):
        load(content, encoding="utf-8")


def test_utf_16_without_its_mark_must_be_named(clinic, load, assert_same):
    content = text(clinic).encode("utf-16-le")
    with pytest.raises(UserError, match="set `encoding` to utf-16-le"):
        load(content)
    assert_same(load(content, encoding="utf-16-le"), load(text(clinic)))


def test_long_identifiers_stay_apart_as_groups(clinic, load):
    for start in (10**17, 10**24):
        subjects = [str(start + row // 2) for row in range(40)]
        assert load(text(clinic.assign(who=subjects)), group="who").groups.max() == 19


@settings(
    max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(
    seed=st.integers(0, 10**6),
    kinds=st.lists(st.sampled_from(["float", "whole", "word"]), min_size=1, max_size=6),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|.", ",,"]),
    header=st.booleans(),
    numeric_label=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_random_tables_survive_saving(
    seed, kinds, marks, header, numeric_label, encoding, load, assert_same
):
    rng = np.random.default_rng(seed)
    draw = {
        "float": lambda: rng.normal(0, 50, 40).round(2),
        "whole": lambda: rng.integers(-5, 20, 40),
        "word": lambda: rng.choice(["café", "tea room", "ß"], 40),
    }
    frame = pd.DataFrame({f"c{at}": draw[kind]() for at, kind in enumerate(kinds)})
    frame["y"] = rng.choice([0, 1] if numeric_label else ["no", "yes"], 40)
    content = text(frame, sep=marks[0], decimal=marks[1], header=header).encode(encoding)
    found = load(content, label=len(kinds) + 1)
    assert_same(found, dataset_from_memory("clinic", frame, "y"), names=header)


def test_dashes_in_a_long_column_are_empty_cells(load):
    cells = np.where(np.arange(12_000) % 7, np.arange(12_000) / 8, np.nan)
    dataset = load(text(pd.DataFrame({"x": cells, "label": np.arange(12_000) % 2}), na_rep=" -"))
    np.testing.assert_array_equal(dataset.values[:, 0], cells)


def test_none_is_a_class_among_codes(clinic, load):
    dataset = load(text(clinic.assign(label=["none", "1", "2", "none"] * 10)))
    assert (dataset.classes, len(dataset.labels)) == (("1", "2", "none"), 40)


def test_an_unknown_delimiter_is_asked_for(clinic, load, assert_same):
    content = text(clinic.drop(columns="city"), sep=":")
    with pytest.raises(UserError, match=r"one column.*Set `delimiter`"):
        load(content)
    assert_same(load(content, delimiter=":"), load(content.replace(":", ",")))


def test_a_minus_after_a_fraction_is_its_sign(tmp_path):
    (tmp_path / "t.csv").write_text("x,label\n1.5-,a\n2.25,b\n0.5-,a\n3.5-,b\n")
    assert read_frame(tmp_path / "t.csv")["x"].tolist() == [-1.5, 2.25, -0.5, -3.5]
