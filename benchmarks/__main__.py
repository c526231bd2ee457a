"""`python benchmarks [TOPIC ...]` prints each figure beside its baseline, as a Markdown table."""

import sys
from importlib import import_module
from pathlib import Path

from harness import Measurement


def duration(seconds: float) -> str:
    return f"{seconds:,.0f} s" if seconds >= 100 else f"{seconds:.3g} s"


def row(measured: Measurement) -> str:
    goal = ""
    if measured.target is not None:
        met = measured.speedup >= measured.target
        goal = f"{measured.target:.3g}×, {'met' if met else 'MISSED'}"
    times = duration(measured.seconds), measured.baseline, duration(measured.baseline_seconds)
    cells = measured.work, *times, f"{measured.speedup:,.2f}×", goal, measured.note
    return f"| {' | '.join(cells)} |"


def main(topics: list[str]) -> None:
    files = sorted(Path(__file__).parent.glob("*.py"))
    every = [file.stem for file in files if "\ndef measure(" in file.read_text(encoding="utf-8")]
    print("| Work | Time | Baseline | Its time | Speed-up | Target | Note |")
    print("|---|---|---|---|---|---|---|")
    for topic in topics or every:
        module = import_module(topic)
        if not topics and getattr(module, "ON_REQUEST", False):
            continue
        for measured in module.measure():
            print(row(measured), flush=True)


main(sys.argv[1:])
