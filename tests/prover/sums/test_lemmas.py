import pytest

from symbounds.kernel.certificates import Certificate, replay
from symbounds.prover.sums import lemmas

LEMMAS = {name: value for name, value in vars(lemmas).items() if isinstance(value, lemmas.Lemma)} | lemmas.PRODUCT_SIGNS


@pytest.mark.parametrize("name", LEMMAS)
def test_a_lemma_has_a_short_proof_from_no_axiom_about_sums(name):
    checked = replay(Certificate(LEMMAS[name].statement, "proved", LEMMAS[name].proof))
    assert len(checked.certificate.proof) < 200
    assert set(checked.axioms) <= {"round"}
