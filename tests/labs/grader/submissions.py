"""Decides whose each file is, and which of a student's files counts."""

import codecs
import io
import os
import re
import stat
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from command import Stop
from files import Entry, Refused, in_folder, in_zip, listing

MOST_SOURCE_BYTES = 1 << 20
MOST_ZIP_BYTES = 16 << 20

MOODLE = re.compile(
    r"(?P<name>.{1,255}?)_(?P<id>\d{1,20})_assignsubmission_[a-z]+_?(?P<file>.*)")
# name_LATE_user_upload_file, where anonymous grading has no name, and anon_code for a user.
CANVAS = re.compile(
    r"(?:(?=(?:LATE_)?anon_)|(?P<name>[^ .]{0,255}?)_)(?P<late>LATE_|late_)?"
    r"(?P<id>\d{1,20}|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<upload>\d{1,20})_(?P<file>.+)|text\.html|link\.html)")
# Canvas adds -1 to a name that it has seen, and a browser adds (1). But lab-10 is a lab.
RESUBMITTED = re.compile(
    r"(.*?)(?:-(?!(?<=^lab-)\d\d\b)([1-9]\d{0,2}))?(?: ?\((\d{1,3})\))?\.cu", re.I | re.S)


@dataclass
class Student:
    name: str
    id: str = ""
    origin: str = ""  # canvas or moodle
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Work:
    path: str
    source: bytes
    passed_over: list[str]


def some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")


def is_late(path: str) -> bool:
    named = CANVAS.fullmatch(path.split("/")[0])
    return bool(named and named["late"])


def name_and_attempt(entry: Entry) -> tuple[str, tuple[int, ...]]:
    """The name that the student gave a .cu file, and a key that puts attempts in order."""
    name = entry.parts[-1]
    if len(entry.parts) == 1 and (named := MOODLE.fullmatch(name) or CANVAS.fullmatch(name)):
        name = named["file"]
    canvas = CANVAS.fullmatch(entry.parts[0])
    upload = canvas["upload"] if canvas else None
    found = RESUBMITTED.fullmatch(name)
    stem, *suffixes = found.groups() if found else (name,)
    return stem.lower(), tuple(int(number or 0) for number in (upload, *suffixes))


def fitness(entry: Entry, lab: str) -> int:
    stem = name_and_attempt(entry)[0]
    return 2 if re.fullmatch(rf"lab[-_ ]?0*{int(lab)}", stem) else int(stem == "lab")


def unwrapped(entries: list[Entry], lab: str) -> list[Entry]:
    """Zipping a class's folder puts that folder on top. It is not a student."""
    tops = {entry.parts[0] for entry in entries}
    inside = [entry for entry in entries if len(entry.parts) > 1]
    if len(tops) != 1 or not inside or MOODLE.fullmatch(tops.pop()):
        return entries
    if any(len(e.parts) == 2 and e.is_a(".cu") and fitness(e, lab) for e in inside):
        return entries
    return [replace(entry, parts=entry.parts[1:]) for entry in inside]


def find_students(place: Path, lab: str) -> list[Student]:
    try:
        if place.is_dir():
            entries = listing(in_folder(place), str(place))
        elif place.is_file():
            entries = unwrapped(listing(in_zip(place, str(place)), str(place)), lab)
        else:
            raise Stop(f"SUBMISSIONS is '{place}', and there is no such folder or zip")
    except Refused as cause:
        raise Stop(f"SUBMISSIONS: {cause}") from cause
    if not entries:
        raise Stop(f"SUBMISSIONS is '{place}', which is empty")

    # Canvas renames a second upload of a file. Uploads that share a name are only shaped
    # like Canvas's, as cs_101_7_lab.cu and cs_101_8_lab.cu are, and may be two students'.
    uploads = Counter(named.group("name", "id", "file") for entry in entries
                      if (named := CANVAS.fullmatch("/".join(entry.parts))))

    # Only a name and an ID that both agree make two files one student's.
    students: dict[tuple[str, str, str], Student] = {}
    for entry in entries:
        top = entry.parts[0]
        is_file = len(entry.parts) == 1 and not stat.S_ISDIR(entry.mode)
        if named := MOODLE.fullmatch(top):
            student = Student(named["name"], named["id"], "moodle")
        elif (is_file and (named := CANVAS.fullmatch(top))
              and uploads[named.group("name", "id", "file")] == 1):
            student = Student(named["name"] or named["id"], named["id"], "canvas")
        else:
            student = Student(os.path.splitext(top)[0] if is_file else top)
        key = (student.name if student.id else top, student.id, student.origin)
        students.setdefault(key, student).entries.append(entry)
    return list(students.values())


def sources_among(entries: list[Entry]) -> list[Entry]:
    zips = [entry for entry in entries if entry.is_a(".zip")]
    sources = [entry for entry in entries if entry.is_a(".cu")]
    if sum(entry.size for entry in zips) > MOST_ZIP_BYTES:
        raise Refused("too-large", f"over {MOST_ZIP_BYTES >> 20} MB of zips were handed in")
    for entry in zips:
        inside = in_zip(io.BytesIO(entry.read(MOST_ZIP_BYTES)), entry.path, entry.parts)
        sources += [found for found in listing(inside, entry.path) if found.is_a(".cu")]
    return sources


def choose_work(entries: list[Entry], lab: str) -> Work:
    sources = sources_among(entries)
    if not sources:
        others = [e.path + " (a link)" * stat.S_ISLNK(e.mode)
                  for e in entries if not stat.S_ISDIR(e.mode)]
        raise Refused("missing", f"no .cu file; found {some(others) or 'nothing'}")
    best = max(fitness(entry, lab) for entry in sources)
    fit = [entry for entry in sources if fitness(entry, lab) == best]
    attempts = [name_and_attempt(entry)[1] for entry in fit]
    last = max(attempts)
    # Attempts at one file share its name and its folder, whichever upload they came in.
    files = {(entry.parts[1:-1], name_and_attempt(entry)[0]) for entry in fit}
    # When lab 3 is graded, lab-4.cu may be the attempt after lab-3.cu, or the next lab.
    in_doubt = best == 1 and any(0 < attempt[1] == int(lab) for attempt in attempts
                                 if attempt != last)
    if len(files) > 1 or attempts.count(last) > 1 or in_doubt:
        raise Refused("ambiguous", f"which counts? {some([entry.path for entry in fit])}")
    chosen = fit[attempts.index(last)]

    source = chosen.read(MOST_SOURCE_BYTES)
    if not source.strip():
        raise Refused("missing", f"{chosen.path} is empty")
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Refused("utf-16", f"{chosen.path} is in UTF-16; save it as UTF-8")
    if b"\0" in source:
        raise Refused("unreadable", f"{chosen.path} is binary or UTF-16; save it as UTF-8")
    return Work(chosen.path, source, [e.path for e in sources if e is not chosen])
