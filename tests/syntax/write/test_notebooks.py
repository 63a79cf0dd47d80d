"""What a notebook shows of results that are no verdicts."""

import symbounds
from symbounds import budget


def test_a_sampled_figure_comes_with_its_assumptions():
    assert "Poisson sampling" in budget.epsilon(sigma=1, sample_rate=0.01, delta=1e-5, digits=4)._repr_html_()
    assert budget.laplace(eps=1)._repr_html_() is None


def test_a_step_of_a_scan_is_typeset(tmp_path):
    (tmp_path / "a.md").write_text("Let $x > 0$. Then $$x^2 > 0.$$")
    (step,) = symbounds.scan(tmp_path / "a.md", timeout=60, jobs=1).steps
    assert "a.md:1" in step._repr_html_()
    assert "<msup>" in step._repr_html_()
