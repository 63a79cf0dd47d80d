"""What the paper asserts that can't be checked here, and why."""

from symbounds import Claim

CLAIMS = [
    Claim(
        "improves-reference-1",
        unchecked="That paper was not available, and this one does not print its Propositions 2 to 4. The entries "
        "thm4-le-prop2, thm5-le-prop3 and thm6-le-prop4 use the one formula printed, and reconstructions.",
        title="The bounds strictly improve those of Rodríguez-Gálvez, Bassi and Skoglund",
        source="the abstract, and Sections I and V",
    ),
    Claim(
        "figures",
        unchecked="The text gives their N and Z but none of their values. `symbounds plot` draws the bounds there.",
        title="Figures 1 and 2",
        source="Section III",
    ),
    Claim(
        "definitions",
        unchecked="They assert nothing. symbounds.mechanisms implements them, reading Definition 3's event as a set of "
        "outputs and Definition 4's P_X as P_S.",
        title="Equation (1), the sub-Gaussian condition, and Definitions 1, 3 and 4",
        source="Sections I, II and IV",
    ),
    Claim(
        "information-tails",
        unchecked="It describes bounds in other papers, and gives no formula.",
        title="Bounds by mutual information give tails that decay only linearly",
        source="the paragraph after equation (3)",
    ),
    Claim(
        "sibson-infinity",
        unchecked="It is cited, and the paper neither defines Sibson's information nor uses it.",
        title="Maximal leakage is Sibson's mutual information of order infinity",
        source="the sentence after Definition 4",
    ),
    Claim(
        "better-mixtures",
        unchecked="It names no bound. For leakage and the radius alike, ball-sum-le-paper bears it out.",
        title="Better mixtures or covers can improve the bounds",
        source="the end of Section IV, and Section V",
    ),
]
