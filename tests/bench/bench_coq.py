"""Certificates exported to Coq and checked by coqc: the ledger's, or the proofs of a corpus. `make coq` runs it.

python -m tests.bench.bench_coq [--cases inequalities] [--every 1] [--jobs 1]

It fails if Coq rejects a file, or a theorem assumes more than Coq's libraries do. A refusal to export is listed.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from statistics import median

from symbounds import InputError, ProofError, check, to_coq
from symbounds.export.coqc import check_with_coq, require_coq
from tests.helpers import cases


def of_ledger(every):
    paths = sorted((files("symbounds_proofs") / "certificates").iterdir(), key=str)
    return {path.name.removesuffix(".json"): str(path) for path in paths[::every]}


def of_corpus(name, every):
    rows = [row for row in cases(name) if row["truth"]][::every]
    verdicts = {row["id"]: check(row["claim"], where=row["where"], integers=row["integers"]) for row in rows}
    return {key: verdict.certificate for key, verdict in verdicts.items() if verdict.verdict == "proved"}


def recheck(key, certificate):
    try:
        text = to_coq(certificate)
    except InputError as error:
        print(f"refused   {key}: {error}", flush=True)
        return "refused", None
    start = time.perf_counter()
    try:
        check_with_coq(text)
    except ProofError as error:
        print(f"REJECTED  {key}: {error}", flush=True)
        return "rejected", None
    seconds = time.perf_counter() - start
    print(f"accepted  {key} in {seconds:.1f} s", flush=True)
    return "accepted", seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--cases")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    require_coq()
    certificates = of_corpus(options.cases, options.every) if options.cases else of_ledger(options.every)
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(recheck, certificates, certificates.values()))
    counts, times = Counter(word for word, _ in outcomes), [seconds for _, seconds in outcomes if seconds]
    print(f"Of {len(outcomes)}: " + ", ".join(f"{counts[word]} {word}" for word in ("accepted", "refused", "rejected")))
    if times:
        print(f"coqc took a median of {median(times):.1f} s, and {max(times):.1f} s at most")
    return 1 if counts["rejected"] or not times else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(f"error: {error}")
