import pytest

from intently.analysis.csv_text import read_rows, write_rows
from intently.analysis.errors import IntentlyError

CLEAN = 'id,text\n1,"Twice, again"\n2,"Two\nlines"\n'
ROWS = [{"id": "1", "text": "Twice, again"}, {"id": "2", "text": "Two\nlines"}]
SEMICOLONS = 'id;text\n1;Twice, again\n2;"Two\nlines"\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\r\n" + SEMICOLONS,
        "sep=|\n" + SEMICOLONS.replace(";", "|"),
        "\n,\n" + CLEAN + ",\n \n",
        "Tickets\n" + CLEAN,
        f"```csv\n{CLEAN}```",
        'id, text\n1, "Twice, again"\n2, "Two\nlines"\n',
        "Tickets,\n" + CLEAN,
        "Tickets\nof May\n\n" + CLEAN,
        "Tickets, May\n" + SEMICOLONS,
        ' id , text,,\n1,"Twice, again",,\n2,"Two\nlines",,\n',
        ',id,text\n,1,"Twice, again"\n,2,"Two\nlines"\n',
    ],
)
def test_csv_as_people_save_it_gives_the_clean_rows(text):
    assert read_rows(text) == ROWS


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", []),
        ("a,b\n", []),
        ("a,b\n1\n", [{"a": "1", "b": ""}]),
        ("a;b\n1,5;2,5\n", [{"a": "1,5", "b": "2,5"}]),
        ("text\nx; y\nz\n", [{"text": "x; y"}, {"text": "z"}]),
        ("a\n'tis\n", [{"a": "'tis"}]),
    ],
)
def test_small_tables(text, rows):
    assert read_rows(text) == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,a\n1,2\n", "the name 'a' 2 times"),
        ("a,,c\n1,2,3\n", "Column 2 .* no name"),
        (",a\n0,x\n1,y\n", "Column 1 .* no name"),
        ("a,b\n1,2\n1,2,3\n", "line 3 has 3 cells, but the header on line 1 has 2"),
        ("text\nHello, you\nBye, you\n", "line 2 has 2 cells"),
        ('a,b\n1,"x\n2,y\n', "line 2 has a quote that is never closed"),
        ('a,b\n1,"x" y\n', "line 2 has a quote that is followed by more text"),
        ("price\n1,5\n2,5\n", "line 2 has 2 cells"),
        ("text\nx\n\na,b\n", "line 4 has 2 cells"),
        ("a\0,\0b\0", "UTF-8"),
    ],
)
def test_a_broken_table_names_the_cause(text, cause):
    with pytest.raises(IntentlyError, match=cause):
        read_rows(text)


def test_the_columns_are_all_keys_and_a_formula_stays_text():
    rows = [{"a": "=1+1", "b": -2}, {"b": None, "c": [True, "é"]}]
    assert write_rows(rows) == 'a,b,c\n\'=1+1,-2,\n,,"[true,""é""]"\n'


@pytest.mark.parametrize(
    "cell", ["=A1", "'=A1", "-1.10", "'-1", "@x", "\tx", "\rx", "a;b", 'a"b', "x" * 200_000], ids=len
)
def test_what_is_written_is_read_back(cell):
    for rows in ([{"=k": cell}] * 2, [{"k": cell, "l": cell}]):
        assert read_rows(write_rows(rows)) == rows
