import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olslab.errors import InputError
from olslab.tables import as_numbers, as_times, limits, read_file, read_table

CLEAN = """date,site,load,count
2024-01-05,Zürich,1.5,1200
2024-01-13,Leeds,-2.25,980
2024-02-01,Malmö,,15000
"""
EXPECTED = pd.DataFrame(
    {
        "date": ["2024-01-05", "2024-01-13", "2024-02-01"],
        "site": ["Zürich", "Leeds", "Malmö"],
        "load": [1.5, -2.25, np.nan],
        "count": [1200, 980, 15000],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_table(path, **options)

    return read


@pytest.fixture
def file(tmp_path):
    def file(content, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(content.encode(encoding))
        return read_file(tmp_path / "table.csv", **options)

    return file


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return workbook


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "decimal commas": GERMAN,
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-2.25", '"-2,25"'),
    "thousands points": GERMAN.replace("1200", "1.200").replace("15000", "15.000"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("15000", '"15,000"'),
    "thousands spaces": GERMAN.replace("15000", "15\u00a0000"),
    "sep line": "sep=;\r\n" + GERMAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Loads by site\n\n" + CLEAN,
    "padded title": "Loads by site,,,\n,,,\n" + CLEAN,
    "title with commas": "Loads, by site, by day, 2024\n" + CLEAN,
    "export details": "Exported:,2024-03-01\nBy:,the logger\n" + CLEAN,
    "comments": "# one, two, three, four\n# five\n" + CLEAN,
    "group names": "where,,what,\n" + CLEAN,
    "units": f"{HEADER}\n,,kg,pieces\n{BODY}",
    "one unit": f"{HEADER}\n,,$,\n{BODY}",
    "no units": f"{HEADER}\n,,-,-\n{BODY}",
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "thousands of empty columns": CLEAN.replace("\n", "," * 3000 + "\n"),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "space before quotes": CLEAN.replace(",Leeds", ', "Leeds"'),
    "NA": CLEAN.replace(",,", ",NA,"),
    "dash": CLEAN.replace(",,", ",-,"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "minus sign": CLEAN.replace("-2.25", "−2.25"),
    "currency": CLEAN.replace("1.5", "$1.50").replace("-2.25", "-$2.25"),
    "totals": CLEAN + "Total,,-0.75,17180\n",
    "footnote": CLEAN + "\nSource: the logger\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "separate accents": CLEAN.replace("ü", "u\u0308"),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_clean_frame(read, form):
    pd.testing.assert_frame_equal(read(SAVED[form]), EXPECTED, check_exact=True)


@pytest.mark.parametrize(
    ("encoding", "names", "guess"),
    [
        ("utf-8", ["ÉÈ O’Brien", "Søren €"], None),
        ("utf-8", ["ŷ", "β₀", "CO₂ (mg/m³)"], None),
        ("utf-8", ["coding: cp1251", "東京"], None),
        ("utf-8-sig", ["Søren", "Тверь"], None),
        ("utf-16", ["Søren", "Тверь"], None),
        ("cp1252", ["Sinéad O’Brien", "Søren €"], "Western"),
        ("cp1252", ["25 °C", "O’Brien"], "Western"),
        ("cp1252", [*["Ann Lee"] * 500, "José Núñez"], "Western"),
        ("cp1251", ["Тверь", "Омск", "Київ"], "Cyrillic"),
    ],
)
def test_encodings(file, encoding, names, guess):
    table = file("name;x\n" + "".join(f"{name};1,5\n" for name in names), encoding)
    assert table.frame.to_dict("list") == {"name": names, "x": [1.5] * len(names)}
    assert [guess in note for note in table.notes] == ([True] if guess else [])


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Größe"), ("cp1251", "Рост")])
def test_a_header_shows_the_encoding_of_a_table_of_numbers(read, encoding, name):
    assert list(read(f"{name},y\n" + "1.5,2.25\n" * 500, encoding)) == [name, "y"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("x,y\n1,2\n3,4\n\n", [1, 2]),
        ("x,y\n1,2\n\n,\nNA,NA\n3,4\nNA,\n", [1, 4, 5, 6]),
        ("x,y\n1,2\n  \n,\nNA,NA\n3,4\nNA\n", [1, 4, 5, 6]),
        ("x,y\nNA,NA\n$1,$2\n$3,$4\n", [1, 2, 3]),
        ("x\n1\n\nNA\n2\n", [1, 3, 4]),
        ("Loads\n\nx,y\nkg,m\nNA,NA\n1,2\n\n3,4\nTotal,6\n", [2, 3, 5]),
        ("sep=;\nx;y\n\n1;2\n3;4\n", [2, 3]),
        ('x,"y\n(kg)"\n1,2\n\n3,4\n', [1, 3]),
        ('x,y\n1,"a\n\nb"\n\n2,c\n', [1, 3]),
    ],
)
def test_rows_have_the_files_own_numbers(file, content, rows, ending):
    assert file(content.replace("\n", ending)).frame.index.tolist() == rows


def test_a_row_of_na_stays(read):
    expected = pd.DataFrame({"x": [1, np.nan, 3], "site": ["a", None, "b"]})
    pd.testing.assert_frame_equal(read("x,site\n1,a\nNA,NA\n,\n3,b\n"), expected)


def test_a_stray_cell_is_named_by_the_files_row(file):
    with pytest.raises(InputError, match="'oops' in row 4,"):
        as_numbers(file("x,y\n1,2\n\n3,4\n5,oops\n").frame["y"])


NOTED = {
    "title": "above the header was left out as a title or notes: 'Loads by site'.",
    "export details": "2 rows above the header were left out as a title or notes: 'Exported:, ",
    "group names": "'where, what'",
    "units": "Row 1 was left out, because it looks like a row of units: 'kg, pieces'.",
    "totals": "Row 4 was left out, because it looks like a row of totals: 'Total, -0.75, 17180'.",
    "footnote": "Row 5 was left out, because it looks like a note: 'Source: the logger'.",
}


@pytest.mark.parametrize("form", NOTED)
def test_what_is_left_out_is_quoted(file, form):
    (note,) = file(SAVED[form]).notes
    assert NOTED[form] in note


@pytest.mark.parametrize("form", ["clean", "empty rows", "empty columns", "sep line", "NA"])
def test_what_holds_nothing_needs_no_note(file, form):
    assert file(SAVED[form]).notes == []


def test_a_first_row_of_words_does_not_vanish_silently(file):
    (note,) = file("name,x,y\nAnn,absent,absent\nBo,1,2\nCy,3,4\n").notes
    assert "'Ann, absent, absent'" in note


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x,y\n1.234,2.500\n3.125,4.750\n", {"x": [1.234, 3.125], "y": [2.5, 4.75]}),
        ("x\ty\n1.234\t2\n3.125\t4\n", {"x": [1.234, 3.125], "y": [2, 4]}),
        ("x;y\n1,234;2\n3,125;4\n", {"x": [1.234, 3.125], "y": [2, 4]}),
        ("x;y\n1.234;0.5\n3;4\n", {"x": [1.234, 3], "y": [0.5, 4]}),
        ("a, kg;b, m\n1,5;2,5\n3,5;4,5\n", {"a, kg": [1.5, 3.5], "b, m": [2.5, 4.5]}),
        ("x,tags\n1,a;b\n2,c;d\n", {"x": [1, 2], "tags": ["a;b", "c;d"]}),
        ("x\n1,5\n2,25\n3\n", {"x": [1.5, 2.25, 3]}),
        ("Rig,B\nRuns,5\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Readings\nx\n1\n2\n", {"x": [1, 2]}),
        ("x,y\n12.5%,TRUE\n7%,false\n", {"x": [0.125, 0.07], "y": [1, 0]}),
        (",y\n0,5\n1,7\n", {"Unnamed: 0": [0, 1], "y": [5, 7]}),
        ("0,1\n5,9\n7,3\n", {"0": [5, 7], "1": [9, 3]}),
        ("# x y\n1.5 2\n3 4\n", {"x": [1.5, 3], "y": [2, 4]}),
        ('x,"y\n(kg)"\n1,"a\nb"\n2,c\n', {"x": [1, 2], "y\n(kg)": ["a\nb", "c"]}),
        ("x,y\n9007199254740993,None\n1,a\n", {"x": [2**53 + 1, 1], "y": ["None", "a"]}),
        ("x,y\nTotal,1\na,2\nTotal,3\n", {"x": ["Total", "a", "Total"], "y": [1, 2, 3]}),
        ("x,y\n1,oops\n2,3\n4,5\n", {"x": [1, 2, 4], "y": ["oops", "3", "5"]}),
        ("x,y\n\n1,oops\n2,3\n4,5\n", {"x": [1, 2, 4], "y": ["oops", "3", "5"]}),
    ],
)
def test_values(read, content, expected):
    assert read(content).to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n\n;\n980;1\n1.020;2\n", "'x' has '1.020' in row 4.*thousands separator"),
        ('x,y\n"1,020",1\n"2,500",2\n', "'1,020' in row 1"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Row 2 .* has 3 values"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Row 1 .* has 4 values"),
        ('x,y\n1,"a\n2,b\n3,c\n', "Line 2 .* quotation mark"),
        ('x,y\n1,"a\n2,b\n3,"c\n4,d\n', "Line 2 .* quotation mark"),
        ("1.5,2\n3,4\n5,6\n", "Line 1 .* header"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a table"),
        (b"\xef\xbb\xbf", "empty"),
        (b"\xff\xfe", "empty"),
        (b"x,y\n\x81\x98,1\n", "known encoding"),
        (b"\xd0\xcf\x11\xe0", r"\.xls"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short PAR1", "damaged"),
        (",".join(["x"] * 2001) + "\n", "2,001 columns"),
        (",".join(["name"] * 400_000), "columns|too long"),
    ],
    ids=lambda value: repr(value[:25]),
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")


def test_a_late_word_among_decimal_commas_is_named_only_when_used(read):
    frame = read("x;y\n" + "1,5;2,25\n" * 300 + "kaputt;3\n")
    assert frame["y"].tolist() == [2.25] * 300 + [3]
    with pytest.raises(InputError, match="'x' has 'kaputt' in row 301"):
        as_numbers(frame["x"])


def test_what_follows_the_sample_still_counts(read):
    frame = read("x;y\n" + "1;1.250\n" * 300 + "2,5;3\n")
    assert frame.to_dict("list") == {"x": [1] * 300 + [2.5], "y": [1250] * 300 + [3]}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,name\n00123,NA\n7,Null\n8\n", {"id": ["00123", "7", "8"], "name": ["NA", "Null", ""]}),
        ("id\n00123\n\nNA\n", {"id": ["00123", "NA"]}),
        ("Class list\nid\n00123\n00124\n", {"id": ["00123", "00124"]}),
        ("Class list for autumn\n\nid\nann\nbo\n", {"id": ["ann", "bo"]}),
        ("Full name\n\nAnn Lee\nLi, Bo\nCy Oh\n", {"Full name": ["Ann Lee", "Li, Bo", "Cy Oh"]}),
        (
            "Class list\n\nid;name\na;Lee, Ann\nb;Li, Bo\n",
            {"id": ["a", "b"], "name": ["Lee, Ann", "Li, Bo"]},
        ),
        ("Course:,Stats\nid,name\n\na,Ann\nb,Bo\n", {"id": ["a", "b"], "name": ["Ann", "Bo"]}),
        ("Stats 101, Autumn\n\nid,name\na,Ann\n", {"id": ["a"], "name": ["Ann"]}),
        ("id,name\na,Ann\nsum,Su Min\n", {"id": ["a", "sum"], "name": ["Ann", "Su Min"]}),
        ("#,name\n1,Ann\n", {"#": ["1"], "name": ["Ann"]}),
        ("id,name\n\na1,Ann\n2,Bo\n3,Cy\n", {"id": ["a1", "2", "3"], "name": ["Ann", "Bo", "Cy"]}),
        ("id,name\na\nb\nc,Cy\n", {"id": ["a", "b", "c"], "name": ["", "", "Cy"]}),
        (
            "name,id\nAnn,a\nEva dalla Costa,\n",
            {"name": ["Ann", "Eva dalla Costa"], "id": ["a", ""]},
        ),
    ],
)
def test_text_keeps_every_cell(read, content, expected):
    assert read(content, text=True).to_dict("list") == expected


def test_a_workbook_with_a_cover_a_title_and_a_margin(workbook):
    path = workbook(
        Cover=[["Loads"], ["Author", "the logger"]],
        Data=[
            ["Loads by site"],
            [],
            [None, "day ", "load", "typed"],
            [None, datetime.date(2024, 1, 5), 1.234, "1,5"],
            [None, datetime.datetime(2024, 1, 6, 12), 980, "2,25"],
        ],
    )
    frame = read_table(path)
    assert list(frame) == ["day", "load", "typed"]
    assert as_times(frame["day"]).tolist() == [1704412800, 1704542400]
    assert frame["load"].tolist() == [1.234, 980]
    assert frame["typed"].tolist() == [1.5, 2.25]
    sheet, title = read_file(path).notes
    assert "Sheet 'Cover', which starts with 'Loads'," in sheet
    assert "'Loads by site'" in title


def test_a_workbook_counts_empty_rows_and_reports_a_late_remark(workbook):
    table = read_file(workbook(Data=[["x", "y"], [], *[[1, 5]] * 250, [2, 7, None, "check"]]))
    assert table.frame.index.tolist() == list(range(2, 253))
    (note,) = table.notes
    assert "'check' in row 252" in note


def test_stored_numbers_do_not_settle_a_typed_one(workbook):
    with pytest.raises(InputError, match="'1,234' in row 2"):
        read_table(workbook(Data=[["x", "y"], [1.5, 1], ["1,234", 2]]))


def test_two_sheets_of_data_are_ambiguous(workbook):
    rows = [["x", "y"], [1, 5], [3, 4]]
    with pytest.raises(InputError, match="'Old', 'New'"):
        read_table(workbook(Old=rows, New=rows))


def test_ids_keep_the_zeros_that_excel_shows(workbook):
    path = workbook(Roster=[["id", "name"], [123, "NA"], ["007", None]])
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = "00000"
    book.save(path)
    expected = {"id": ["00123", "007"], "name": ["NA", ""]}
    assert read_table(path, text=True).to_dict("list") == expected


def test_parquet_keeps_a_named_index(tmp_path):
    path = tmp_path / "table.parquet"
    EXPECTED.set_index("date").to_parquet(path)
    pd.testing.assert_frame_equal(read_table(path), EXPECTED)
    assert read_table(path, text=True)["load"].tolist() == ["1.5", "-2.25", ""]


def test_parquet_keeps_a_missing_row_and_reports_unnamed_labels(tmp_path):
    pd.DataFrame({"x": [1, None, 3]}, index=["a", "b", "c"]).to_parquet(tmp_path / "table.parquet")
    table = read_file(tmp_path / "table.parquet")
    assert table.frame["x"].isna().to_dict() == {1: False, 2: True, 3: False}
    assert table.notes == ["The row labels, which start with 'a', were left out."]


def test_sizes_past_the_limits_are_refused(read, workbook, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARQUET_UNPACKED_BYTES", 50_000)
    pd.DataFrame({"x": ["a" * 100] * 1000}).to_parquet(tmp_path / "table.parquet")
    with pytest.raises(InputError, match="unpacked"):
        read_table(tmp_path / "table.parquet")
    monkeypatch.setattr(limits, "MAX_WORKBOOK_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(workbook(Data=[["x"], [1]]))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="bytes, and the limit is 10"):
        read(CLEAN)


FLOATS = st.floats(allow_nan=False, allow_infinity=False)
WORDS = st.sampled_from(["north", "a, b", "c; d", 'a 5" pipe', "Zoë"])


@given(
    rows=st.lists(st.tuples(FLOATS, WORDS, st.integers(-(10**12), 10**12)), max_size=8),
    style=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", ",,", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Results\n", "Results, week 3\n\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_any_saved_table_comes_back_exactly(tmp_path_factory, rows, style, encoding, title, ending):
    frame = pd.DataFrame([*rows, (0.5, "south", 1)], columns=["x", "site", "count"])
    text = frame.to_csv(sep=style[0], decimal=style[1], index=False, lineterminator=ending)
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes((title + text).encode(encoding))
    pd.testing.assert_frame_equal(read_table(path), frame, check_exact=True)
