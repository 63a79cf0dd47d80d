from symbounds import scan

SHORT = {
    "P": "proved",
    "R": "refuted",
    "U": "undefined",
    "S": "suspect",
    "?": "unknown",
    "D": "definition",
    "-": "skipped",
}


def assert_verdicts(folder, text, verdicts):
    (path := folder / "paper.tex").write_text(text)
    steps = scan(path, timeout=60, cache=False, jobs=1).steps
    assert [step.verdict for step in steps] == [SHORT[letter] for letter in verdicts], [s.to_json() for s in steps]
