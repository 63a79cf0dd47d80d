"""Replaying the bundled ledger's certificates against today's statements, start-up included."""

from symbounds.claims.ledgers import installed_ledgers
from tests.bench.timing import import_sympy_seconds, peak_megabytes, process_seconds, report

# What `verify` does, without the property-based tests.
REPLAY_ALL = """
from symbounds.bounds.names import NAMES
from symbounds.claims.certifying import Certifier
from symbounds.claims.ledgers import installed_ledgers

for ledger in installed_ledgers():
    certifier = Certifier(ledger, NAMES, timeout=1, reprove=False)
    assert all(certifier.stored(key) is not None for key, claim in certifier.claims.items() if not claim.assumed)
"""

if __name__ == "__main__":
    count = sum(len(list(ledger.folder.glob("*.json"))) for ledger in installed_ledgers())
    ratio = process_seconds("-c", REPLAY_ALL, repeat=3) / import_sympy_seconds()
    report(f"replaying the ledger's {count} certificates, over import sympy", f"{ratio:.1f}", "under 5")
    report("its memory", f"{peak_megabytes('-c', REPLAY_ALL):.0f} MB", "under 300 MB")
