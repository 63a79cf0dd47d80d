"""Certificates exported to Coq and checked by coqc: the ledger's, or the proofs of a corpus. `make coq` runs it.

python -m tests.bench.bench_coq [--cases inequalities] [--every 1] [--assumptions] [CERTIFICATE ...]

Each file is checked on its own, and the time is coqc's CPU time. It fails if Coq rejects a file, or with
--assumptions, which costs from 2 to 12 s a file, if a theorem assumes more than Coq's libraries do.
A refusal to export is listed.
"""

import argparse
import os
import sys
from collections import Counter
from importlib.resources import files
from pathlib import Path
from statistics import median

from symbounds import InputError, ProofError, check, to_coq
from symbounds.export.coqc import check_with_coq, require_coq, run_coqc
from tests.helpers import cases


def of_ledger(every):
    paths = sorted((files("symbounds_proofs") / "certificates").iterdir(), key=str)
    return [(path.name.removesuffix(".json"), str(path)) for path in paths[::every]]


def of_corpus(name, every):
    for row in [row for row in cases(name) if row["truth"]][::every]:
        verdict = check(row["claim"], where=row["where"], integers=row["integers"], timeout=120)
        if verdict.verdict == "proved":
            yield row["id"], verdict.certificate


def children_seconds():
    return os.times().children_user + os.times().children_system


def recheck(key, certificate, run):
    try:
        text = to_coq(certificate, timeout=600)
    except InputError as error:
        print(f"refused   {key}: {error}", flush=True)
        return "refused", None
    start = children_seconds()
    try:
        run(text)
    except ProofError as error:
        print(f"REJECTED  {key}: {error}", flush=True)
        return "rejected", None
    seconds = children_seconds() - start
    print(f"accepted  {key} in {seconds:.1f} s", flush=True)
    return "accepted", seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("certificates", nargs="*")
    parser.add_argument("--cases")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--assumptions", action="store_true")
    options = parser.parse_args()
    require_coq()
    if options.certificates:
        certificates = [(Path(path).stem, path) for path in options.certificates[:: options.every]]
    else:
        certificates = of_corpus(options.cases, options.every) if options.cases else of_ledger(options.every)
    outcomes = [recheck(*each, check_with_coq if options.assumptions else run_coqc) for each in certificates]
    counts, times = Counter(word for word, _ in outcomes), [seconds for _, seconds in outcomes if seconds is not None]
    print(f"Of {len(outcomes)}: " + ", ".join(f"{counts[word]} {word}" for word in ("accepted", "refused", "rejected")))
    if times:
        print(f"coqc took a median of {median(times):.1f} s, and {max(times):.1f} s at most")
    return 1 if counts["rejected"] or not times else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(f"error: {error}")
