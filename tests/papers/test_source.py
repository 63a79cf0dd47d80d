"""Files, macros and displays: which steps are found, and where."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, LimitError, SymboundsError
from symbounds.papers.judging import posed, posed_closer
from symbounds.papers.prose.steps import read_steps
from symbounds.papers.source.expansion import read_source
from tests.helpers import CASES


def steps_of(folder, text, name="paper.tex", **others):
    for other, content in others.items():
        (folder / other.replace("_", ".")).write_text(content)
    (folder / name).write_text(text)
    return read_steps(read_source(folder / name))[0]


def links(folder, text, **files):
    return [str(step.link) for step in steps_of(folder, text, **files)]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (r"\newcommand{\f}[2][3]{#1+#2} \[ \f{x} = \f[y]z \]", "3+x = y+z"),
        (r"\def\f(#1,#2){#2-#1} \[ \f(a,b) \geq 0 \]", r"b-a \ge 0"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} \[ \abs*{x} < \abs[\big]{y} \]",
            r"\lvert x\rvert < \lvert y\rvert",
        ),
        (r"\NewDocumentCommand{\f}{s O{1} m}{\IfBooleanTF{#1}{#2}{#3}} \[ \f*{x} = \f{x} \]", "1 = x"),
        (r"\def\a{x}\let\b\a\def\a{y} \[ \a = \b \]", "y = x"),
        (r"\def\a{x}{\def\a{y}}\providecommand{\a}{z} \[ \a = 1 \]", "x = 1"),
        (r"\def\outer#1{\def\inner##1{#1##1}}\outer{a} \[ \inner{b} = 1 \]", "ab = 1"),
        (r"\newif\iflong \iflong \[ 1 = 2 \] \else \[ 3 = 4 \] \fi", "3 = 4"),
        (r"\iffalse \ifx\a\b \else \fi \[ 1 = 2 \] \fi \[ a \leq b \]", r"a \le b"),
        (r"\def\v{0}\ifnum\v=1 \def\a{x}\else\def\a{y}\fi \[ \a > 0 \]", "y > 0"),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a < b \end{eq}", "a < b"),
        ("\\begin{verbatim}\\[ 1 = 2 \\]\\end{verbatim} \\verb|$$| 5\\% % \\[ 1 = 2 \\]\n\\[ a < b \\]", "a < b"),
        (r"\begin{align} a &< \left( b \right. \\ &\qquad \left. + c \right) \end{align}", "a < (b+c)"),
        (r"\begin{multline} a + b \\ + c \stackrel{(i)}{\le} {n \choose 2} \end{multline}", r"a+b+c \le \binom{n}{2}"),
        (r"\def\eps{\ensuremath{\epsilon}} \[ e^\eps > 1 \]", r"e^{\epsilon} > 1"),
        (r"\def\n{10} \[ \frac\n2 < \frac{1}\n \]", r"\frac{10}{2} < \frac{1}{10}"),
        (r"\def\a{x}\edef\b{\a}\begingroup\def\a{y}\endgroup \[ \a = \b \]", "x = x"),
        (
            r"\def\each#1{\ifx\each#1\else\expandafter\def\csname b#1\endcsname{\bar{#1}}\expandafter\each\fi}"
            r"\each XY\each \[ \bX < \bY \]",
            r"\bar{X} < \bar{Y}",
        ),
        (r"\usepackage{physics} \[ \norm{w} \ge 0 \]", r"\lVert w\rVert \ge 0"),
        (r"$\def\a{x}$ $$\begin{align} \a &< 1 \end{align}$$", "x < 1"),
        (r"\[ x^\frac12 \le \underbrace{y + 1}_{=z} \tag{3} \]", r"x^{\frac{1}{2}} \le y+1"),
    ],
)
def test_one_link(tmp_path, text, link):
    assert links(tmp_path, text) == [link]


def test_a_step_has_the_line_of_its_sign(tmp_path):
    text = (
        "\\def\\atmost{\\le}\n\\begin{align}\na\n&= b % so\n\\\\\n&\\atmost c \\\\ d &> e\n\\end{align}\n\\input{part}"
    )
    steps = steps_of(tmp_path, text, part_tex="\n$$ f <\n g $$")
    places = [(step.sign.file.rpartition("/")[2], step.sign.line, str(step.link)) for step in steps]
    assert places == [
        ("paper.tex", 4, "a = b"),
        ("paper.tex", 6, r"b \le c"),
        ("paper.tex", 6, "d > e"),
        ("part.tex", 2, "f < g"),
    ]


def test_a_local_style_is_read(tmp_path):
    assert links(tmp_path, r"\usepackage{amsmath,own} \[ \a > 0 \]", own_sty=r"\def\a{x} \[ 1 = 2 \]") == ["x > 0"]


def test_nothing_outside_the_folder_is_read(tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ 1 = 2 \]")
    (folder := tmp_path / "paper").mkdir()
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    (folder / "main.tex").write_text(rf"\input{{../outside}} \input{{link}} \input{{{tmp_path}/outside.tex}}")
    source = read_source(folder / "main.tex")
    assert not read_steps(source)[0]
    assert len(source.warnings) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\def\a{\a} \a", "never ends"),
        (r"\def\a#1{\a{#1#1}} \a x", "never ends"),
        (r"\def\a#1{#1#1} \a\a \def\b#1{#1{#1}} \b\b", "never ends"),
        (r"\input{paper}", "includes itself"),
    ],
)
def test_what_never_ends_is_refused(tmp_path, text, message):
    with pytest.raises(LimitError, match=f"paper.tex:1: .*{message}"):
        steps_of(tmp_path, text)


@pytest.mark.parametrize(
    "broken", [r"\[ a \le {b \]", "$$ a < b\n\n", r"\[ " + "(" * 99 + r"a < b \]", r"\[ (a < \b \]"]
)
def test_a_broken_display_costs_only_itself(tmp_path, broken):
    (tmp_path / "paper.tex").write_text(broken + r" So \[ 1 < 2 \]")
    (first, second), conventions = read_steps(read_source(tmp_path / "paper.tex"))
    assert isinstance(posed(first, conventions), str)
    assert posed(second, conventions).claim == "1 < 2"


def test_markdown(tmp_path):
    text = "# Note\nIt costs $5, or 10%.\n```\n$$ 1 = 2 $$\n```\n"
    text += "**Lemma 1.** Let $x > 0$. Then $x < 1$.\n\nSo\n$$\nx < 2\n$$"
    inline, display = steps_of(tmp_path, text, name="note.md")
    assert (inline.sign.line, [*map(str, inline.facts)]) == (6, ["x > 0"])
    assert (display.sign.line, display.facts) == (10, [])


def test_a_comment_inside_a_markdown_display(tmp_path):
    text = "$$\n1 < 2 \\\\ <!-- plain -->\n< 0 <!-- symbounds: skip -->\n$$"
    assert [(str(step.link), step.role) for step in steps_of(tmp_path, text, name="a.md")] == [
        ("1 < 2", "claim"),
        ("2 < 0", "silenced"),
    ]


def test_jekylls_markdown(tmp_path):
    (step,) = steps_of(tmp_path, r"Let \\(x &gt; 0\\). Then \\[ \|x\| \\le x \\]", name="post.md")
    assert (str(step.link), [*map(str, step.facts)]) == (r"\lvert x\rvert \le x", ["x > 0"])


def test_an_example_that_is_numbered_with_the_theorems_is_none(tmp_path):
    declared = r"\declaretheorem[name=Example,sibling=theorem]{exa}"
    assert steps_of(tmp_path, declared + r"\begin{exa} Here $1 = 0$. \end{exa}") == []


@pytest.mark.parametrize("comment", ["asume x > 0", "assume", "assume x is nice"])
def test_a_comment_that_is_not_understood_is_refused(tmp_path, comment):
    with pytest.raises(InputError, match=r"paper\.tex:2: "):
        steps_of(tmp_path, f"\n% symbounds: {comment}\n\\[ x > 0 \\]")


WORDS = r"""
    $ $ $$ \[ \] { } ( ) [ ] | \| \\ & ^ _ , . : = := < \le \in \sim + - / ! ' 1 2 x x_i n e P # #1 % \def \newcommand
    \a \let \frac \sqrt \sum \max \int \log \left \right \mathbb{E} \Pr \text \quad \dots \infty \hat \begin{align}
    \end{align} \begin{lemma} \end{lemma} \begin{proof} \begin{cases} \end{cases} \begin{itemize} \item \iffalse \fi
    \ifnum \input \footnote \forall \stackrel \underbrace \rm \over Let for all be and where since if then integer
    random distributions in \langle \rangle \top \nabla \eta \mathrm{TV} \mathbb{R}^d ~ log s.t. \qed \ref{a}
    \label{a} \section \textbf{Proof} Otherwise assumption Under \cup \star
"""
DRAFTS = [path.read_text() for path in sorted(CASES.glob("*draft/**/*.tex"))]
SOUP = st.lists(st.sampled_from([*WORDS.split(), "\n\n", "\n% symbounds: let "]), max_size=30).map(" ".join)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(DRAFTS))
    start = draw(st.integers(0, len(text)))
    return text[max(start - 300, 0) : start] + draw(SOUP)[:40] + text[start + draw(st.integers(0, 5)) : start + 300]


@pytest.mark.fuzz
@given(st.one_of(SOUP, damaged(), st.builds(r"Let ${}$. \[ {} \le {} \]".format, SOUP, SOUP, SOUP), st.text()))
def test_any_source_is_read_or_refused(tmp_path, text):
    (path := tmp_path / "paper.tex").write_bytes(text.encode(errors="replace"))
    with contextlib.suppress(SymboundsError):
        steps, conventions = read_steps(read_source(path))
        for step in steps:
            assert 1 <= step.sign.line <= len(text.splitlines()) + 1
            problem = posed(step, conventions)
            assert problem
            assert (
                isinstance(problem, str) or (closer := posed_closer(step, problem, conventions)) is None or closer.claim
            )


@pytest.mark.parametrize("operator", [r"\log", r"\sum_i"])
def test_a_tower_of_operators_costs_only_its_step(tmp_path, operator):
    (path := tmp_path / "paper.tex").write_text(rf"\[ {operator * 1000} x \le 1 \]")
    (step,), conventions = read_steps(read_source(path))
    assert "more than 30 operators" in posed(step, conventions)


def test_a_long_list_of_symbols_is_described_once(tmp_path):
    names = " and ".join(f"$x_{{{k}}}$" for k in range(40))
    (step,) = steps_of(tmp_path, rf"Let {names} be positive. Then \[ x_1 > -1 \]")
    assert sum(fact.kind == "relation" for fact in step.facts) == 40
