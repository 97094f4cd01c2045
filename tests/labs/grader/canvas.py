"""Reads a Canvas gradebook export, and gives the rows of a file that Canvas imports."""

import csv
import io
import re
from pathlib import Path

from command import Stop
from lab import Lab
from submissions import Student

MOST_ROSTER_BYTES = 16 << 20


def read_table(path: Path) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with its line number."""
    if not path.is_file():
        raise Stop(f"ROSTER is '{path}', and there is no such file")
    if path.stat().st_size > MOST_ROSTER_BYTES:
        raise Stop(f"{path} is over {MOST_ROSTER_BYTES >> 20} MB")
    try:
        text = path.read_text("utf-8-sig").lstrip()
        # Canvas writes semicolons where the comma is the decimal mark.
        delimiter = ";" if re.match(r"[^,\n]*;", text) else ","
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except UnicodeDecodeError as fault:
        raise Stop(f"{path} is not in UTF-8; export it from Canvas again") from fault
    except csv.Error as fault:
        raise Stop(f"{path} is not valid CSV: {fault}") from fault
    return [(line, row) for line, row in rows if any(row)]


class Roster:
    def __init__(self, path: Path, lab: Lab, assignment: str) -> None:
        (_, header), *rows = read_table(path) or [(0, [])]
        # Canvas wants the columns from the name to Section back, in their order.
        self.columns = header[:header.index("Section") + 1] if "Section" in header else []
        if (self.columns[:2] != ["Student", "ID"]
                and self.columns[:3] != ["LastName", "FirstName", "ID"]):
            raise Stop(f"{path} is not a Canvas gradebook export: its first line must start "
                       "with Student,ID and have Section")
        self.id_column = self.columns.index("ID")
        self.max_score = lab.max_score
        self.people: dict[str, list[str]] = {}
        possible: dict[str, str] = {}
        for line, row in rows:
            if row[0] == "Points Possible":
                possible = dict(zip(header, row))
            elif any(row[:len(self.columns)]):  # else it is the row of posting policies
                if len(row) < len(self.columns) or not row[self.id_column].isdecimal():
                    raise Stop(f"{path}:{line}: expected a student with a Canvas ID")
                if row[self.id_column] in self.people:
                    raise Stop(f"{path}:{line}: ID {row[self.id_column]} is there twice")
                self.people[row[self.id_column]] = row[:len(self.columns)]
        if not self.people:
            raise Stop(f"{path} lists no students")

        # Only a whole title will do: importing over "Lab 3 quiz" would lose its grades.
        title = re.escape(assignment) or rf"lab ?0*{int(lab.number)}"
        found = [name for name in header if re.fullmatch(rf"{title}( \(\d+\))?", name, re.I)]
        if len(found) > 1 or (assignment and not found):
            raise Stop(f"{path} has {len(found)} columns for '{assignment or lab.name}'; "
                       "give one column's heading as ASSIGNMENT")
        self.is_new = not found
        self.assignment = found[0] if found else f"Lab {lab.number}"
        worth = possible.get(self.assignment)
        if worth and not re.fullmatch(rf"{lab.max_score}([.,]0*)?", worth):
            raise Stop(f"'{self.assignment}' is worth {worth} in {path}, and the lab "
                       f"{lab.max_score}; change it in Canvas, and export again")

    def name(self, canvas_id: str) -> str:
        return ", ".join(self.people[canvas_id][:self.id_column])

    def id_of(self, student: Student) -> str | None:
        """Never by name, which two people can share."""
        if student.origin:  # Moodle's numbers mean nothing to Canvas
            known = student.origin == "canvas" and student.id in self.people
            return student.id if known else None
        keys = [i for i, name in enumerate(self.columns) if name.endswith("ID")]
        found = [canvas_id for canvas_id, row in self.people.items()
                 if student.name in (row[i] for i in keys)]
        return found[0] if len(found) == 1 else None

    def to_import(self, scores: dict[str, int]) -> list[list[str]]:
        """Anyone with no score is left out, since a blank would erase what Canvas has."""
        blanks = [""] * (len(self.columns) - 1)
        return [[*self.columns, self.assignment],
                ["Points Possible", *blanks, str(self.max_score)],
                *([*row, str(scores[canvas_id])]
                  for canvas_id, row in self.people.items() if canvas_id in scores)]
