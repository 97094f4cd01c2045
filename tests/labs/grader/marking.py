"""Marks one source file: compiles it in the sandbox, and has the judge run it there."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from command import Stop, printable
from lab import Lab
from sandbox import Sandbox

COMPILE_LIMITS = ["-t 20", f"-f {64 << 10}"]  # seconds of CPU, and KB in a file
COMPILE_SECONDS = 60
# The first gives a signal that names the cause. The judge limits the clock and the output.
WORKER_LIMITS = ["-S -t 5", "-H -t 6"]
LEAST_FREE_BYTES = 128 << 20
SOURCE_ERROR = re.compile(r"^.*(:\d+: (fatal )?error: |undefined (reference|symbol)|"
                          r"multiple definition|duplicate symbol).*", re.M)


@dataclass(frozen=True)
class Mark:
    status: str
    note: str
    feedback: str
    points: list[int] = field(default_factory=list)
    doubtful: bool = False  # a sick machine would give the same result


class Marker:
    def __init__(self, lab: Lab, seed: str, sandbox: Sandbox, scratch: Path) -> None:
        self.lab, self.seed, self.sandbox, self.scratch = lab, seed, sandbox, scratch
        self.running: set[int] = set()
        self.stopping = False

        # All that the compiler may see of ours, copied to where another user can reach it.
        self.kit = scratch / "kit"
        shutil.copytree("common", self.kit / "common")
        shutil.copytree(lab.simulator, self.kit / "simulator")
        self.objects = [str(shutil.copy(path, self.kit)) for path in lab.objects]
        for path in (self.kit, *self.kit.rglob("*")):
            path.chmod(0o755)
        scratch.chmod(0o711)

    def stop(self) -> None:
        self.stopping = True
        for group in list(self.running):
            self.end(group)

    @staticmethod
    def end(group: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGTERM)  # the judge passes it on to its worker

    def run(self, command: list[str], log: Path, seconds: int | None) -> tuple[int, str]:
        environment = {"PATH": os.environ["PATH"]}
        if command[0] == str(self.lab.judge):
            environment["LAB_SEED"] = self.seed
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output,
                                       stderr=output, env=environment, start_new_session=True)
        self.running.add(process.pid)
        clock = threading.Timer(seconds or 0, self.end, [process.pid])
        try:
            if seconds:
                clock.start()
            if self.stopping:
                self.end(process.pid)
            status = process.wait()
        finally:
            clock.cancel()
            self.end(process.pid)
            self.running.discard(process.pid)
        if self.stopping:
            raise Stop("interrupted")
        if shutil.disk_usage(self.scratch).free < LEAST_FREE_BYTES:
            raise Stop(f"{self.scratch.parent} has under {LEAST_FREE_BYTES >> 20} MB free")
        with log.open(encoding="utf-8", errors="replace") as printed:
            lines = printed.read(1 << 16).expandtabs().splitlines()
        return status, "".join(printable(line[:400]) + "\n" for line in lines)

    def compile(self, source: bytes, folder: Path, private: Path) -> Mark | None:
        """Leaves the worker in the folder, or gives the mark for failing to."""
        name = f"work/{self.lab.name}.cu"  # as at home, so includes and reports agree
        (folder / "work").mkdir()
        (folder / name).write_bytes(source)
        (folder / "common").symlink_to(self.kit / "common")
        self.sandbox.hand_over(folder)
        command = ["env", f"SIM_BUILD={self.kit}/simulator", f"CXX={os.getenv('CXX', '')}",
                   *self.lab.compile, "-w", "-Dmain=students_main", name, *self.objects,
                   "-o", "worker"]
        starts = private / "compiler-starts"
        status, log = self.run(
            self.sandbox.wrap(command, folder=folder, kit=self.kit, limits=COMPILE_LIMITS,
                              starts=starts), private / "log", COMPILE_SECONDS)
        self.sandbox.expect_started(starts, log)
        if status == 0:
            return None

        log = log.replace(f"{folder}/", "").replace(f"{self.kit}/", "")
        shown = "".join(log.splitlines(keepends=True)[:40])
        zeros = [0] * len(self.lab.checks)
        for function in re.findall(r"undefined (?:reference to `|symbol: )(\w+)\(", log):
            called = f"{function}(".encode()
            if function.encode() not in source and called in self.lab.starter.read_bytes():
                note = f"it has no {function}, which lab {self.lab.number} asks for"
                return Mark("wrong-lab", note, f"{note}\n", zeros)
        error = SOURCE_ERROR.search(log)
        note = error[0] if error else "the compiler gave up, or met a limit on time or size"
        return Mark("does-not-compile", note, f"It does not compile: {note}\n\n{shown}",
                    zeros, doubtful=not error)

    def judge(self, folder: Path, private: Path) -> Mark:
        starts, scores = private / "worker-starts", private / "scores"
        worker = self.sandbox.wrap(["./worker"], folder=folder, kit=None,
                                   limits=WORKER_LIMITS, starts=starts)
        status, said = self.run([str(self.lab.judge), "--scores", str(scores), "--", *worker],
                                private / "log", None)
        if status not in (0, 1):
            raise Stop(f"the judge failed with status {status}: {said.strip()[-200:]!r}")
        self.sandbox.expect_started(starts, said)
        rows = [line.split("\t", 3) for line in scores.read_text("utf-8").splitlines()]
        if [row[0] for row in rows] != [name for name, _ in self.lab.checks]:
            raise Stop("the judge's scores do not match its list of checks")
        troubles = sorted({row[3] for row in rows if row[3].startswith("the program ")})
        return Mark("graded", "; ".join(troubles), said, [int(row[1]) for row in rows],
                    doubtful=any(t.startswith("the program crashed") for t in troubles))

    def mark_once(self, source: bytes) -> Mark:
        with (tempfile.TemporaryDirectory(dir=self.scratch) as folder,
              tempfile.TemporaryDirectory(dir=self.scratch) as private):
            places = Path(folder), Path(private)
            return self.compile(source, *places) or self.judge(*places)

    def check_machine(self) -> None:
        mark = self.mark_once(self.lab.solution.read_bytes())
        if sum(mark.points) != self.lab.max_score:
            raise Stop(f"{self.lab.solution} scores {sum(mark.points)}/{self.lab.max_score}, "
                       f"so the machine or the lab is at fault:\n{mark.feedback.rstrip()}")

    def mark(self, source: bytes) -> Mark:
        mark = self.mark_once(source)
        if not mark.doubtful:
            return mark
        self.check_machine()
        return self.mark_once(source)


@contextmanager
def marking(lab: Lab, seed: str, sandbox: Sandbox) -> Iterator[Marker]:
    """No mark stands unless the solution gets full marks before it and after it."""
    with tempfile.TemporaryDirectory(prefix="grading-") as scratch:
        marker = Marker(lab, seed, sandbox, Path(scratch).resolve())
        marker.check_machine()
        yield marker
        marker.check_machine()
