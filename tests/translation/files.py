"""A translator's files, read and written by libraries that share no code with Tagalong.

A row is a dict with at least `id`, `source`, `translation`, `status` and `previous source`.
"""

import csv

import openpyxl
import polib

from program import output_of

FORMULA_STARTS = ("=", "+", "-", "@")


class Csv:
    suffix = "csv"

    @staticmethod
    def cells(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, strict=True))

    @classmethod
    def read(cls, path):
        def unguarded(cell):
            return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell

        return [{name: unguarded(cell) for name, cell in row.items()} for row in cls.cells(path)]

    @staticmethod
    def write(path, rows):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
            writer.writeheader()
            writer.writerows(rows)

    @classmethod
    def change(cls, path, changes):
        cls.write(path, [row | changes.get(row["id"], {}) for row in cls.cells(path)])


class Xlsx:
    suffix = "xlsx"

    @staticmethod
    def read(path):
        header, *rows = openpyxl.load_workbook(path).active.values
        return [{name: cell or "" for name, cell in zip(header, row, strict=True)} for row in rows]

    @staticmethod
    def change(path, changes):
        workbook = openpyxl.load_workbook(path)
        sheet = workbook.active
        header = [cell.value for cell in sheet[1]]
        for row in list(sheet.iter_rows(min_row=2)):
            for name, text in changes.get(row[header.index("id")].value, {}).items():
                if name not in header:
                    header.append(name)
                    sheet.cell(1, len(header), name)
                cell = sheet.cell(row[0].row, header.index(name) + 1, text)
                cell.data_type = "s"
        workbook.save(path)


class Po:
    suffix = "po"

    @staticmethod
    def read(path):
        output_of("msgfmt", "--check", "--output-file", path.with_suffix(".mo"), path)
        return [
            {
                "id": entry.msgctxt,
                "source": entry.msgid,
                "translation": entry.msgstr,
                "status": "unused" if entry.obsolete else "changed" if entry.fuzzy else "" if entry.msgstr else "new",
                "previous source": entry.previous_msgid or "",
                "context": entry.comment,
                "remark": entry.tcomment,
            }
            for entry in polib.pofile(str(path))
        ]

    @staticmethod
    def change(path, changes):
        catalogue = polib.pofile(str(path))
        for entry in catalogue:
            change = changes.get(entry.msgctxt, {})
            entry.msgstr = change.get("translation", entry.msgstr)
            entry.tcomment = change.get("remark", entry.tcomment)
            if change.get("status") == "":
                entry.flags.remove("fuzzy")
        catalogue.save()
        # gettext then wraps and escapes it in its own way.
        output_of("msgcat", "--width", 40, "--output-file", path, path)
