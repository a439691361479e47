"""What every benchmark shares: where the tools and the data are, timing, and the tables."""

import ast
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import psutil

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("BIN", REPOSITORY / "target/release")).resolve()
TOOL_NAMES = sorted(path.stem for path in (REPOSITORY / "src/bin").glob("*.rs"))
SIZE = float(os.environ.get("BENCH_SIZE", "1"))
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
E5 = "intfloat/e5-small-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NER = "dslim/bert-base-NER"

_DATA = Path(os.environ.get("DATA", REPOSITORY / "data")).resolve()
_STOPWATCH = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stopwatch.py"))]

# Models stay where they are when the embedding cache moves.
os.environ.setdefault("HF_HOME", f"{os.environ.get('XDG_CACHE_HOME', Path.home() / '.cache')}/huggingface")
os.environ["PATH"] = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
# Several peers would report their use to their makers.
for _name in ["ORT_DISABLE_TELEMETRY", "OPENVINO_TELEMETRY_OPTOUT", "NNCF_CI", "HF_HUB_DISABLE_TELEMETRY"]:
    os.environ[_name] = "1"
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
for _name in ["MAKEFLAGS", "MAKELEVEL"]:
    os.environ.pop(_name, None)

Record = dict[str, Any]
Command = Sequence[str | Path]


class MissingData(Exception):
    pass


def data(name: str) -> Path:
    """A file or folder of the data. Without it, the part that asks is skipped."""
    if not (_DATA / name).exists():
        raise MissingData(name)
    return _DATA / name


def sized(count: int) -> int:
    """An input's size, scaled by BENCH_SIZE."""
    return max(1, round(count * SIZE))


def main(*parts: Callable[[Path], None]) -> None:
    """Run each part in an empty folder. One that fails, or whose results disagree, fails the status."""
    failed = False
    for part in parts:
        name, start = f"{Path(sys.argv[0]).stem}: {part.__name__.replace('_', ' ')}", time.monotonic()
        try:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))
            print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)
        except MissingData as missing:
            print(f"{name}: skipped, as it needs {missing} in DATA ({_DATA})", file=sys.stderr)
        except (AssertionError, subprocess.CalledProcessError):
            print(f"{traceback.format_exc()}{name}: FAILED", file=sys.stderr)
            failed = True
    sys.exit(failed)


@dataclass
class Run:
    command: list[str]
    start: float
    seconds: float
    cpu_seconds: float
    peak_mb: float
    stdout: str = ""
    # A peer's own time for its work, without imports, loading and compiling.
    working_seconds: float | None = None
    # The tools that make ran.
    steps: list["Run"] = field(default_factory=list)

    def records(self) -> list[Record]:
        return [json.loads(line) for line in self.stdout.split("\n") if line]

    def hits(self, top: int | None = None) -> dict[str, dict[str, float]]:
        """Of rankings: the scores by query id and then by hit id."""
        return {
            r["query"]["id"]: {hit["id"]: hit["score"] for hit in r["hits"][:top]} for r in self.records()
        }

    def save(self, path: Path) -> Path:
        path.write_text(self.stdout, encoding="utf-8")
        return path

    def costs(self) -> list[str]:
        """The cells under COSTS."""
        return [figure(self.seconds), figure(self.cpu_seconds), f"{self.peak_mb:,.0f}"]


COSTS = ["seconds", "CPU seconds", "MB"]


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def run(
    command: Command,
    stdin: Path | None = None,
    repeat: int = 1,
    env: Mapping[str, str] | None = None,
    cache: Path | None = None,
) -> Run:
    """Time a whole process, from a cold embedding cache unless one is named; keep the best run."""

    def once() -> Run:
        with tempfile.TemporaryDirectory() as folder, open(stdin or os.devnull, "rb") as source:
            log, working, out = (Path(folder, name) for name in ["log", "working", "out"])
            own = {"XDG_CACHE_HOME": str(cache or folder), "WORKING_SECONDS": str(working), **(env or {})}
            with out.open("wb") as sink:
                timed = [*_STOPWATCH, log, *command]
                subprocess.run(timed, stdin=source, stdout=sink, env=os.environ | own, check=True)
            [ran] = _read_log(log)
            ran.stdout = out.read_bytes().decode()
            ran.working_seconds = float(working.read_text()) if working.exists() else None
            return ran

    return min((once() for _ in range(repeat)), key=lambda ran: ran.seconds)


def _read_log(path: Path) -> list[Run]:
    return [Run(*ast.literal_eval(line)) for line in path.read_text(encoding="utf-8").splitlines()]


def make(folder: Path, *arguments: str) -> Run:
    """Time make, and each tool that it runs. OUT, LABELS and the embedding cache lie in the folder."""
    timed_tools, log = folder / "bin", folder / "steps"
    if not timed_tools.exists():
        timed_tools.mkdir(parents=True)
        for name in TOOL_NAMES:
            words = shlex.join([*_STOPWATCH, str(log), str(TOOLS / name)])
            (timed_tools / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
            (timed_tools / name).chmod(0o755)
    log.write_text("")
    places = [f"BIN={timed_tools}", f"OUT={folder}/out", f"LABELS={folder}/labels"]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(
            run, ["make", "-s", "-C", REPOSITORY, *places, *arguments], cache=folder / "cache"
        )
        together = 0.0
        while wait([running], timeout=0.25).not_done:
            together = max(together, _megabytes_of_children())
    ran = running.result()
    ran.peak_mb, ran.steps = max(ran.peak_mb, together), _read_log(log)
    return ran


def _megabytes_of_children() -> float:
    """The tools of a pipeline are in memory together."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total / (1 << 20)


def step_costs(ran: Run) -> dict[str, tuple[float, float]]:
    """The CPU seconds and the peak MB of each kind of step that make ran."""
    costs: dict[str, tuple[float, float]] = {}
    for step in sorted(ran.steps, key=lambda step: step.start + step.seconds):
        tool, *words = step.command
        name = " ".join([Path(tool).name, *filter(str.isalpha, words[:1]), *{"--across"} & set(words)])
        seconds, megabytes = costs.get(name, (0, 0))
        costs[name] = (seconds + step.cpu_seconds, max(megabytes, step.peak_mb))
    return costs


def peer(name: str, *arguments: str | Path) -> list[str | Path]:
    """The command of a script in scripts/peers. It asks no server, so `fetch` its models first."""
    script = REPOSITORY / f"scripts/peers/{name}.py"
    return ["env", "HF_HUB_OFFLINE=1", sys.executable, script, *arguments]


def fetch(*models: str) -> None:
    """Download models now, so that no timed run does."""
    from huggingface_hub import snapshot_download

    for model in models:
        snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"])


def read_records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write_records(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]], page: str = "") -> None:
    """Markdown for docs/speed.md, unless the title names another page."""
    print(f"\n### {title}{f' (for docs/{page}.md)' if page else ''}\n")
    for row in [header, ["---", *["--:"] * (len(header) - 1)], *rows]:
        print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |", flush=True)


class Entrant(NamedTuple):
    name: str
    ran: Run
    agreement: str = ""
    target: str = ""


def print_race(title: str, ours: Entrant, *others: Entrant) -> None:
    """Each entrant's time over ours, and in brackets the same without the entrant's start-up."""

    def ratios(ran: Run) -> str:
        whole = f"{ran.seconds / ours.ran.seconds:.1f}x"
        return f"{whole} ({ran.working_seconds / ours.ran.seconds:.1f}x)" if ran.working_seconds else whole

    rows = [
        [name, *ran.costs(), ratios(ran), target, agreement]
        for name, ran, agreement, target in [ours, *others]
    ]
    print_table(title, ["", *COSTS, "time", "target", "agreement"], rows)
