"""Writes a class's results: the spreadsheet, the feedback and the file for Canvas."""

import csv
import hashlib
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from command import printable
from lab import Lab
from marking import Mark
from submissions import Work, is_late

GRADES = Path("build/grades")


@dataclass
class Row:
    student: str
    id: str
    work: Work | None = None
    mark: Mark = Mark("absent", "handed in nothing", "Nothing was handed in.\n")
    same_as: str = ""
    notes: list[str] = field(default_factory=list)


def outputs(lab: Lab) -> list[str]:
    """The spreadsheet is last: where it is, the others are too."""
    return [lab.name, f"{lab.name}-canvas.csv", f"{lab.name}.csv"]


def set_aside(lab: Lab) -> None:
    """An earlier run's files are kept, but not where they would pass for this run's."""
    earlier = [name for name in outputs(lab) if (GRADES / name).exists()]
    if earlier:
        previous = GRADES / "previous" / lab.name
        if previous.exists():
            shutil.rmtree(previous)
        previous.mkdir(parents=True)
        for name in reversed(earlier):
            (GRADES / name).rename(previous / name)
        print(f"moved the last run's files to {previous}/")


def as_text(cell: str) -> str:
    cell = printable(cell)
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_table(path: Path, rows: list[list[str]], encoding: str) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(map(as_text, row) for row in rows)


def write_feedback(folder: Path, lab: Lab, row: Row) -> str:
    stem = re.sub(r"[^\w.-]+", "_", f"{row.student[:48]} {row.id[:20]}").strip("_.-")
    path, count = folder / f"{stem or 'student'}.txt", 1
    while path.exists():
        count += 1
        path = folder / f"{stem}~{count}.txt"
    # No notes: they can name other students.
    about = [f"Lab {lab.number}: {row.student}", *([row.work.path] if row.work else [])]
    path.write_text("\n".join([*map(printable, about), "", row.mark.feedback]), "utf-8")
    return f"{folder.name}/{path.name}"


def write_results(lab: Lab, rows: list[Row], for_canvas: list[list[str]] | None) -> None:
    with tempfile.TemporaryDirectory(dir=GRADES, prefix=".unfinished-") as scratch:
        feedback, canvas, sheet = (Path(scratch, name) for name in outputs(lab))
        feedback.mkdir()
        table = [["student", "score", "max_score", "status", *(n for n, _ in lab.checks),
                  "file", "sha256", "id", "late", "same_as", "note", "feedback"]]
        for row in rows:
            points, work = row.mark.points, row.work
            table.append([
                row.student, str(sum(points)) if points else "", str(lab.max_score),
                row.mark.status, *(map(str, points) if points else [""] * len(lab.checks)),
                work.path if work else "",
                hashlib.sha256(work.source).hexdigest() if work else "",
                row.id, "late" if work and is_late(work.path) else "", row.same_as,
                "; ".join(filter(None, [row.mark.note, *row.notes])),
                write_feedback(feedback, lab, row)])
        write_table(sheet, table, "utf-8-sig")  # without a BOM, Excel garbles accents
        if for_canvas:
            write_table(canvas, for_canvas, "utf-8")
        for path in (feedback, canvas, sheet):
            if path.exists():
                path.rename(GRADES / path.name)
