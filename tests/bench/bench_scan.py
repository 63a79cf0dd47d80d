"""The scan: its score on drafts with planted errors, and its time and memory on a long paper."""

import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import symbounds
from tests.bench.timing import peak_megabytes, report
from tests.helpers import CASES

# Ten steps, of which one is false and one leans on its context. No two sections have the same numbers.
SECTION = r"""
\section{Part @}
\begin{lemma}
Let $0 < \eps \le 1$ and let $n \ge @$ be an integer. Then $\ln(1 + \eps/n) \le \eps/@$.
\end{lemma}
\begin{proof}
Put $x := \eps / n$. We have
\begin{align}
  \ln(1 + x) &\le x \\
    &\le e^{x} - 1 \\
    &\le \frac{2}{@} \\
    &\le \frac{2}{@} + \eps^2 \\
    &\le \frac{3}{@} .
\end{align}
\end{proof}
\begin{lemma}
Let $X$ be a random variable with $X \ge 0$, and let $t > 0$. Then
\[ @ t \, \mathbb{E}[X] = \mathbb{E}[@ t X] \ge 0 . \]
\end{lemma}
The loss obeys \[ \ell(w) \le @ \|w\|^2 \le @ \|w\|^2 + \|v\| . \]
"""


def paper(folder, steps):
    path = Path(folder, f"paper{steps}.tex")
    sections = (SECTION.replace("@", str(number + 2)) for number in range(steps // 10))
    path.write_text(r"\newcommand{\eps}{\varepsilon}" + "".join(sections))
    return path


def timed(path):
    started = time.perf_counter()
    symbounds.scan(path, jobs=2)
    return time.perf_counter() - started


def score(main):
    """Whether every false line is refuted, 90% of the true ones proved, and no verdict is wrong."""
    verdicts = {"true": Counter(), "false": Counter(), "context": Counter()}
    for step in symbounds.scan(CASES / main, cache=False).steps:
        mark = re.search(r"%(true|false|context)", Path(step.file).read_text().split("\n")[step.line - 1])
        if mark and step.verdict != "definition":
            verdicts[mark[1]][step.verdict] += 1
    true, false, context = verdicts.values()
    wrong = true["refuted"] + false["proved"] + context["proved"] + context["refuted"]
    report(f"{main}: false lines refuted", f"{false['refuted']} of {false.total()}", "all")
    report(f"{main}: true lines proved", f"{true['proved']} of {true.total()}", "90%")
    report(f"{main}: wrong verdicts", wrong, 0)
    return not wrong and false["refuted"] == false.total() and true["proved"] >= 0.9 * true.total()


def main():
    met = [score("draft/main.tex"), score("drafts/amplification/paper.tex")]
    with tempfile.TemporaryDirectory() as folder:
        short = paper(folder, 200)
        first, second = timed(short), timed(short)
        report("200 steps on two cores", f"{first:.1f} s", "120 s")
        report("a second run, as a share of that", f"1/{first / second:.0f}", "1/20")
        report("2,000 steps, against 200", f"{timed(paper(folder, 2000)) / first:.1f} times", "10 times")
        peak = peak_megabytes("-c", f"import symbounds; symbounds.scan({str(short)!r}, cache=False)")
        report("memory of the largest process", f"{peak:.0f} MB", "500 MB")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
