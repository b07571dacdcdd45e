"""`text export`, a translator's edits in other programs, and the way back in."""

import json

import openpyxl
import polib
import pytest

from files import FORMULA_STARTS, Csv, Po, Xlsx
from program import Pack, run

# Wordings that a file format, or a spreadsheet that opens it, could mistake for something else.
AWKWARD = {
    "plain": "Good morning.",
    "commas": "One, two; three",
    "quotes": '"Stop," she said, "now"',
    "backslashes": "C:\\new\\table \\",
    "two-lines": "First line\nsecond line",
    "blank-line": "Above\n\nbelow",
    "tab": "Left\tright",
    "formula": "=SUM(A1:A2)",
    "plus": "+3 morale",
    "minus": "-1 gold",
    "at": "@everyone",
    "truth": "TRUE",
    "exponent": "1E5",
    "date": "March 1",
    "markup": "<b>Bold</b> &amp; <i>not",
    "comment": "#, fuzzy",
    "keyword": 'msgstr "x"',
    "printf": "100%d %s",
    "unicode": "Zażółć 🐺 狼 שלום",
    "spaces": "Two  spaces\u00a0and\u3000more",
    "long": " ".join(["A long speech that a tool will wrap."] * 30),
    "007": "An id that looks like a number",
    "1.50": "An id that looks like a decimal",
    "same-wording": "Good morning.",
}


def speeches(wordings):
    """A pack whose event `speak` says the line with the given number."""
    lines = [
        f'    /// Note for {name}.\n    line {json.dumps(text, ensure_ascii=False)} id="{name}" number={number}'
        for number, (name, text) in enumerate(wordings.items())
    ]
    return "\n".join(
        ["actor mira", "barks speech (int)number {", *lines, "}", "event speak (int)number { say mira speech number }"]
    )


def spoken(pack, count=1):
    script = [{"language": "pl"}, *({"send": "speak", "args": {"number": number}} for number in range(count))]
    said = [outcome["args"] for answer in pack.play(script) for outcome in answer["outcomes"]]
    return {args["line"]: args["text"] for args in said}


def column(rows, name):
    return {row["id"]: row[name] for row in rows}


@pytest.fixture(params=[Csv, Xlsx, Po], ids=lambda kind: kind.suffix)
def kind(request):
    return request.param


def exported(folder, kind, wordings):
    pack = Pack(folder, speeches(wordings))
    file = folder / f"pl.{kind.suffix}"
    pack.export("pl", file)
    return pack, file


def translated(folder, kind, wordings, translations):
    pack, file = exported(folder, kind, wordings)
    kind.change(file, {name: {"translation": text} for name, text in translations.items()})
    pack.add_language("pl", file)
    return pack, file


def test_every_wording_is_exported_as_written_with_its_note(tmp_path, kind):
    _, file = exported(tmp_path, kind, AWKWARD)
    rows = kind.read(file)
    assert [(row["id"], row["source"]) for row in rows] == list(AWKWARD.items())
    assert {(row["translation"], row["status"]) for row in rows} == {("", "new")}
    assert all(f"Note for {row['id']}." in row["context"] for row in rows)


def test_every_translation_reaches_the_player_and_survives_another_export(tmp_path, kind):
    # Each line gets the next one's wording.
    wordings = list(AWKWARD.values())
    translations = dict(zip(AWKWARD, [*wordings[1:], "Dzień dobry."], strict=True))
    pack, file = translated(tmp_path, kind, AWKWARD, translations)
    assert spoken(pack, len(AWKWARD)) == translations

    pack.export("pl", file)
    assert column(kind.read(file), "translation") == translations
    assert set(column(kind.read(file), "status").values()) == {""}
    assert spoken(pack, len(AWKWARD)) == translations


@pytest.mark.parametrize("other", [Csv, Xlsx, Po], ids=lambda other: other.suffix)
def test_a_new_file_starts_from_the_translation_in_the_pack(tmp_path, kind, other):
    translations = {name: f"{text} po polsku" for name, text in AWKWARD.items()}
    pack, _ = translated(tmp_path, kind, AWKWARD, translations)
    copy = tmp_path / f"copy.{other.suffix}"
    pack.export("pl", copy)
    assert column(other.read(copy), "translation") == translations


def test_a_source_that_is_copied_as_its_translation_says_the_same(tmp_path, kind):
    wordings = {
        "apostrophe": "It's Mira's",
        "doubled": "Two '' of them",
        "opening": "'Tis the season",
        "guard": "'=not a formula",
        "braces": "A {{brace}} and '{{quoted}}'",
        "beside": "The '{number}' and {number}'s",
        "edges": "  Padded\n",
    }
    pack, file = exported(tmp_path, kind, wordings)
    sources = column(kind.read(file), "source")
    kind.change(file, {name: {"translation": f"{source}!"} for name, source in sources.items()})
    pack.add_language("pl", file)
    assert spoken(pack, len(wordings)) == {
        "apostrophe": "It's Mira's!",
        "doubled": "Two '' of them!",
        "opening": "'Tis the season!",
        "guard": "'=not a formula!",
        "braces": "A {brace} and '{quoted}'!",
        "beside": "The '5' and 5's!",
        "edges": "  Padded!\n",
    }


def test_a_reworded_text_is_marked_until_the_translator_clears_it(tmp_path, kind):
    pack, file = translated(tmp_path, kind, {"hello": "Hello."}, {"hello": "Cześć."})
    pack.edit("Hello.", "Hello there.")
    for _ in range(2):
        pack.export("pl", file)
        [row] = kind.read(file)
        assert (row["source"], row["previous source"], row["status"]) == ("Hello there.", "Hello.", "changed")
        assert spoken(pack) == {"hello": "Cześć."}

    kind.change(file, {"hello": {"status": "", "translation": "No cześć."}})
    pack.export("pl", file)
    [row] = kind.read(file)
    assert (row["translation"], row["status"]) == ("No cześć.", "")


def test_a_removed_text_keeps_its_translation_for_when_it_returns(tmp_path, kind):
    pack, file = translated(tmp_path, kind, {"hello": "Hello.", "bye": "Bye."}, {"hello": "Cześć.", "bye": "Pa."})
    pack.edit('line "Bye."', '/-line "Bye."')
    pack.export("pl", file)
    assert column(kind.read(file), "status") == {"hello": "", "bye": "unused"}

    pack.edit("/-line", "line")
    pack.export("pl", file)
    assert column(kind.read(file), "status") == {"hello": "", "bye": ""}
    assert spoken(pack, 2) == {"hello": "Cześć.", "bye": "Pa."}


def test_a_text_with_a_new_id_keeps_its_translation(tmp_path, kind):
    pack, file = translated(tmp_path, kind, {"hello": "Hello."}, {"hello": "Cześć."})
    pack.edit('id="hello"', 'id="greeting"')
    assert spoken(pack) == {"greeting": "Cześć."}
    pack.export("pl", file)
    assert [(row["id"], row["translation"], row["status"]) for row in kind.read(file)] == [("greeting", "Cześć.", "")]


def test_what_the_translator_adds_is_kept(tmp_path, kind):
    pack, file = exported(tmp_path, kind, {"hello": "Hello.", "bye": "Bye."})
    kind.change(file, {"bye": {"remark": "Formal, or not?\nAsk Ola."}})
    pack.export("pl", file)
    assert column(kind.read(file), "remark") == {"hello": "", "bye": "Formal, or not?\nAsk Ola."}


def test_a_second_export_changes_no_byte(tmp_path, kind):
    pack, file = exported(tmp_path, kind, AWKWARD)
    first = file.read_bytes()
    pack.export("pl", file)
    assert file.read_bytes() == first


@pytest.mark.parametrize(
    "broken", ["{number", "{nobody}", "{number, plural, one {raz} other {razy}}", "{number, date}"]
)
def test_a_broken_translation_is_an_error_in_its_file(tmp_path, kind, broken):
    pack, file = translated(tmp_path, kind, {"hello": "Hello.", "bye": "Bye."}, {"bye": broken})
    [error] = pack.errors()
    assert error["code"] == "bad-translation"
    assert file.name in error["file"]


def test_no_cell_of_a_csv_file_starts_a_formula(tmp_path):
    pack, file = translated(tmp_path, Csv, AWKWARD, AWKWARD)
    pack.export("pl", file)
    assert [cell for row in Csv.cells(file) for cell in row.values() if cell.startswith(FORMULA_STARTS)] == []


def test_a_workbook_holds_only_text_and_takes_what_is_typed_as_text(tmp_path):
    _, file = exported(tmp_path, Xlsx, AWKWARD)
    header, *rows = openpyxl.load_workbook(file).active.rows
    assert {cell.data_type for row in rows for cell in row if cell.value is not None} == {"s"}
    translation = [cell.value for cell in header].index("translation")
    assert {row[translation].number_format for row in rows} == {"@"}


def test_a_workbook_with_another_sheet_is_left_alone(tmp_path):
    pack, file = exported(tmp_path, Xlsx, {"hello": "Hello."})
    workbook = openpyxl.load_workbook(file)
    workbook.create_sheet("Glossary").append(["party", "drużyna"])
    workbook.save(file)
    before = file.read_bytes()
    assert run(*pack.export_command("pl", file)).returncode != 0
    assert file.read_bytes() == before


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "po"])
def test_a_file_that_is_no_translation_is_left_alone(tmp_path, suffix):
    file = tmp_path / f"prices.{suffix}"
    file.write_text("item,price\nwood,2\n")
    assert run(*Pack(tmp_path, speeches(AWKWARD)).export_command("pl", file)).returncode != 0
    assert file.read_text() == "item,price\nwood,2\n"


def test_a_po_file_names_its_language_and_encoding(tmp_path):
    _, file = exported(tmp_path, Po, {"hello": "Hello."})
    metadata = polib.pofile(str(file)).metadata
    assert (metadata["Language"], metadata["Content-Type"]) == ("pl", "text/plain; charset=UTF-8")
