"""make grade: marks a class."""

import argparse
import codecs
import fcntl
import os
import re
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from canvas import Roster
from command import Stop, printable, run_command
from files import Refused
from lab import Lab
from marking import Mark, Marker, marking
from report import GRADES, Row, set_aside, write_results
from sandbox import Isolation, Sandbox
from submissions import Student, choose_work, find_students, some


def row_for(student: Student, lab: Lab) -> Row:
    row = Row(student.name, student.id)
    try:
        row.work = choose_work(student.entries, lab.number)
        if row.work.passed_over:
            row.notes.append(f"passed over {some(row.work.passed_over)}")
    except Refused as cause:
        row.mark = Mark(cause.status, str(cause), f"Not graded: {printable(str(cause))}\n")
    return row


def join(roster: Roster, students: list[Student], rows: list[Row]) -> dict[str, Row]:
    """Gives the rows that belong to one person each, and adds rows for the absent."""
    ids = [roster.id_of(student) for student in students]
    claims = Counter(ids)
    joined = {}
    for canvas_id, row in zip(ids, rows):
        if canvas_id and claims[canvas_id] == 1:
            row.student, row.id = roster.name(canvas_id), canvas_id
            joined[canvas_id] = row
        else:
            cause = f"another row has ID {canvas_id} too" if canvas_id else "not on the roster"
            row.notes.append(cause)
            print(printable(f"left out of the Canvas file: {row.student}: {cause}"))
    rows += [Row(roster.name(key), key) for key in roster.people if key not in claims]
    return joined


def label(row: Row) -> str:
    return f"{row.student} ({row.id})" if row.id else row.student


def bare(source: bytes) -> bytes:
    source = source.removeprefix(codecs.BOM_UTF8)
    return re.sub(rb"//[^\r\n]*|/\*.*?(?:\*/|\Z)|\s+", b"", source, flags=re.S)


def flag_copies(lab: Lab, rows: list[Row]) -> None:
    ours = {bare(lab.solution.read_bytes()): "the solution",
            bare(lab.starter.read_bytes()): "the starter"}
    alike = defaultdict(list)
    for row in rows:
        if row.work and (code := bare(row.work.source)):
            alike[code].append(row)
    for code, group in alike.items():
        for row in group:
            row.same_as = ours.get(code) or some([label(r) for r in group if r is not row])


def mark_all(marker: Marker, rows: list[Row], jobs: int) -> None:
    sharing = defaultdict(list)  # the same bytes get the same mark
    for row in rows:
        if row.work:
            sharing[row.work.source].append(row)
    done, total = 0, sum(map(len, sharing.values()))
    with ThreadPoolExecutor(jobs) as pool:
        try:
            tasks = {pool.submit(marker.mark, source): sharing[source] for source in sharing}
            for task in as_completed(tasks):
                for row in tasks[task]:
                    row.mark = task.result()
                    done += 1
                    if sys.stdout.isatty() or done % 10 == 0 or done == total:
                        end = "\r" if sys.stdout.isatty() and done < total else "\n"
                        print(f"marked {done} of {total}", end=end, flush=True)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            marker.stop()
            raise


def summarise(lab: Lab, rows: list[Row], roster: Roster | None) -> None:
    for row in rows:
        if row.mark.status != "graded":
            print(printable(f"{row.mark.status}: {label(row)}: {row.mark.note}"))
        if row.work and row.work.passed_over:
            print(printable(f"{label(row)}: took {row.work.path}, "
                            f"and not {', '.join(row.work.passed_over)}"))
    counts = Counter(row.mark.status for row in rows)
    print(f"{len(rows)} in all: " + ", ".join(f"{n} {s}" for s, n in counts.most_common()))
    if copies := sum(row.same_as not in ("", "the starter") for row in rows):
        print(f"{copies} match the solution or another student: see the column same_as")
    print(f"wrote {GRADES / lab.name}.csv, and feedback in {GRADES / lab.name}/")
    if roster:
        print(printable(f"wrote {GRADES / lab.name}-canvas.csv, for the "
                        f"{'new ' * roster.is_new}assignment '{roster.assignment}'"))


def main(options: argparse.Namespace) -> None:
    lab = Lab(options)
    if not options.submissions:
        raise Stop("name the folder or zip to grade, as SUBMISSIONS=path")
    if options.sandbox not in ("on", "off"):
        raise Stop(f"SANDBOX is '{options.sandbox}'; it must be on or off")
    if not re.fullmatch(r"([1-9][0-9]{0,2})?", options.jobs):
        raise Stop(f"JOBS is '{options.jobs}'; it must be a number from 1 to 999")
    if options.assignment and not options.roster:
        raise Stop("ASSIGNMENT names a column of the ROSTER, and there is none")
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    jobs = min(int(options.jobs or cores), cores)  # more would run students into the clock
    roster = None
    if options.roster:
        roster = Roster(Path(os.path.expanduser(options.roster)), lab, options.assignment)
    students = find_students(Path(os.path.expanduser(options.submissions)), lab.number)
    sandbox = Sandbox(Isolation.OFF if options.sandbox == "off" else Isolation.BUBBLEWRAP)
    if sandbox.isolation == Isolation.OFF:
        print("the sandbox is off: the students' code runs with all your rights")

    rows = [row_for(student, lab) for student in students]
    joined = join(roster, students, rows) if roster else {}
    flag_copies(lab, rows)
    GRADES.mkdir(mode=0o700, exist_ok=True)
    with (GRADES / f".{lab.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as busy:
            raise Stop(f"another run is grading lab {lab.number} here") from busy
        set_aside(lab)
        with marking(lab, lab.seed(), sandbox) as marker:
            mark_all(marker, rows, jobs)
        scores = {key: sum(row.mark.points) for key, row in joined.items() if row.mark.points}
        write_results(lab, rows, roster.to_import(scores) if roster else None)
    summarise(lab, rows, roster)


if __name__ == "__main__":
    run_command(main, *Lab.OPTIONS, "submissions", "roster", "assignment", "jobs", "sandbox")
