"""What a scan says of small papers: above all, that it proves nothing unmeant and cries no wolf."""

import pytest

from tests.papers.verdicts import assert_verdicts


def lemma(text):
    return rf"\begin{{lemma}}{text}\end{{lemma}}"


def proof(text, title=""):
    return rf"\begin{{proof}}{title} {text}\end{{proof}}"


SQUARE = r"\[ x^2 \le x. \]"  # true just from 0 to 1

CONDITIONS = [
    (lemma(r"Every $x > 1$ satisfies $x \le x^2$, with equality only if $x = 1$."), "P"),
    (lemma(r"The cost $c(x) = x^2$ satisfies $c(x) \le x$ for all $0 < x < 1$."), "P"),
    (r"Let $0 < x \le 1$. Then " + SQUARE, "P"),
    (r"Let $x > 0$. Then " + SQUARE, "R"),
    (r"Then " + SQUARE, "S"),
    (r"\[ x^2 \le x \] for all $x \in [0, 1]$.", "P"),
    (r"\[ x^2 \le x, \qquad 0 \le x \le 1. \]", "P"),
    (r"\[ x^2 \le x \quad \forall x \in [0, 2]. \]", "R"),
    (r"\[ x^2 \le x. \] Here $0 < x < 1$.", "P"),
    (r"Let $x$ be a real number in $(0, 1)$. Then " + SQUARE, "P"),
    (r"Let $0 < x, y < 1$. Then \[ xy \le y. \]", "P"),
    (r"For all positive reals $x$ and $y$, \[ x \le x + y. \]", "P"),
    (r"For every positive integer $n$, \[ n \le n^2. \]", "P"),
    (r"Let $n \in \mathbb{N}$. Then \[ \frac{1}{n} \le 1. \]", "P"),
    (r"Let $x > 0$. \begin{align} x^2 &\le x && \text{(since $x \le 1$)} \\ &\le 2 \end{align}", "PS"),
    (r"Suppose that \[ 0 \le x \le 1. \] Then " + SQUARE, "DDP"),
    (r"Let $x \ge 0$. Suppose that \begin{itemize} \item $x \le 1$. \end{itemize} Then " + SQUARE, "P"),
    (r"Let $a_1, \dots, a_n > 0$. Then \[ \sum_{i=1}^n a_i > 0. \]", "P"),
    (r"Suppose $a_i \le 1$ for all $i \in [n]$. Then \[ \sum_{j=1}^n a_j \le n. \]", "P"),
    (r"Suppose $a_i \le 1$ for some $i \in [n]$. Then \[ \sum_{j=1}^n a_j \le n. \]", "S"),
    (r"Let $X$ be a random variable with mean $0$. Then \[ \mathbb{E}[2X] = 0. \]", "P"),
    (r"Let $x \ge -2$. Then \[ \ln(1 + x) \le x. \]", "U"),
]
SCOPES = [
    (lemma(r"Let $0 < x \le 1$.\footnote{\end{lemma}\end{lemma}} Then " + SQUARE), "P"),
    (r"Let $x > 0$. Then \[ x^2 \le x \] When $x \le 1$, more is true.", "R"),
    (r"Let $x > 0$. Then \[ x^2 \le x \] and we are done when $x \le 1$.", "S"),
    (lemma(r"Let $0 < x \le 1$. Then $x \le 2$.") + proof(SQUARE) + SQUARE, "PPS"),
    (lemma(r"Let $0 < x \le 1$. Then $x \le 2$.") + lemma(r"Let $x > 0$. Then " + SQUARE), "PR"),
    (
        lemma(r"\label{a} Let $x > 0$. Then $x \ge 0$.")
        + lemma(r"Let $0 < x \le 1$. Then $x \le 2$.")
        + proof(SQUARE, r"[Proof of Lemma~\ref{a}]"),
        "PPR",
    ),
    (lemma(r"Let $x > 0$. Then $x \le 1$.") + proof(SQUARE), "RR"),
    (lemma(r"For $0 < x \le 1$, $x^2 \le 1$. For $0 < x \le 2$, $x^2 \le x$."), "PR"),
    (lemma(r"Let $x > 0$. If $x \le 1$, then $x^2 \le 1$, and if $x \le 2$, then $x^2 \le x$."), "PR"),
    (lemma(r"For all $x > 0$, $x \le 1$ and $x^2 \le x$."), "RR"),
    (r"Let $x > 0$. If $x \le 1$, then " + SQUARE + " In general, " + SQUARE, "PS"),
    (r"Let $x > 0$. Suppose first that $x \le 1$. Then " + SQUARE + " In the general case, " + SQUARE, "PS"),
    (r"Let $0 < x \le 1$. \section{Next} Then " + SQUARE, "S"),
    (r"Throughout, $0 < x \le 1$. \section{Next} Then " + SQUARE, "P"),
    (r"Let $0 < x \le 1$. " + lemma(r"For all real $x$, $x^2 \le x$."), "R"),
    (r"Let $x > 0$. Taking $x = 1$ in the bound gives \[ x = x^2. \] So " + SQUARE, "PS"),
    (r"Define $h(u) := u^2$. \section{Next} Let $y > 0$. Then \[ h(2y) = 4h(y) \le y. \]", "PR"),
    (r"Define $c := 1/2$. " + lemma(r"Let $c > 0$. Then $c \le 1$."), "R"),
]
CIRCLES = [
    (r"Let $x > 0$. Then \[ x \lesssim 1. \] Hence " + SQUARE, "-S"),
    (r"Let $x > 0$. Since $x \le 1$, \[ x \le 1. \]", "R"),
    (r"Let $x > 0$. Since $e^x \le 1 + x$, \[ 2e^x \le 2 + 2x. \]", "S"),
    (r"Let $x > 0$. Then \[ x \le 1 \quad \text{(since $1 \ge x$)} \]", "R"),
    (r"Let $x > 0$. We show that \[ x \le 1. \] Hence " + SQUARE, "RR"),
    (r"Given $x > 0$, the sum satisfies \[ x \le 1. \]", "R"),
    (lemma(r"Let $x > 0$. Then \[ y = x^2. \]") + proof(r"\[ y \ge 0. \]"), "SS"),
]
UNKNOWNS = [
    (r"\[ \|w\| + \ell(w) \ge \ell(w) \]", "P"),
    (r"\[ 2\|w\|^2 \le \|w\|^2 \]", "S"),
    (r"\[ \|w + v\| \le \|w\| \]", "?"),
    (r"\[ f(x + y) = f(x) + f(y) \]", "?"),
    (r"Let $\delta > 0$. Then \[ \delta(a + b) = \delta(a) + \delta(b) \]", "?"),
    (r"\[ \sum_{i=1}^n f(x_i) = n f(x_i) \]", "?"),
    (r"\[ \sum_{i=1}^n f(x_i) = \sum_{j=1}^n f(x_j) \]", "P"),
    (r"Let $z := f(i)$. Then \[ \sum_{i=1}^n g(z) = n g(z) \]", "?"),
    (r"\[ \sum_{i \in S} a_i = \sum_{i \in T} a_i \]", "?"),
    (r"\[ \mathbb{E}[f(X) g(X)] = f(X) \mathbb{E}[g(X)] \]", "?"),
    (r"\[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]", "S"),
    (r"\[ \mathbb{E}_{P}[f(X)] = \mathbb{E}_{Q}[f(X)] \]", "?"),
    (r"Let $A, B \in \mathbb{R}^{d \times d}$. Then \[ AB = BA. \]", "?"),
    (r"\[ \sup_x f(x) + g(x) = g(x) + \sup_x f(x) \]", "?"),
    (r"Let $x, n > 0$. Then \[ \frac{x}{2} n = x/2n \]", "?"),
]
NOTATION = [
    (r"\begin{definition} The cost is \[ \Gamma(x) = -x^2. \] \end{definition} Then \[ \Gamma(1) > 0. \]", "DR"),
    (r"Here $H(P) = \int f(P)$. \section{Next} Let $Q$ be a distribution. Then \[ H(Q) \ge 0. \]", "?"),
    (r"Define $g(P) := P(1) - P(0)$. Then \[ g(Q) = Q. \]", "?"),
    (r"Let $e > 0$ be the error. Then \[ e \ge 2. \]", "R"),
    (r"\[ e \ge 2. \]", "P"),
    (r"Let $e$ denote the number of edges. Then \[ e \ge 2. \]", "S"),
    (r"All logarithms are to base 2. So \[ \log 2 = 1 > \ln 2, \quad \log 2 < 1. \]", "PPR"),
    (r"Let $x > 0$. \[ \log(1 + x) \le x. \] Here and below, $\log$ is the binary logarithm.", "R"),
    (r"\let\oldlog\log \renewcommand{\log}{\oldlog_2} \[ \log 4 = 2 \]", "P"),
    (r"Logarithms are to an arbitrary base. \[ \log 2 < 1 \]", "?"),
    (r"\newcommand{\E}{\mathcal{E}} Let $X$ be a random variable. \[ 2\E[X] = \E[2X] \]", "?"),
    (r"Let $P$ be a distribution, and define $H(P) := \int f(P)$. Then \[ H(P) \ge 0. \]", "?"),
    (r"Let $X$ be a random variable, and let $H(X)$ denote the Hessian. Then \[ H(X) \ge 0. \]", "?"),
    (r"Let $\mu(\Omega) = 1$. Then \[ \mu(A) = 0, \qquad \mu(A) = 1. \]", "??"),
    (r"\[ T = 2n \le 2n + 1 \]", "DP"),
    (r"Let $n \ge 1$. Then \[ 2n = O(n), \qquad n + o(1) \le n, \qquad n \lesssim 1. \]", "---"),
]
WOLVES = [
    (r"Define $h(p) := p \ln p$. Then \[ h(0) = 0. \]", "S"),
    (r"Let $x > 0$ be such that $g(x) \le 1$. Then " + SQUARE, "S"),
    (r"Let $n \ge 1$ be an even integer. Then \[ n \ge 2. \]", "S"),
    (r"Let $n \ge 1$ be an integer. For $n$ large enough, \[ n^2 \le 2^n. \]", "S"),
    (r"Let $n \ge 2$. Then \[ \lfloor n \rfloor = n. \]", "S"),
    (r"Let $\epsilon \le 1$. Then \[ \epsilon^2 \le \epsilon. \]", "S"),
    (r"Let $x > 0$. It is not true that " + SQUARE, "S"),
    (r"Let $x > 0$. We need " + SQUARE, "S"),
    (r"Let $x > 0$. Then " + SQUARE + r" This holds as long as $x \le 1$.", "S"),
    (r"There is a constant $C > 0$ such that \[ 1 \le C. \]", "S"),
    (r"Let $x, y > 0$. One checks that $x + y = 1$. Hence " + SQUARE, "S"),
    (r"Let $x > 0$. We have \[ x \le f(w) \] and \[ f(w) \le 1. \] Hence " + SQUARE, "??S"),
    (r"Let $x > 0$ satisfy $x \in A$. Then " + SQUARE, "S"),
    (r"Let $p \in [0, 1]$. Then \[ p \ln p \le 0. \]", "S"),
    (r"Let $x > 0$. With probability $1/2$, " + SQUARE, "S"),
]
LIMITS = [
    (r"\[ \sup_x (f(x) + g(x)) \le \sup_x f(x) + \sup_x g(x) \]", "P"),
    (r"\[ \lfloor \sup_x f(x) \rfloor = \sup_x \lfloor f(x) \rfloor \]", "?"),
    (r"\[ \sup_x f(x) - \sup_x g(x) \le \sup_x (f(x) - g(x)) \]", "?"),
    (r"Let $a_i < 1$ for all $i$. Then \[ \sup_i a_i < 1 \]", "?"),
    (r"\[ \sum_{i=1}^\infty \sum_{j=1}^\infty a_{ij} = \sum_{j=1}^\infty \sum_{i=1}^\infty a_{ij} \]", "?"),
    (r"\[ \sum_{k \ge 1} (a_k - b_k) = \sum_{k \ge 1} a_k - \sum_{k \ge 1} b_k \]", "?"),
    (r"Let $X$ be a continuous random variable. Then \[ H(X) \ge 0. \]", "?"),
]
NOT_REAL = [
    (r"Let $A$ and $B$ be real $n \times n$ matrices. Then \[ AB = BA. \]", "?"),
    (r"The matrices $A$ and $B$ are given. Then \[ e^A e^B = e^B e^A, \quad |A| \ge 0. \]", "??"),
    (r"Let $z \in \mathbb{C}$. Then \[ z^2 \ge 0. \]", "?"),
    (r"For all real $t$, \[ |e^{it}| = e^{it}. \]", "-"),
    (r"Define $g(y) := \mathbb{E}[(X - y)^2]$. Then \[ \mathbb{E}[g(X)] = 0. \]", "?"),
]
UNMEANT = [
    (r"Let $x > 0$. We do not assume that $x \le 1$. Then " + SQUARE, "S"),
    (r"Let $x > 0$. The case $x \le 1$ is trivial. So " + SQUARE, "R"),
    (r"Let $x > 0$ (e.g., $x = 1/2$). Then " + SQUARE, "S"),
    (r"Let $x > 0$. Then \[ x^2 \le x, \] which is tight for $x = 1$.", "S"),
    (r"Let $x > 0$. Suppose that $x \le 1$ with probability $1/2$. Then " + SQUARE, "S"),
    (r"Let $x > 0$. Suppose that $x \le 1$ whenever $y > 0$. Then " + SQUARE, "S"),
    (r"Let $x$ be the natural parameter. Then \[ x \ge 0. \]", "S"),
    (r"If $x \le 1$, set $c := 1$. Otherwise, set $c := 2$. Then \[ c = 2. \]", "?"),
    (r"In this section, $0 < x \le 1$ is a number. \subsection{A} " + SQUARE + r"\section{B} " + SQUARE, "PS"),
    (lemma(r"Put $x := 2y$. Then $x \le 2y$.") + lemma(r"If $0 < x \le 2$, then $x \le 1$."), "PR"),
    (r"Let $x$ be a number strictly between $0$ and $2$. It is not hard to see that " + SQUARE, "R"),
    ("For $0 < x \\le 1$,\n\n" + SQUARE, "P"),
]
AS_TYPED = [
    (r"\[ 6 = (1 + \sqrt{-5})(1 - \sqrt{-5}) \]", "-"),
    (r"Let $0 < p, q < 1$. Then \[ p * q \le p. \]", "?"),
    (r"Let $p > 0$. Then \[ 2 * p \ge p. \]", "P"),
    (r"Let $x > 0$. Then \[ log(1 + x) \le max\{x, 1\}. \]", "P"),
    (r"\[ \forall x > 0 ~~~ \ln x \le x \]", "P"),
    (r"\[ \forall x \in (0, 1) \; x^2 \le x \]", "P"),
    (r"\[ \forall x > 0 \quad \ln x \le x \]", "P"),
    (r"\[ \|w\|^2_2 + 1 > \|w\|_2^2 \]", "P"),
    (r"Define \[ x^{t+1} := x^t - \eta x^t. \] Then \[ x^t x^s = x^{t+s}. \]", "D?"),
    (r"Suppose that $Ax = b$. Then \[ Ax = b. \]", "D"),
    (
        r"\begin{definition} We agree that $R = 0$ if $L$ is large, and $R = \infty$ if $L$ vanishes. "
        r"\end{definition} Here \[ R = 1. \]",
        "D",
    ),
    (r"\[ \forall x > 0, \ln x \le x \]", "P"),
    (r"\[ \forall x > 0,\ y > 0 : \quad xy \le xy + x \le x \]", "PR"),
    (r"\[ \forall x, y \in (0,1): xy \le x \]", "P"),
    (r"\[ \forall x > 0 \ \forall y > 0 \quad xy > 0 \]", "P"),
    (r"\[ \forall x: x^2 \ge 0 \]", "P"),
    (r"\begin{align} \forall x > 0, \quad \ln x &\le x \\ &\le x^2 \end{align}", "PR"),
    (r"\begin{align} \text{for all } x \in (0,1): && x^2 &\le x \\ &&&\le 1 \end{align}", "PP"),
    (r"Let $x > 0$. Then \[ \forall n \in \mathbb{N}, \qquad (1+x)^n \ge 1 + nx. \]", "P"),
    (r"\[ \forall x > 0, \ \ln x \le x \quad \text{(concavity)} \]", "P"),
]
COMMENTS = [
    ("Let $x > 0$. Then " + SQUARE + " % symbounds: assume x <= 1\n" + SQUARE, "PR"),
    ("Let $x > 0$.\n% symbounds: assume $x \\le 1$\nThen " + SQUARE + "\n" + SQUARE, "PP"),
    ("Let $x > 5$.\n% symbounds: let x in (0, 1)\nThen " + SQUARE, "P"),
    ("% symbounds: let n integer, n >= 0\n\\[ n \\le n^2 \\]", "P"),
    ("% symbounds: define f(u) := u^2\n\\[ f(2) + 1 = 5 \\]", "P"),
    ("\\[ 1 < 0 \\] % symbounds: skip\n\\[ 2 < 0 \\]", "-R"),
    ("% symbounds: skip\n\\[ 1 < 0. \\]\n\\[ 2 < 0. \\]", "-R"),
    ("% symbounds: off\n\\[ 1 < 0. \\]\n\\[ 2 < 0. \\]\n% symbounds: on\n\\[ 3 < 0. \\]", "--R"),
]


@pytest.mark.parametrize(
    ("text", "verdicts"),
    CONDITIONS + SCOPES + CIRCLES + UNKNOWNS + NOTATION + WOLVES + LIMITS + NOT_REAL + UNMEANT + AS_TYPED + COMMENTS,
)
def test_verdicts(tmp_path, text, verdicts):
    assert_verdicts(tmp_path, text, verdicts)
