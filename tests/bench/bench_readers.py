"""Ten times the input should take each reader about ten times as long, or less."""

import json
import tempfile
import time
from pathlib import Path

from symbounds import bound, budget
from symbounds.bounds.mixtures import read_mixture
from symbounds.budget.accountants import gaussian
from symbounds.claims.batch import read_batch
from symbounds.claims.files import read_claim_file
from symbounds.claims.ledgers import read_ledger
from symbounds.mechanisms import read_mechanism
from symbounds.syntax.reader import read_statement
from tests.bench.timing import report


def batch(size):
    rows = ({"id": i, "claim": rf"\nu^2 >= -{i}", "where": [f"nu > {i}"], "tier": 1} for i in range(size))
    return "\n".join(map(json.dumps, rows))


def claim_file(size):
    return "version = 1\n" + "".join(f'[[claims]]\nid = "c{i}"\nclaim = "x^2 >= -{i}"\n' for i in range(size))


def chain_of_premises(size):
    links = (f'[[claims]]\nid = "c{i + 1}"\npremises = ["c{i}"]\n' for i in range(size))
    return claim_file(1) + "".join(links)


def ordered_claims(path):
    ledger = read_ledger(path)
    return ledger.with_premises(ledger.by_id)


def csv_plan(mechanism, column, amount):
    def text(size):
        rows = (f'r{i},{mechanism[i % len(mechanism)]},{amount(i)},"a, b"\n' for i in range(size))
        return f"name,mechanism,{column},note\n" + "".join(rows)

    return text


def toml_plan(size):
    return "".join(f'[[releases]]\nname = "r{i}"\nmechanism = "laplace"\nweight = 1\n' for i in range(size))


def mixture(outcomes, components):
    rows = [[i + j + 1 for j in range(outcomes)] for i in range(components + 1)]
    P, *Q = ([f"{mass}/{total}" for mass in row] for row, total in zip(rows, map(sum, rows), strict=True))
    return json.dumps({"P": P, "Q": Q})


def tall_mechanism(size):
    return "n_a,n_b,x,y\n" + "".join(f"{i},{size - i},{i}/{size},{size - i}/{size}\n" for i in range(size + 1))


def wide_mechanism(size):
    row = f",1/{size}" * size
    return "n_a,n_b" + "".join(f",w{i}" for i in range(size)) + f"\n0,1{row}\n1,0{row}\n"


def plan(path):
    gaussian._remembered_mu.cache_clear()
    return budget.plan(path, eps=1, delta=1e-6, neighbours="add-remove")


def mixture_bounds(path):
    read = read_mixture(path)
    return read.eq7(), read.eq8(), read.lemma3()


def sweep(path):
    return bound("theorem4").sweep(N=path.read_text(), Z=2, eps=0.1, t=1).to_csv()


def statement(path):
    return read_statement(path.read_text())


GAUSSIAN, BOTH = ["gaussian"], ["gaussian", "laplace"]
# What is read, its usual size, the file's suffix and text, and the job.
READERS = [
    ("batch, rows", 1000, "jsonl", batch, read_batch),
    ("claim file, claims", 200, "toml", claim_file, read_claim_file),
    ("claim file, chained premises", 200, "toml", chain_of_premises, ordered_claims),
    ("claim, terms", 50, "txt", lambda size: " + ".join(f"x^{i}" for i in range(size)) + " >= 0", statement),
    ("TOML plan, equal releases", 100, "toml", toml_plan, plan),
    ("plan, unequal Laplace releases", 40, "csv", csv_plan(["laplace"], "weight", lambda i: i + 1), plan),
    ("plan, equal Gaussian releases", 100, "csv", csv_plan(GAUSSIAN, "weight", lambda i: 1), plan),
    ("plan, unequal Gaussian releases", 100, "csv", csv_plan(GAUSSIAN, "weight", lambda i: i + 1), plan),
    ("plan, fixed Gaussian releases", 100, "csv", csv_plan(GAUSSIAN, "eps", lambda i: f"{i + 1}e-5"), plan),
    ("plan, unequal releases of both kinds", 100, "csv", csv_plan(BOTH, "weight", lambda i: i + 1), plan),
    ("mixture and its bounds, outcomes", 50, "json", lambda size: mixture(size, 4), mixture_bounds),
    ("mixture and its bounds, components", 50, "json", lambda size: mixture(4, size), mixture_bounds),
    ("mechanism, types", 500, "csv", tall_mechanism, read_mechanism),
    ("mechanism, outputs", 1000, "csv", wide_mechanism, read_mechanism),
    ("sweep, points", 100, "txt", lambda size: ",".join(str(1000 + i) for i in range(size)), sweep),
]


def cpu_seconds(job, path, text):
    path.write_text(text)
    start = time.process_time()
    job(path)
    return time.process_time() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        for what, size, suffix, text, job in READERS:
            path = Path(folder, f"input.{suffix}")
            _, usual, large = (cpu_seconds(job, path, text(count)) for count in (2, size, 10 * size))
            report(f"{what}: {10 * size:,} ({large:.2f} s) over {size:,}", f"{large / usual:.1f}", "about 10, or less")


if __name__ == "__main__":
    main()
