import csv
import io

from perfectplay.tables import read_table
from perfectplay.teaching import Grade, Marks, Wrong, gradebook_csv, save_gradebook
from perfectplay.teaching.marks import of_class

NAMES = ["=1+1", " @SUM(A1)", "-Ann", "+31", "007", 'Lee, "Jo"', "נועה"]
GRADES = [Grade(name, 1, 2, ("=bad.", "Worse.")) for name in NAMES]


def test_no_cell_of_a_csv_is_a_formula():
    header, *rows = csv.reader(io.StringIO(gradebook_csv(GRADES)))
    assert header == ["student", "right", "total", "mistakes"]
    assert [row[0] for row in rows] == [f"'{name}" for name in NAMES[:4]] + NAMES[4:]
    assert rows[0][1:] == ["1", "2", "'=bad. Worse."]


def test_a_workbook_keeps_every_name_as_it_is(tmp_path):
    save_gradebook(GRADES, tmp_path / "grades.xlsx")
    table = read_table((tmp_path / "grades.xlsx").read_bytes(), expect=["student"])
    assert [row.cells[:3] for row in table.rows] == [[name.strip(), "1", "2"] for name in NAMES]


def test_only_a_file_that_needs_it_has_a_byte_order_mark(tmp_path):
    for grades, start in ((GRADES, b"\xef\xbb\xbfstudent"), (GRADES[:1], b"student")):
        save_gradebook(grades, tmp_path / "grades.csv")
        assert (tmp_path / "grades.csv").read_bytes().startswith(start)


def test_a_class_adds_up():
    bob = Marks(1, (Wrong("No.", {"question": 2}),), ("Late.",), untried=1)
    marks = of_class([("Ann", Marks(3)), ("Bob", bob)])
    assert marks.grades == (Grade("Ann", 3, 3), Grade("Bob", 1, 3, ("No.",)))
    assert (marks.right, marks.total, marks.notes) == (4, 6, ("Bob: Late.",))
    assert marks.to_dict()["wrong"] == [{"student": "Bob", "question": 2, "text": "Bob: No."}]
