"""Ways to put a thing, rewritten as the one that the reader of sentences knows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbounds.papers.formulas.chains import Chain, Phrase
from symbounds.papers.formulas.facts import is_symbol, subjects_of, written
from symbounds.papers.formulas.groups import Group, Items, spell
from symbounds.papers.prose.descriptions import is_mere_name
from symbounds.papers.prose.said import words_of
from symbounds.papers.prose.wording import COUNTED, MERE_MENTION
from symbounds.papers.source.tokens import Token

FULL_SUPPORT = "fully-supported"

_NUMBERS = {"zero": "0", "one": "1", "two": "2", "three": "3"}
_COMPARED = re.compile(r"be|is|are|but|and|(?:number|integer|real|constant|parameter)s?")
_COMPARISON = re.compile(
    r"(?:strictly )?(?:(?P<at_most>at most|(?:does not|do not) exceed|(?:no|not) (?:more|greater|larger) than"
    r"|(?:less|smaller) than or equal to)"
    r"|(?P<at_least>at least|(?:no|not) (?:less|smaller) than|(?:greater|larger) than or equal to)"
    r"|(?P<below>(?:less|smaller) than)|(?P<above>(?:greater|larger|bigger) than)) \$"
    r"|(?:strictly )?(?P<within>between \$ and \$)"
)
_CASE_OF_EQUALITY = re.compile(r"with equality|equality (?:holds|occurs|is (?:attained|achieved))")  # it is no step
_ASSUMING = re.compile(r"under the (?:assumption|condition|hypothes[ie])s? (?:that )?(?=\$)")
_EXCEPTING = re.compile(r"(?:apart from|other than|except for|excluding|save for) (?=\$)")
_INTERVAL = re.compile(r"the (?:(?:half-)?open |closed |unit )?(?:interval|range) (?=\$)")
_SUPPORTED = re.compile(r"(?:, )?(?:both |each )?(?:with|of|having|has|have) full support")
_SUFFICING = re.compile(r"it (?:suffices|is enough) to (?:treat|consider|handle) (?:the case )?(?=\$)")
_JOINT_SUBJECT = re.compile(r"\$(?: (?:,|and|, and)(?: the(?: [\w-]+){1,3})? \$)+(?= are\b)")
_VALUED = re.compile(r"\$ -valued random variables?(?! \$)")
_SHAPES = re.compile(r"(?:[\w-]+ ){0,3}(?:matri|vector|tensor)")


def paraphrased(phrases: Sequence[Phrase]) -> list[Phrase]:
    result: list[Phrase] = []
    place = 0
    while place < len(phrases) and not _CASE_OF_EQUALITY.match(words_of(phrases[place : place + 3])):
        ahead, last = phrases[place : place + 8], result[-1] if result else ""
        if last in ("mean", "expectation", "variance") and ahead[0] in _NUMBERS:
            ahead = [Chain([_value(ahead[0])], [], is_display=False)]
        is_compared = _COMPARED.fullmatch(last) if isinstance(last, str) else is_symbol(last.items)
        if is_compared and (found := _interval(ahead)):
            result += ["in", found[0]]
            place += found[1]
            continue
        if reworded := _reworded(ahead, last) or _joint_subject(phrases[place : place + 30], last):
            result += reworded[0]
            place += reworded[1]
            continue
        if entries := re.match(r"with (?:strictly )?(positive|non-?negative) entries", words_of(ahead)):
            is_list = any(isinstance(each, Chain) and r"\dots" in str(each) for each in result)
            kept = ahead[: len(entries[0].split())]
            result += [entries[1]] if is_list else [",", FULL_SUPPORT] if entries[1] == "positive" else kept
            place += len(kept)
            continue
        if valued := _VALUED.match(words_of(ahead)):
            count = len(valued[0].split())
            result += [*ahead[2:count], "in", ahead[0]]
            place += count
            continue
        if assuming := _ASSUMING.match(words_of(ahead)):
            result.append("assuming")
            place += len(assuming[0].split())
            continue
        if isinstance(first := ahead[0], Chain) and _is_named_list(ahead):
            result.append(Chain(first.sides[1:], [], is_display=False))
        elif _is_implication(ahead) and last != "implies":
            result += ["if", ahead[0], "then"]
            place += 1
        elif not _is_size(ahead):
            result.append(ahead[0])
        place += 1
    return result


def _reworded(ahead: Sequence[Phrase], last: Phrase) -> tuple[list[Phrase], int] | None:
    """What to put for an idiom that begins here, and how many phrases it has."""
    words = words_of(ahead)
    if not last and words.startswith("say "):
        return ["suppose"], 1
    if last == "in" and (found := _INTERVAL.match(words)):
        return [], len(found[0].split())
    if last == "in" and words.startswith("the unit interval"):
        return [Chain([written("[0,1]")], [], is_display=False)], 3
    if re.match(r"(?:has|have) (?:mean|expectation|variance) ", words):
        return ["with"], 1
    if last in ("suppose", "assume") and (found := re.match(r"(?:that )?we (?:have|are given) (?=\$)", words)):
        return [], len(found[0].split())
    if last in ("be", "is") and re.match(r"a sequence of (?:[\w-]+ )?(?:reals|numbers|integers)", words):
        return [], 3
    if last == "with" and words.startswith("zero mean"):
        return ["mean", Chain([written("0")], [], is_display=False)], 2
    if found := re.match(r"(?:and|with) finite (?:variances?|means?|second moments?|support)(?! \$)", words):
        return [], len(found[0].split())
    if not last and (found := re.match(r"(?:low|high|small|large) [\w -]*\( (?=\$ \)$)", words)):
        return ["case"], len(found[0].split())
    if re.match(r"belongs? to \$", words):
        return ["is", "in"], 2
    if found := _SUFFICING.match(words):
        return ["assume"], len(found[0].split())
    if (found := re.match(r"there are \$ (\w+)", words)) and COUNTED.fullmatch(found[1]):
        return ["consider"], 2
    if last == "if" and words.startswith(", on the other hand ,"):
        return ["instead"], 6
    if found := _SUPPORTED.match(words):
        return [",", FULL_SUPPORT], len(found[0].split())
    if found := _EXCEPTING.match(words):
        count = len(found[0].split())
        if isinstance(case := ahead[count], Chain) and [sign.text for sign in case.signs] == ["="]:
            return ["for", replace(case, signs=[case.signs[0].respelled(r"\ne")])], count + 1
    return None


def _joint_subject(ahead: Sequence[Phrase], last: Phrase) -> tuple[list[Phrase], int] | None:
    """The symbols of "D, the noise level σ and the horizon T are positive" as one list, without their names."""
    found = _JOINT_SUBJECT.match(words_of(ahead))
    if found is None or last in (*MERE_MENTION, "mean", "variance", "with"):
        return None
    parts = ahead[: len(found[0].split())]
    chains = [each for each in parts if isinstance(each, Chain)]
    names = [each for each in parts if isinstance(each, str) and each not in (",", "and")]
    if any(each.signs or each.is_display or not subjects_of(each) for each in chains) or not is_mere_name(names):
        return None
    return [Chain([tuple(item for each in chains for item in (Token(","), *each.items))[1:]], [], False)], len(parts)


def _value(phrase: Phrase) -> Items:
    if isinstance(phrase, Chain):
        return () if phrase.signs or phrase.is_display else phrase.sides[0]
    return written(_NUMBERS.get(phrase, phrase)) if phrase in _NUMBERS or phrase.isdecimal() else ()


def _interval(phrases: Sequence[Phrase]) -> tuple[Chain, int] | None:
    """What "at most 1" or "strictly between 0 and 1" means, and how many phrases say it."""
    match = _COMPARISON.match(" ".join("$" if _value(each) else words_of([each]).strip("$") for each in phrases))
    if match is None:
        return None
    count = len(match[0].split())
    if re.match(r"times|plus|minus|half|of|over", words_of(phrases[count:])):
        return None
    ends = [value for value in map(_value, phrases[:count]) if value]
    kind, endless = match.lastgroup, written(r"\infty")
    low, high = ends if kind == "within" else [endless, *ends] if kind in ("at_most", "below") else [*ends, endless]
    interval = Group("[" if kind == "at_least" else "(", (*low, Token(","), *high), "]" if kind == "at_most" else ")")
    if kind == "within" and phrases[0] != "strictly":
        return Chain([(replace(interval, text="[", closing="]"),)], [], is_display=False, is_vague=True), count
    return Chain([(interval,)], [], is_display=False), count


def _is_implication(phrases: Sequence[Phrase]) -> bool:
    first = phrases[0]
    return isinstance(first, Chain) and len(first.signs) == 1 and words_of(phrases[:3]) == "$ implies $"


def _is_named_list(phrases: Sequence[Phrase]) -> bool:
    """As in "p = (p_1, …, p_k) be a distribution"."""
    first = phrases[0]
    is_equation = isinstance(first, Chain) and [sign.text for sign in first.signs] == ["="]
    return (
        is_equation
        and words_of(phrases[1:2]) in ("be", "is")
        and bool(re.fullmatch(r"(.+) = \(\1_.*,\\dots,\1_[^,]*\)", str(first)))
    )


def _is_size(phrases: Sequence[Phrase]) -> bool:
    """As the n × n of "n × n matrices"."""
    first = phrases[0]
    is_product = isinstance(first, Chain) and not first.signs and r"\times" in spell(first.items)
    return is_product and bool(_SHAPES.match(words_of(phrases[1:])))
