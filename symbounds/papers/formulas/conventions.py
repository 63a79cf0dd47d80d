"""Notation that a paper gives a meaning of its own, wherever it says so."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from symbounds.papers.formulas.chains import ORDERS, Chain, Phrase
from symbounds.papers.formulas.facts import is_symbol, name_of, subjects_of
from symbounds.papers.formulas.groups import Group, Items, inside, is_letter, spell, split_at

_LOGARITHM = re.compile(r"logarithm|\blogs?\b|\\log\b(?![(_{ ]\w*[({]?\w)|entrop|information|divergence")
_BASE = re.compile(
    r"\bbase[- ](?:of )?(?:is )?\$?(2|two|10|ten|e)\b|\b(binary|natural) log|\bin (bits|nats)\b"
    r"|\\log_\{(2|10)\}(?:\$| =|$)"
)
_MATRICES = re.compile(r"matri[xc]|\boperators?\b|tensor|definite|hermitian|\^\{[^{}]*\\times|\\(?:succ|prec)")
_CAPITAL = re.compile(r"(?:\\[a-z]+\{)?\\?[A-Z]")
_COMPLEX = re.compile(
    r"\bcomplex\b|imaginary|fourier|characteristic function|(?:e\^\{|\\exp\()-?(?:2\\pi )?i[A-Za-z\\]"
)
_COMPLEX_VECTORS = re.compile(
    r"\\mathb[bf]\{C\}|\\C\b|hermitian|quantum|row vector|complex (?:\w+ )?(?:vector|inner|space|matri)"
)
_ALPHABET = re.compile(
    r"(?:distribution|mass function|pmf)s? (?:\$[^$]*\$ (?:and |, )?)*(?:on|over) (?:[a-z]+ ){0,3}\$([^$]*)\$"
)
_OTHER_ENTROPIES = re.compile(r"(?:differential|nyi|min|neumann|tsallis|collision|metric)[- ]entrop|hessian")
# A formula that is only a norm, or only an inner product, in a sentence that says what it is.
_NORM = re.compile(
    r"\$(?:\\lVert|\\\|)(?:\\cdot| ?\w)(?:\\rVert|\\\|)(_\{(?:1|2|\\infty)\})?\$( (?:be|for|denotes?|stands|is the))?"
)
_PAIR = r"\$\\langle ?(?:\\cdot|\w),(?:\\cdot|\w)\\rangle"
_PRODUCT = re.compile(rf"{_PAIR}(?:\$ (?:be|for|denotes?|stands|is the)\b| :=)|product {_PAIR} =")
_USUAL = re.compile(
    r"euclidean|\$\\ell[_^]\{2\}\$|usual|standard|dot product"
    r"|:?= \S+\^\{\\top\} ?\S\$|:?= \\sum\S*?\}\w_\{.\}\w_\{.\}\$"
)
_OTHER_NORMS = re.compile(r"\b(?:an?|any|some|two|arbitrary|general|dual) (?:semi-?)?norms?\b|normed|banach")
_OTHER_MEANINGS = {
    "D": re.compile(
        r"^(?!.*(?:kullback|relative entropy))(?=.*\$D[$(])"
        r".*(?:bregman|\$ -divergence|nyi|hellinger|wasserstein)"
    ),
    r"\mathbb{E}": re.compile(r"(?:sub|non-?)linear expectation"),
    "TV": re.compile(r"(?:\{TV\}\$|total variation).*(?:without the factor|seminorm)|unnormali\w+ total variation"),
}
_UPDATE = re.compile(r"([^$^=]+)\^\{([kst])\+1\} :?= [^$=]*\1\^\{\2\}[^$=]*[-+]")
_BASES = {"two": "2", "binary": "2", "bits": "2", "ten": "10", "natural": "e", "nats": "e"}


@dataclass
class Conventions:
    """``base`` is that of log, or empty if it is not plain. ``shaped`` are letters that are used as vectors."""

    base: str = "e"
    exp_has_base: bool = False
    has_normal_cdf: bool = False
    has_complex_numbers: bool = False
    has_complex_vectors: bool = False  # or rows, so that xᵀy is no inner product
    has_entropy: bool = False
    has_other_entropies: bool = False
    has_euclidean_norm: bool = False
    has_other_norms: bool = False
    shaped: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)  # capitals in a sentence that speaks of matrices
    infinite: set[str] = field(default_factory=set)  # and in one that speaks of infinite sets
    iterates: set[str] = field(default_factory=set)  # whose superscripts count steps, as in x^{t+1} = x^t - g
    alphabets: set[str] = field(default_factory=set)  # on which some distribution is said to be
    ever_shaped: set[str] = field(default_factory=set)  # in an earlier section
    own: set[str] = field(default_factory=set)  # names, and "norms" or "products", that words give another meaning
    said_bases: set[str] = field(default_factory=set)
    ended: list[Conventions] = field(default_factory=list)  # as they stood at the end of each section

    def end_section(self) -> None:
        """A capital that has been a matrix may stay one. Small letters are soon used for something else."""
        self.ended.append(replace(self, ended=[]))
        self.ever_shaped, self.own = self.ever_shaped | self.shaped, {*self.own}
        self.shaped = {name for name in self.shaped if _CAPITAL.match(name)}
        self.matrices, self.infinite, self.iterates = {*self.matrices}, {*self.infinite}, set()

    def in_section(self, number: int) -> Conventions:
        """What a later section says of logarithms holds here too, but not what it does with a letter."""
        if number == len(self.ended):
            return self
        return replace(
            self.ended[number], base=self.base, exp_has_base=self.exp_has_base, has_normal_cdf=self.has_normal_cdf
        )

    def note(self, phrases: Iterable[Phrase]) -> None:
        phrases = list(phrases)
        text = " ".join(phrase if isinstance(phrase, str) else f"${phrase}$" for phrase in phrases)
        if (
            re.search(r"\\Phi", text)
            and re.search(r"normal|gaussian", text)
            and re.search(r"c\.?d\.?f|distribution function", text)
        ):
            self.has_normal_cdf = True
        if _LOGARITHM.search(text):
            self._note_base(text)
        self.has_complex_numbers |= bool(_COMPLEX.search(text))
        self.alphabets |= {*_ALPHABET.findall(text)}
        self.has_complex_vectors |= bool(_COMPLEX_VECTORS.search(text))
        self.has_entropy |= bool(re.search(r"entrop|mutual information|\bI\([^()]*;", text))
        self.has_other_entropies |= bool(_OTHER_ENTROPIES.search(text))
        self.own |= {name for name, pattern in _OTHER_MEANINGS.items() if pattern.search(text)}
        self._note_norms(text)
        chains = [phrase for phrase in phrases if isinstance(phrase, Chain)]
        for chain in chains:
            self._note_shapes(chain.items)
            if update := _UPDATE.match(str(chain)):
                self.iterates.add(update[1])
        if _MATRICES.search(text):
            self.matrices |= {name_of(symbol) for symbol in _capitals(chains)}
        if re.search(r"\b(?:un)?countabl|\binfinite (?:\w+ )?(?:set|alphabet|domain|space|famil|class)", text):
            self.infinite |= {symbol[0].text for symbol in _capitals(chains)}

    def _note_norms(self, text: str) -> None:
        norm, is_usual = _NORM.search(text), bool(_USUAL.search(text))
        is_plain = norm is not None and not norm[1] and (r"\cdot" in norm[0] or bool(norm[2]))
        self.has_euclidean_norm |= (is_plain and is_usual) or "all norms are euclidean" in text
        self.has_other_norms |= (is_plain and not is_usual) or bool(_OTHER_NORMS.search(text))
        is_told = norm is not None and bool(norm[2])
        if (is_told and not re.search(r"norm|length|magnitude", text)) or re.search(
            r"quasi-?norm|two norms|\\mathbb\{F\}", text
        ):
            self.own.add("norms")
        if _PRODUCT.search(text) and not is_usual:
            self.own.add("products")

    def _note_base(self, text: str) -> None:
        found = {_BASES.get(word, word) for match in _BASE.finditer(text) for word in match.groups() if word}
        if r"\ln" in text and len(found) > 1:  # it tells log from ln
            found.discard("e")
        elif r"\ln" in text and r"\log" not in text:
            found.clear()
        if not found and re.search(r"\b(?:logarithms?|logs)\b.*\bbase\b(?! case)|\bbase of .*log", text):
            found = {""}
        self.said_bases |= found
        self.exp_has_base |= bool(found - {"e"}) and bool(re.search(r"exponential|\$\\exp\b", text))
        if self.said_bases:
            self.base = "" if len(self.said_bases) > 1 else next(iter(self.said_bases))

    def _note_shapes(self, items: Items) -> None:
        for place, item in enumerate(items):
            if isinstance(item, Group):
                self._note_shapes(item.items)
                is_traced = place > 0 and items[place - 1].text in (r"\operatorname{tr}", r"\det")
                if item.text in (r"\langle", r"\lVert") or is_traced:
                    self.shaped |= {name_of(part) for part in split_at(item.items, "+", "-", ",") if is_symbol(part)}
                if place > 1 and item.text == "{" and _is_transpose(items, place):
                    start = place - 4 if place > 3 and items[place - 3].text == "_" else place - 2
                    self.shaped |= {name_of(items[k:]) for k in (start, place + 1) if items[k:] and is_letter(items[k])}
            elif item.text in ORDERS and place and is_letter(items[place - 1]):
                self.shaped.add(items[place - 1].text)


def _capitals(chains: list[Chain]) -> list[Items]:
    symbols = (symbol for chain in chains if chain.items for symbol, _ in subjects_of(chain))
    return [symbol for symbol in symbols if _CAPITAL.match(symbol[0].text)]


def _is_transpose(items: Items, place: int) -> bool:
    """As in x^T y, where the T is hardly a power."""
    script = spell(inside(items[place]))
    base = items[place - 4] if place > 3 and items[place - 3].text == "_" else items[place - 2]
    is_between = items[place - 1].text == "^" and items[place + 1 :] and is_letter(items[place + 1]) and is_letter(base)
    return script == r"\top" or (script == "T" and bool(is_between))
