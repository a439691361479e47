"""What every benchmark shares: where the tools and the data are, timing, and the table."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("BIN", REPOSITORY / "target/release"))
DATA = Path(os.environ.get("DATA", REPOSITORY / "data")).resolve()

Record = dict[str, Any]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    stdout: str

    def records(self) -> list[Record]:
        return [json.loads(line) for line in self.stdout.split("\n") if line]


def run(
    command: Sequence[str | Path],
    stdin: Path | None = None,
    repeat: int = 1,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Time a whole process, with the tools on PATH and a cold embedding cache; keep the best run."""
    return min((_run_once(command, stdin, env or {}) for _ in range(repeat)), key=lambda r: r.seconds)


def _run_once(command: Sequence[str | Path], stdin: Path | None, env: Mapping[str, str]) -> Run:
    with (
        tempfile.TemporaryDirectory() as cache,
        tempfile.TemporaryFile() as out,
        open(stdin or os.devnull, "rb") as source,
    ):
        # Models stay where they are: only the embeddings start cold.
        models = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"
        path = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
        variables = {"HF_HOME": str(models), **os.environ, "XDG_CACHE_HOME": cache, "PATH": path, **env}
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=out, env=variables)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise subprocess.CalledProcessError(child.returncode, command)
        out.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read().decode())


def read_records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write_records(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
