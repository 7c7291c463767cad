import pytest
from workbooks import ods, xlsx

from perfectplay import InputError
from perfectplay.tables import read_table

CLASS = [["Name", "Group"], ["Lee, Ann", "B"], ["Zoë O'Neil", "A"], ["Max", "007"]]
TEXT = 'Name,Group\n"Lee, Ann",B\nZoë O\'Neil,A\nMax,007\n'
SEMICOLONS = "".join(f"{name};{group}\n" for name, group in CLASS)


def cells(table):
    return [table.names, *(row.cells[:2] for row in table.rows)]


@pytest.mark.parametrize(
    ("data", "notes"),
    [
        (TEXT, 0),
        (SEMICOLONS, 0),
        (SEMICOLONS.replace(";", "\t").encode("utf-16"), 0),
        ("sep=|\r\n" + SEMICOLONS.replace(";", "|"), 0),
        (TEXT.replace("\n", "\r\n,\r\n").encode("utf-8-sig"), 0),
        (TEXT.replace("Lee, Ann", "Lee,\nAnn"), 0),
        ("Algorithms, week 3\nTerm,2026\n\n" + TEXT, 2),
        ("a\nb\nc\nd, e\nf\n" + SEMICOLONS, 4),
        (TEXT + "Total: 3 students\nCount,3\n", 2),
        (xlsx(One=CLASS), 0),
        (ods(Empty=[], One=[["Class list"], [], *CLASS]), 1),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_table_of_text(data, notes):
    table = read_table(data, expect=["student", "name"])
    assert (cells(table), len(table.notes)) == (CLASS, notes)


def test_one_column_keeps_its_commas():
    table = read_table("Student\nLee, Ann\nKim, Bo\nMax", expect=["student"])
    assert cells(table) == [["Student"], ["Lee, Ann"], ["Kim, Bo"], ["Max"]]


@pytest.mark.parametrize(
    ("text", "header", "names", "rows"),
    [
        ("Ann\nBo\nCy", None, [], 3),
        ("Ann\nBo\nCy", True, ["Ann"], 2),
        ("My class\n\nAnn\nBo\nCy", None, [], 3),
        ("Title\nwho,id\nAnn,1\nBo,2", None, ["who", "id"], 2),
        ("Ann,1\nBo,2", None, [], 2),
        ("who,id\nAnn,1", False, [], 2),
    ],
)
def test_a_header_with_no_known_name(text, header, names, rows):
    table = read_table(text, header=header)
    assert (table.names, len(table.rows)) == (names, rows)


def test_choosing_a_column():
    table = read_table("Student ID,2,x,x\n1,2,3,4", header=True)
    assert [table.column(choice) for choice in ("student_id", "2", "3")] == [0, 1, 2]
    assert (table.find("name", "studentid"), table.find("name")) == (0, None)
    with pytest.raises(InputError, match=r"any of 3 \('x'\), 4"):
        table.column("x")
    with pytest.raises(InputError, match="the columns are 1"):
        table.column("5")


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_sheets_and_numbers(workbook):
    data = workbook(One=[[1]], Two=[[], [None, 0.1 + 0.2, 20261234.0, 1e-7, 1e23]])
    assert "such as 'Two'" in read_table(data).notes[0]
    for sheet in ("two", "2"):
        assert read_table(data, sheet=sheet).rows == [
            (2, ["", "0.3", "20261234", "0.0000001", str(10**23)])
        ]
    with pytest.raises(InputError, match="the sheets are 'One', 'Two'"):
        read_table(data, sheet="3")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("\n,,\n", "empty"),
        (TEXT.replace('"', ""), "Line 2, column 3"),
        (TEXT.replace('Ann"', "Ann"), "Line 2 is not a row"),
        (xlsx(One=CLASS)[:200], "damaged"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_refusals(data, words):
    with pytest.raises(InputError, match=words):
        read_table(data, expect=["name"])
