"""Compares the speed of Morpion's compiler and VM with Aseba's own, in one run.

Run `bash .ci/install` first, and then: python3 benches/aseba.py
"""

import importlib
import re
import statistics
import sys
from typing import Any

from release import ROOT

sys.path.append(str(ROOT / "tests/interop"))
oracle = importlib.import_module("oracle")

ROUNDS = 9
WORKLOADS = {
    "arithmetic and branches": "var i var j var x = 1 for i in 1:100 do for j in 1:100 do "
    "x = (x * 3 + j) % 1001 if x > i then x -= i end end end",
    "arrays and subs": "var a[200] var i var j var t for i in 0:199 do a[i] = i * 7919 % 211 end "
    "for j in 1:50 do for i in 0:198 do if a[i] > a[i + 1] then callsub swap end end end "
    "sub swap t = a[i] a[i] = a[i + 1] a[i + 1] = t",
    "native functions": "var a[9] var b[9] var c[9] var v[2] var i call math.fill(c, 7) for i in 1:3000 do "
    "call math.addscalar(a, a, i) call math.muldiv(b, a, a, c) call math.dot(v[0], a, b, 8) "
    "call math.rot2(v, v, i) call math.atan2(v[1], v[0], i) end",
}


def medians(case: str, node: str | None = None) -> tuple[float, float]:
    """Times `case` alternately in Morpion and in Aseba. Returns Morpion's median seconds, then Aseba's."""
    peers = [oracle.ours("release"), oracle.reference()]
    rounds = [[float(peer.ask([case], node)[0][-1]) for peer in peers] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    return ours, theirs


def row(name: str, seconds: tuple[float, float]) -> None:
    ours, theirs = seconds
    print(f"| {name} | {ours * 1e3:.2f} | {theirs * 1e3:.2f} | {theirs / ours:.1f} |", flush=True)


def enlarged(case: str, times: int) -> str:
    """Makes a test case's program about `times` as large, by appending renamed copies of its subs and handlers."""
    definitions, source = re.split(r"\nsource \d+ ", case, maxsplit=1)
    sections = source[source.index("\nsub ") :].replace("\nonevent ", "\nsub ")
    copies = [re.sub(r"(\nsub|callsub) ([\w.]+)", rf"\1 \2_{copy}", sections) for copy in range(1, times)]
    return str(oracle.source_case(source + "".join(copies), definitions))


def main() -> None:
    print("| Work | Ours, ms | Aseba 1.6.99, ms | Times as fast |\n|---|--:|--:|--:|")
    cases: dict[str, Any] = {}
    for name in ["master", "drawer"]:
        [cases[name]] = oracle.file_cases(ROOT / f"aseba/{name}.aesl").values()
        row(f"Compile `{name}.aesl`", medians(f"{cases[name]}\ntime-compile 100"))
    roomy = oracle.describe(bytecode_size=20_000)
    row("Compile ten drawers in one", medians(f"{enlarged(cases['drawer'], 10)}\ntime-compile 10", roomy))
    for name, source in WORKLOADS.items():
        [program] = oracle.reference().compile([oracle.source_case(source)])
        row(f"Run {name}", medians(f"{oracle.load(program)}\ntime-fire {oracle.INIT} 100"))


if __name__ == "__main__":
    main()
