import pytest

from benchmarks import reading_sheet


@pytest.fixture
def sheet(tmp_path):
    texts = {"news": 'He said "go" twice.\n\nIt cost\n$5 then.\n', "recipes": "- Add 2 eggs.\n"}
    for kind, text in texts.items():
        (tmp_path / "texts" / kind).mkdir(parents=True)
        (tmp_path / "texts" / kind / "a.txt").write_text(text)
    assert reading_sheet.write(tmp_path / "texts", tmp_path / "sheet.tsv", 100) == 3
    return tmp_path / "sheet.tsv"


def mark(sheet, misread):
    title, *rows = sheet.read_text("utf-8").splitlines()
    marked = [row + (misread if "$5" in row else "-") for row in rows]
    sheet.write_text("\n".join([title, *marked]), "utf-8")


def test_marks_are_counted_by_kind(sheet):
    assert "five[F AY1 V] dollars[" in sheet.read_text("utf-8")
    mark(sheet, "$5 then")
    news, recipes, both = reading_sheet.rates(sheet)
    assert news[:3] == ("news", 8, 250)
    assert recipes == ("recipes", 3, 0, 1000)
    assert both.per_thousand == pytest.approx(2000 / 11)


@pytest.mark.parametrize(("misread", "message"), [("", "no mark"), ("five", "not in the passage")])
def test_a_sheet_that_is_badly_marked_is_not_counted(sheet, misread, message):
    mark(sheet, misread)
    with pytest.raises(SystemExit, match=message):
        reading_sheet.rates(sheet)


def test_a_mark_does_not_outlive_the_reading_that_it_judged(sheet):
    mark(sheet, "-")
    sheet.write_text(sheet.read_text("utf-8").replace("F AY1 V", "F IH1 V"), "utf-8")
    with pytest.raises(SystemExit, match="read differently"):
        reading_sheet.rates(sheet)
    assert reading_sheet.write(sheet.parent / "texts", sheet, 100) == 1
