"""Builds the release binary that the benchmarks run."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build() -> str:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return str(ROOT / "target/release/morpion")
