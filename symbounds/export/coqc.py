"""Running Coq on an exported file."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from symbounds.kernel.errors import InputError, ProofError

NEEDS = "Coq 8.16 with its Interval library; on Debian or Ubuntu: sudo apt install coq libcoq-interval"
# What Coq's own real numbers assume, and the machine integers and floats with which Interval computes.
_ALLOWED = re.compile(
    r"ClassicalDedekindReals\.sig_(forall|not)_dec|FunctionalExtensionality\.functional_extensionality_dep"
    r"|Classical_Prop\.classic|(PrimInt63|Uint63|Sint63|PrimFloat|FloatAxioms)\.\w+"
)


def require_coq() -> None:
    if shutil.which("coqc") is None:
        raise InputError(f"coqc is not on the PATH. Checking needs {NEEDS}")


def check_with_coq(text: str) -> list[str]:
    """What the theorem assumes. Raises ProofError if Coq rejects the file, or it assumes more than its libraries do."""
    theorem = re.findall(r"^Theorem (\w+)", text, re.MULTILINE)[-1]
    printed = run_coqc(f"{text}\nPrint Assumptions {theorem}.\n")
    assumed = re.findall(r"^(\S+)\s+:", printed.partition("Axioms:")[2], re.MULTILINE)
    if unexpected := [name for name in assumed if not _ALLOWED.fullmatch(name)]:
        raise ProofError(f"the theorem assumes more than Coq's libraries do: {', '.join(unexpected)}")
    return assumed


def run_coqc(text: str) -> str:
    """What Coq prints for a file that it accepts."""
    require_coq()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "proof.v").write_text(text, encoding="utf-8")
        command = ["coqc", "-q", "-noglob", "proof.v"]
        run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if "Cannot find a physical path" in run.stderr:
        raise InputError(f"Coq lacks a library. Checking needs {NEEDS}")
    if run.returncode != 0:
        raise ProofError(f"Coq rejects the file: {run.stderr.strip()[-500:]}")
    return run.stdout
