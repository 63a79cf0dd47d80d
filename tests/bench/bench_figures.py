"""How long figures take, from a cold start: ``python -m tests.bench.bench_figures``."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.timing import import_sympy_seconds, process_seconds, report

LARGE = ["-N", "1e7", "-Z", "1e6", "--eps", "1e-5:1", "--points", "200"]
FIGURES = {
    "200 points at N=1e7, Z=1e6: theorem5 at its best t": (["theorem5", *LARGE], "under 10"),
    "200 points at N=1e7, Z=1e6: theorems 4, 5 and 6": (["theorem4", "theorem5", "theorem6", *LARGE], "under 10"),
    "200 points at N=1e7, Z=1e6: the preset figure2, eight bounds": (["--preset", "figure2"], "under 10"),
    "a map of winners over N and eps, at Z=10": (["--winners", "-Z", "10"], "none"),
}


def main():
    with TemporaryDirectory() as folder:
        output = str(Path(folder, "figure.pdf"))
        for what, (arguments, target) in FIGURES.items():
            taken = process_seconds("-m", "symbounds", "plot", *arguments, "-o", output, repeat=3)
            report(what, f"{taken / import_sympy_seconds():.1f} imports", target)
    print("An import is the time of `import sympy` in a new Python.")


if __name__ == "__main__":
    main()
