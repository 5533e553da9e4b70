"""Compare Morpion's compiler and VM with Aseba's own, and print each difference.

conform.py generated COUNT [FIRST_SEED]     seeded programs
conform.py files FILE...                    .aesl files, each node of them, or plain source
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import oracle
from conftest import BINARY
from generate import DEFINITIONS, Generator

BATCH = 1000


def generated(seeds):
    """Compares the program generated from each seed. Yields the seed, Aseba's own result, and any difference."""
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        cases = [oracle.source_case(Generator(seed).program(), DEFINITIONS) for seed in batch]
        models = oracle.reference().compile(cases)
        yield from zip(batch, models, oracle.differences(oracle.ours().compile(cases), models, events=6), strict=True)


def files(paths):
    """Compiles each node of each file with `morpion compile`.

    Yields its name, Aseba's own result, and any difference.
    """
    for path in paths:
        for node, case in oracle.file_cases(path).items():
            command = [BINARY, "compile", "--json", path, *(["--node", node] if node else [])]
            mine = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
            [model] = oracle.reference().compile([case])
            yield f"{path} {node or ''}", model, oracle.differences([mine], [model])[0]


def main():
    match sys.argv[1:]:
        case ["generated", count, *first]:
            start = int(first[0]) if first else 0
            results = generated(range(start, start + int(count)))
        case ["files", *paths]:
            results = files(map(Path, paths))
        case _:
            return __doc__
    tally = Counter()
    for name, model, difference in results:
        tally["differ" if difference else "refused by both" if "error" in model else "behave the same"] += 1
        if difference:
            print(f"{name}: {difference}", flush=True)
    print(dict(tally))
    return int("differ" in tally)


if __name__ == "__main__":
    sys.exit(main())
