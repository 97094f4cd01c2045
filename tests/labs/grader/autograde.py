"""Marks one submission on Gradescope. It runs in /autograder/source."""

import argparse
import json
import re
from pathlib import Path

from command import printable, run_command
from files import Refused, in_folder, listing
from lab import PACKED_SEED, Lab
from marking import marking
from sandbox import Isolation, Sandbox
from submissions import choose_work


def main(options: argparse.Namespace) -> None:
    lab = Lab(options)
    points, details = [0] * len(lab.checks), [""] * len(lab.checks)
    try:
        entries = listing(in_folder(Path("../submission")), "the submission")
        work = choose_work([entry.under("submission") for entry in entries], lab.number)
    except Refused as cause:
        output = printable(f"Not graded ({cause.status}): {cause}")
    else:
        with marking(lab, PACKED_SEED.read_text(), Sandbox(Isolation.OTHER_USER)) as marker:
            mark = marker.mark(work.source)
        points, output = mark.points, f"Graded {printable(work.path)}\n"
        if mark.status == "graded":  # the judge indents all but the line that names a check
            details = re.split(r"^(?:ok|FAIL) .*\n|^score: .*\n", mark.feedback, flags=re.M)[1:]
        else:
            output += mark.feedback

    tests = [{"name": name, "score": earned, "max_score": possible,
              "status": "passed" if earned == possible else "failed",
              "output": re.sub(r"(?m)^ +", "", detail), "visibility": "visible"}
             for (name, possible), earned, detail in zip(lab.checks, points, details)]
    results = {"score": sum(points), "output": output, "tests": tests}
    Path("../results/results.json").write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    run_command(main, *Lab.OPTIONS)
