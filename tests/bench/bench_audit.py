"""An audit's time should grow linearly with the matrix, and stay under 1 GB."""

import random
import tempfile
from pathlib import Path

from symbounds.mechanisms import audit, types
from tests.bench.timing import peak_megabytes, report, seconds

# For each shape: Z, then (N, outputs) at about 1e5 entries and at about 1e6.
SHAPES = {
    "square": (2, (315, 316), (999, 1000)),
    "tall": (3, (140, 10), (446, 10)),
    "wide": (2, (9, 10_000), (9, 100_000)),
}


def write_matrix(path, N, Z, outputs):
    """Every entry is different, and has twelve decimals."""
    generator, whole = random.Random(0), 10**12
    with path.open("w") as file:
        print(*(f"n_{a}" for a in range(Z)), *(f"w{w}" for w in range(outputs)), sep=",", file=file)
        for dataset in types(N=N, Z=Z):
            weights = [generator.randrange(whole, 2 * whole) for _ in range(outputs)]
            total = sum(weights)
            units = [weight * whole // total for weight in weights]
            units[0] += whole - sum(units)
            print(*dataset, *(f"0.{unit:012}" for unit in units), sep=",", file=file)
    return len(types(N=N, Z=Z)) * outputs


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix.csv")
        write_matrix(path, 2, 2, 2)
        audit(path)  # loads the catalogue
        for shape, (Z, *sizes) in SHAPES.items():
            rates = []
            for N, outputs in sizes:
                entries = write_matrix(path, N, Z, outputs)
                taken = seconds(lambda: audit(path), repeat=1)
                rates.append(taken / entries)
                report(f"audit, {shape}: {entries:,} entries", f"{taken:.2f} s", "none")
            report(f"audit, {shape}: time an entry, at 1e6 over at 1e5", f"{rates[1] / rates[0]:.2f}", "about 1")
            peak = peak_megabytes("-m", "symbounds", "audit", str(path), "--json")
            report(f"audit, {shape}: memory at 1e6 entries", f"{peak:.0f} MB", "under 1000 MB")


if __name__ == "__main__":
    main()
