"""Norms, expectations of sums and divergences, read for what they are, and never for more."""

import pytest

from symbounds import scan
from tests.papers.verdicts import assert_verdicts

VECTORS = [
    (r"Let $a, b > 0$. \[ \|y + (1 + (-a + b)) x\|_2 = \|y + (1 - a + b) x\|_2 \]", "P"),
    (r"Let $a, b > 0$. \[ \|y + (1 + (-a + b)) x\|_2 = \|y + (1 - a - b) x\|_2 \]", "S"),
    (r"\[ \|w + v\| \le \|w\| + \|v\| \]", "P"),
    (r"\[ \|w + v\|^2 + \|w - v\|^2 = 2\|w\|^2 + 2\|v\|^2 \]", "?"),
    (r"\[ \|w + v\|_2^2 + \|w - v\|_2^2 = 2\|w\|_2^2 + 2\|v\|_2^2 \]", "P"),
    (r"\[ \|A + B\|_2^2 + \|A - B\|_2^2 = 2\|A\|_2^2 + 2\|B\|_2^2 \]", "?"),
    (r"\[ \|A + B\|_F^2 = \|A\|_F^2 + 2\langle A, B\rangle + \|B\|_F^2 \]", "P"),
    (
        r"\[ \|x_t - \eta g_t - x^*\|^2 = \|x_t - x^*\|^2 - 2\eta \langle g_t, x_t - x^* \rangle + \eta^2 "
        r"\|g_t\|^2 \]",
        "P",
    ),
    (
        r"\[ \|x_t - \eta g_t - x^*\|^2 = \|x_t - x^*\|^2 + 2\eta \langle g_t, x_t - x^* \rangle + \eta^2 "
        r"\|g_t\|^2 \]",
        "S",
    ),
    (
        r"Let $\beta > 0$. \[ \|x - \frac{1}{\beta}\nabla f(x) - y\|^2 = \|x-y\|^2 - \frac{2}{\beta}\nabla "
        r"f(x)^\top (x-y) + \frac{1}{\beta^2}\|\nabla f(x)\|^2 \]",
        "P",
    ),
    (r"\[ |\langle x, y\rangle| \le \|x\| \|y\| \]", "P"),
    (r"Let $\|\cdot\|$ be any norm. \[ |\langle x, y\rangle| \le \|x\| \|y\| \]", "?"),
    (r"\[ (x^\top y)^2 \le \|x\|_2^2 \|y\|_2^2 \]", "P"),
    (r"Let $x, y \in \mathbb{R}^d$. \[ x^T y \le \|x\|_1 \|y\|_\infty \]", "P"),
    (r"Let $x \in \mathbb{R}^d$. \[ \|x\|_1 \le \sqrt{d}\|x\|_2 = \sqrt{d \sum_{i=1}^d x_i^2} \]", "PP"),
    (r"Let $x \in \mathbb{R}^d$. \[ \|Ax\|_1 \le \sqrt{d}\|Ax\|_2 \]", "?"),
    (r"\[ \|f\|_2 \le \|f\|_1 \]", "?"),
    (r"\[ \|x + y\|_0 \le \|x\|_0 + \|y\|_0 \]", "?"),
    (r"\[ x^\top A y = y^\top A x \]", "?"),
    (r"\[ x^\top y z = z^\top y x \]", "?"),
    (r"\[ A^\top B = B^\top A \]", "?"),
    (r"\[ \|x_{t+1} - x^*\|_2^2 \le \|x_t - x^*\|_2^2 \]", "?"),
    (
        r"Let $x_{t+1} = x_t - \eta g_t$. Then \[ \|x_{t+1}\|_2^2 = \|x_t\|_2^2 - 2\eta g_t^\top x_t + \eta^2 "
        r"\|g_t\|_2^2 \]",
        "P",
    ),
    (r"Let $0 \le \lambda \le 1$. \[ \|\lambda x + (1-\lambda) y\| \le \lambda\|x\| + (1-\lambda)\|y\| \]", "P"),
    (r"\[ \langle \frac1n \sum_{i=1}^n x_i, w\rangle = \frac1n \sum_{i=1}^n \langle x_i, w \rangle \]", "P"),
    (r"Let $p, q$ be distributions on $[k]$. \[ \|p - q\|_2 \le \|p-q\|_1 \le \sqrt{k}\|p - q\|_2 \]", "PP"),
    (r"Let $p, q$ be distributions. \[ \frac12\|\sqrt{p} - \sqrt{q}\|_2^2 \le \mathrm{TV}(p, q) \]", "P"),
]
EXPECTATIONS = [
    (r"\[ \mathbb{E}[\sum_{i=1}^n X_i] = \sum_{i=1}^n \mathbb{E}[X_i] \]", "P"),
    (r"\[ \mathbb{E}[\sum_{i=1}^n X_i^2] = \sum_{i=1}^n \mathbb{E}[X_i]^2 \]", "?"),
    (r"\[ \sum_{i=1}^n \mathbb{E}[|X_i - \mu|] \le \sum_{i=1}^n \sqrt{\mathbb{E}[(X_i - \mu)^2]} \]", "P"),
    (r"\[ \mathrm{Var}[\sum_{i=1}^n X_i] = \sum_{i=1}^n \mathrm{Var}[X_i] \]", "?"),
    (r"Let $X_1, \dots, X_n \in [0,1]$ be random variables. \[ \mathbb{E}[\sum_{i=1}^n X_i^2] \le n \]", "P"),
    (r"\[ \mathbb{E}[\sum_{i=1}^n \sigma_i f(z_i)]^2 = \mathbb{E}[(\sum_{i=1}^n \sigma_i f(z_i))^2] \]", "S"),
    (r"\[ \Pr[\max_{i \in [n]} X_i \ge t] \le \sum_{i=1}^n \Pr[X_i \ge t] \]", "P"),
    (
        r"\[ \mathbb{E}[\|x - g\|_2^2] = \mathbb{E}[\|x\|_2^2] - 2\mathbb{E}[\langle x, g\rangle] + "
        r"\mathbb{E}[\|g\|_2^2] \]",
        "P",
    ),
    (r"\[ \mathbb{E}[\langle x, g\rangle] = \langle x, g\rangle \]", "?"),
]
DIVERGENCES = [
    (
        r"Define \[ \mathrm{KL}(p\|q) := \sum_{x \in \mathcal{X}} p(x) \log\frac{p(x)}{q(x)}. \] Let $P, Q$ be "
        r"distributions. Then \[ \mathrm{KL}(P\|Q) \ge 0. \]",
        "DP",
    ),
    (
        r"Define \[ \Delta(P, Q) := \sup_{S \subseteq \Omega} |P(S) - Q(S)|. \] Let $P, Q$ be distributions. Then "
        r"\[ \Delta(P, Q) \le 1/2. \]",
        "DR",
    ),
    (
        r"Define \[ \mathrm{TV}(P, Q) := \sum_{x} |P(x) - Q(x)|. \] Let $P, Q$ be distributions. Then \[ "
        r"\mathrm{TV}(P, Q) \le 1. \]",
        "DR",
    ),
    (r"Define \[ H(p) := -\sum_{i=1}^k p_i \log p_i. \] Let $q$ be a distribution. Then \[ H(q) \ge 0. \]", "DP"),
    (
        r"Define \[ \Delta(P, Q) := \max_{x} |P(x) - Q(x)|. \] Let $P, Q$ be distributions. Then \[ \Delta(P, Q) = "
        r"\mathrm{TV}(P, Q). \]",
        "DR",
    ),
    (r"Let $p_0, p_1$ be distributions on $\Omega$. Then \[ \sum_{x \in \Omega} \sqrt{p_0(x) p_1(x)} \le 1. \]", "P"),
    (r"\begin{proof} One can write \[ \mathrm{TV}(p, q) = 1 - \sum_x \min(p(x), q(x)) \] \end{proof}", "P"),
    (r"\begin{lemma} \[ \mathrm{TV}(p, q) = \sum_x \min(p(x), q(x)) \] \end{lemma}", "S"),
    (r"\[ \mathrm{TV}(p, M(p)) \le \mathrm{TV}(p, q) + \mathrm{TV}(q, M(p)) \]", "P"),
    (r"\[ \mathrm{TV}(M(p), M(q)) \le \mathrm{TV}(p, q) \]", "?"),
    (
        r"Let $0 < \epsilon < 1/2$. \[ \mathrm{KL}(\mathrm{Bern}(1/2) \| \mathrm{Bern}(1/2 + \epsilon)) = \frac12 "
        r"\log\frac{1}{1 - 4\epsilon^2} \]",
        "P",
    ),
    (r"\[ \sum_{h \in \mathcal{H}} 2e^{-n} = 2|\mathcal{H}| e^{-n} \]", "P"),
]
ENTROPIES = [
    (r"\begin{lemma} \[ I(X^n; W \mid Y) = H(W \mid Y) - H(W \mid X^n, Y) \] \end{lemma}", "P"),
    (r"\begin{lemma} \[ I(X_1; Y) + I(X_2; Y | X_1) + n\epsilon = I(X_1, X_2; Y) + n\epsilon \] \end{lemma}", "P"),
    (r"\begin{lemma} \[ I(X; Z) \le I(X; Y) \] \end{lemma}", "?"),
    (r"\begin{lemma} \[ I(X; f(Y)) \le I(X; Y) \] \end{lemma}", "?"),
    (r"Conditioning reduces entropy: \[ H(X | Y) \le H(X). \]", "P"),
    (r"With $H$ the differential entropy, \[ H(X | Y) \ge 0. \]", "?"),
    (r"For a quantum state, the entropy has \[ H(A | B) \ge 0. \]", "?"),
    (r"The Hamiltonian has \[ H(X) \ge 0. \]", "?"),
]
TACIT = [
    (r"Let $f$ be $\beta$-smooth. Then \[ \frac{1}{\beta} - \frac{1}{2\beta} = \frac{1}{2\beta}. \]", "P"),
    (r"Let $M$ be $\epsilon$-DP. Then \[ e^\epsilon \le 1 + 2\epsilon. \]", "S"),
    (r"Let $\epsilon \ge 0$, and let $M$ be $\epsilon$-DP. Then \[ e^\epsilon \le 1 + 2\epsilon. \]", "R"),
    (r"Let $\epsilon \ge 0$, and let $M$ be $\epsilon$-DP. Then \[ e^\epsilon > 1. \]", "R"),
    (r"Then $\forall x \ s.t. \ 0 < x < 1$, we have \[ x^2 < x. \]", "P"),
]


@pytest.mark.parametrize(("text", "verdicts"), VECTORS + EXPECTATIONS + DIVERGENCES + ENTROPIES + TACIT)
def test_verdicts(tmp_path, text, verdicts):
    assert_verdicts(tmp_path, text, verdicts)


def only_step(folder, text):
    (path := folder / "paper.tex").write_text(text)
    (step,) = scan(path, timeout=60, cache=False, jobs=1).steps
    return step


def test_a_suspect_that_fails_only_at_a_zero_says_so(tmp_path):
    step = only_step(tmp_path, r"Let $p, q$ be distributions. Then \[ \sum_x q(x) \frac{p(x)}{q(x)} = 1 \]")
    assert (step.verdict, step.holds_if) == ("suspect", "no probability is 0, and each term has a value")


def test_a_suspect_is_shown_to_fail_where_it_has_a_value(tmp_path):
    step = only_step(tmp_path, r"\[ \frac{1}{n} + \frac{1}{n} = \frac{1}{2n} \]")
    assert (step.verdict, step.holds_if) == ("suspect", "")
    assert int(step.witness["n"]) > 0


def test_a_bound_is_not_its_own_repair(tmp_path):
    assert only_step(tmp_path, r"\[ \alpha > 1 \]").holds_if == ""


def test_vectors_that_multiply_without_end_are_left_unknown(tmp_path):
    chain = "".join(f"Let $v_{{{k + 1}}} = {' + '.join([f'v_{{{k}}}'] * 30)}$. " for k in range(9))
    assert only_step(tmp_path, chain + r"\[ \|v_9\|_2 < \|w\|_2 \]").verdict == "unknown"
