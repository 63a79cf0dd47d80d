"""The scan: its score on drafts with planted errors, and its time and memory on a long paper."""

import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import symbounds
from symbounds.papers.results import WORST_FIRST
from tests.bench.timing import peak_megabytes, report
from tests.helpers import CASES

DRAFTS = (
    "draft/main.tex",
    *(
        f"drafts/{name}/paper.tex"
        for name in ("amplification", "privacy", "learning", "bandits", "conversion", "channels")
    ),
    "drafts/information/notes.md",
)
FORBIDDEN = {"not proved": {"proved"}, "not refuted": {"refuted", "undefined"}, "read": {"skipped"}}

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


def cpu_seconds(path):
    """Of this process and its workers, so that other work on the machine counts for little."""
    before = sum(os.times()[:4])
    symbounds.scan(path, jobs=2)
    return sum(os.times()[:4]) - before


def misreadings(folder):
    """How many short texts of the corpus give their last step a verdict other than the one expected."""
    cases = [json.loads(line) for line in (CASES / "readings.jsonl").read_text().splitlines()]
    missed = 0
    for case in cases:
        (path := Path(folder, "case.tex")).write_text(case["text"])
        steps = symbounds.scan(path, timeout=60, cache=False).steps
        verdict = steps[-1].verdict if steps else "skipped"
        if verdict in FORBIDDEN.get(case["expect"], {*WORST_FIRST} - {case["expect"]}):
            print(f"{verdict}, but should be {case['expect']}: {case['text']}")
            missed += 1
    report(f"misreadings, of {len(cases)} short texts", missed, 0)
    return missed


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


def speed(folder):
    short = paper(folder, 200)
    first, second = cpu_seconds(short), cpu_seconds(short)
    report("200 steps, CPU", f"{first:.1f} s", "120 s on two cores")
    report("a second run, CPU", f"{second:.1f} s", "6 s")
    report("a second run, as a share of the first", f"1/{first / second:.0f}", "1/20")
    peak = peak_megabytes("-c", f"import symbounds; symbounds.scan({str(short)!r}, cache=False)")
    report("memory of the largest process", f"{peak:.0f} MB", "500 MB")
    report("2,000 steps, against 200", f"{cpu_seconds(paper(folder, 2000)) / first:.1f} times", "10 times")


def main():
    with tempfile.TemporaryDirectory() as folder:
        speed(folder)
        return not all([*map(score, DRAFTS), not misreadings(folder)])


if __name__ == "__main__":
    sys.exit(main())
