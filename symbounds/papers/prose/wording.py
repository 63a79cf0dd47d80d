"""The words by which English says that something is assumed, claimed, hedged or cited."""

import re

# The words that set the mood of the formulas after them. The first pattern that matches counts.
_MOODS = {
    "exists": r"there (?:exists?|is|are)|for some|for (?:a|an) (?:suitable|universal|absolute)|unless|except",
    "claim": r"if and only if|only if|let us(?! (?:define|fix|set|assume|suppose))|with (?:high )?probability"
    r"|then|thus|hence|therefore|so(?! long)|we(?! (?:\w+ )?(?:assume|suppose))|it|one has|holds?|implies|iff|gives"
    r"|yields|shows?|note|observe|obtain|get|have|has|follows|which|moreover|furthermore|consequently|becomes|prove"
    r"|(?:can|may) (?:also )?(?:re)?write",
    "choose": r"(?:the |with the )?choice(?: of)?(?= \$)|set|setting|take|taking(?! "
    "values)|choose|choosing|pick|picking|put|plugging|substituting|tune|tuning",
    "define": r"define[ds]?|defining|denote[ds]?|denoting|write|writing",
    "let": r"let|let's|letting|fix|fixing|consider|given(?! by)|throughout|hereafter|henceforth",
    "assume": r"assume|assuming|suppose|supposing|case|impose",
    "if": r"if|when|whenever|provided|(?:as|so) long as|as soon as|once",
    "each": r"for (?:all|any|every|each)",
    "for": r"for",
    "where": r"where|here",
    "with": r"with(?! respect)|such that|s\.t|satisfying|satisfy|satisfies|obeys?|subject to",
    "since": r"since|because|as|us(?:ing|es?|ed)|by|from|recall(?:ing)?|due to",
}
MOOD = re.compile("|".join(f"(?P<{mood}_>(?:{pattern})(?= ))" for mood, pattern in _MOODS.items()))
ASSUMING = ("choose", "define", "let", "assume", "if", "each", "for", "where")
INTRODUCING = ("choose", "define", "let", "each", "where", "exists")
BEFORE_ASSUMED_DISPLAY = re.compile(
    r"(?:\b(?:assume|assuming|suppose|provided|such)(?: \w+){0,2} that|satisfy|satisfying|satisfies|assume|suppose|if"
    r"|whenever|provided|long as|soon as|impose|subject to|constants? \$? ?with)(?: :)?$"
)
# A claim beside these may be an aim, a supposition or an event, or hold only sometimes.
HEDGES = re.compile(
    r"\b(?:not|never|cannot|\w+n't|false|fails?|wrong|incorrect|contradiction|tempting|naive\w*|would|might|conjecture\w*"
    r"|whether|iff|only if|equivalent\w*|implies$|suffic\w+|enough|need\w*|want\w*|wish|requir\w+"
    r"|ensur\w+|solv\w+|either|or(?= \$)"
    r"|otherwise|unless|except|with (?:high )?probability|w\.h\.p|event|exists?|for some|choice(?! (?:of )?\$)"
    r"|chosen|optimi[sz]\w+"
    r"|so that|induct\w+|(?:assumption|hypothesis|condition)s?(?= [(\d])|constraints?|regime(?! \$)"
    r"|approximately|roughly|mod|modulo|one of the following|(?:first|second|former|latter|other) case|updates?"
    r"|derivative (?:\w+ )?(?:to zero|vanishes)|(?:attained|achieved|reached) (?:at|when|for|by)|until|stops|terminates"
    r"|consider the (?:\w+ )?(?:in)?equa\w+"
    r"|up to (?:an? )?(?:\w+ )?(?:constant|log|lower|factor)\w*|to (?:first|second|leading) order|ignoring|neglecting"
    r"|near|eventually|asymptotically|amounts to|to guarantee|arrange|rescaling|relabell?ing|solutions?|cross"
    r"|(?:precisely|exactly) (?:on|when|if|for)"
    r"|balancing [\w ]*(?= , \$)|outside (?:this|that)|by symmetry)\b"
)
# These only sound so.
COURTESIES = re.compile(
    r"\bnot (?:\w+ )?(?:hard|difficult)|\b(?:as|what we|the) (?:required|needed|wanted|need)\b|need the following"
    r"|need (?:an?|a few|two|three|some|several) (?:\w+ )?(?:sum|fact|identit|inequalit|estimate)\w* :"
    r"|which [\w ]* with probability \$ ,|solving [\w ]*(?:gives|yields)"
    r"|(?:suffices|enough) to (?:note|observe)"
)
# These reach every later step of their theorem, proof or section.
LASTING_HEDGES = re.compile(
    r"sufficiently \w+|(?:large|small) enough|contradiction|contrary|without loss|w\.?l\.?o\.?g"
    r"|(?:one|some) of them|by symmetry(?! , \$$| \$$)"
    r"|\b(?:under|in|with|keep) (?:the )?(?:\w+ )?(?:assumptions?|conditions?|hypothes[ie]s|setting"
    r"|notation)|as (?:in|above|before)"
    r"|\b(?:assume|suppose) (?:that )?(?:\w+ )?\(ref\)|\bwork modulo"
    r"|\ball (?:\w+ )?(?:parameters|quantities|constants|numbers|values) (?:\w+ ){1,2}(?:at|than|by|between|in)\b"
)
NEGATING = re.compile(r"\b(?:not|never|cannot|\w+n't|neither|nor|false|fails?|unless|or|whether|iff|only if)\b")
CITING = re.compile(
    r"\(ref\)|\( \d+ \)|\b(?:above|previous|earlier|combin\w+|plugging|substitut\w+|together(?! with \$)"
    r"|lemma|theorem)\b"
)
CHANCE = re.compile(
    r"\b(?:random\w*|drawn?|sampled|samples|i\.i\.d|iid|distributed|gaussian|bernoulli|uniform\w*|noise"
    r"|empirical|estimat\w+|rademacher)\b"
)
DEPENDING = re.compile(
    r"stopping time|hitting time|first time|\buntil\b|adaptive"
    r"|depends? on the (?:sample|data|past|hist)"
)
CONTINUOUS = re.compile(
    r"continuous|densit|gaussian|normal|laplac|differential|\\mathbb\{R\}|\\mathcal\{N\}|\\sim(?! ?[pqPQ]\b)"
    r"|(?:on|over) \$[(\[][^$]*,"
)
# A condition is not assumed if the words before it disown it, make an example of it, or define a term by it,
DISOWNING = re.compile(
    r"\b(?:(?:not|\w+n't|never|no longer|without|unlike|except|than|instead of|al|works?)(?: \w+)?(?: the)?"
    r" (?:assum|suppos|requir|case|when|if|for)\w*(?: that)?|(?:one|some) of|(?:call\w*|say|said)\b.* if)$"
)
EXEMPLIFYING = re.compile(r"\b(?:e\.g|for example|for instance|typically|think|usually|often|ideally|in practice)\b")
# nor if it holds only now and then,
PARTIAL = re.compile(
    r"(?:holds )?(?:with (?:\w+ )?probability(?! one| 1\b)|w\.h\.p|in expectation|on average"
    r"|for (?:most|infinitely|half)|infinitely often|eventually|on the event)"
)
# nor if the words after it dismiss the case.
DISMISSING = re.compile(
    r"nothing to|\bare done|\b(?:is|are|being) (?:\w+ )?(?:trivial|obvious|immediate|clear|easy|similar|analogous"
    r"|vacuous|symmetric|handled|treated)\b(?! that| to)|(?:holds|follows) (?:trivially|vacuously)"
    r"|\b(?:if not|else|otherwise)\b"
)
# Between a claim and a range, these say where it is tight or of use, and not where it holds.
COMMENTING = re.compile(
    r"\b(?:tight\w*|sharp\w*|use(?:ful|less)|equality|strict\w*|particular\w*|especially|even|both|attained|achieved"
    r"|better|worse|improv\w+|vacuous|\w*trivial|meaningful|interesting|informative|(?:max|min)imi[sz]ed)\b"
)
FILLERS = (
    "in",
    "addition",
    "additionally",
    "instead",
    "this",
    "paper",
    "section",
    "chapter",
    "what",
    "sequel",
    "today",
)
MERE_MENTION = ("on", "in", "to", "of", "over", "by", "than")
NEW_CLAUSE = ("and", ";", "while", "whereas", "but", "then", "so", "hence", "thus")
INTEGER_LETTERS = frozenset("ijklmndKMNT")

NEW_CASE = re.compile(
    r"\b(?:otherwise|else|general|remaining|conversely|other (?:case|hand)|cases?|always"
    r"|finally|next|now|instead|second"
    r"|if not|drop\w*|remov\w+|relax\w*)\b"
)
REVOKING = re.compile(
    r"\boutside (?:this|that|the above) |\bfor general \$(?! [\w-])"
    r"|\b(?:drop\w*|remov\w+|without) (?:this|that|these|the above) (?:restriction|assumption|condition)"
)
ASSERTING = re.compile(
    r"\b(?:then|ha(?:s|ve)|holds?|hence|thus|so|implies|gives|yields|get|obtain|satisf\w+|obeys?|that|moreover|also|most"
    r"|least|achieves?|guarantees?|ensures?|outputs?|returns?)\b"
)
# Such an opening makes a condition of a range that stands before its comma.
OPENING = re.compile(r"(?:in|under|on|over|within|across|no matter|regardless|whatever)\b[^,$]*$")
INVOKING = re.compile(
    r"(?:under|given|in|with|let|(?:suppose|assume)(?: that)?) (?:the )?"
    r"(?:assumptions?|conditions?|hypothes[ie]s|setting)(?: of \w+)? \(ref\)"
    r"(?: (?:, )?(?:and )?\(ref\))*(?: (?:holds?|(?:is|are) satisfied))?(?: ,)?(?=$| (?!and \d|to|or|-|fails|do|is))"
)
OTHERWISE = re.compile(r"(?:otherwise|if not|else|in the (?:remaining|opposite|other) case) ,|otherwise (?=we|\$)")
KEEPING = re.compile(r"\b(?:keep|fix)\b.*\b(?:these|them)\b[^$]*$|^these\b.* fixed\b[^$]*$")
# In a sentence with no formula, these may put a condition on something that has a symbol.
WORDY_CONDITION = re.compile(
    r"(?:at (?:most|least)|exceeds?|(?:smaller|less|larger|greater) than) (?:one|zero|two|a half|once|twice|\d\S*)$"
    r"|^it (?:suffices|is enough) to (?:treat|consider|handle)"
    r"|^(?:it is|they are|both are|the (?:latter|former) is) (?:\w+ )?(?:cent\w+|uniform|positive|non\S+|equal|symm\w+)"
    r"|^we (?:only|also|always|will) (?:consider|assume|treat)|^we (?:restrict|focus)"
)
COUNTED = re.compile(
    r"samples|experts|rounds|people|users|queries|hypotheses|steps|iterations|arms|records|trials|items"
)
CONCLUDING = re.compile(r"\b(?:then|hence|thus|so|therefore|implies|gives|yields|get|obtain|conclude|shows?)\b")
ENDING = re.compile(r"(?:completes|concludes|finishes|ends) the proof")
CLOSING = re.compile(r"\b(?:tight|sharp|completes|concludes|finishes|proves)\b")
ELSEWHERE = re.compile(
    r"(?:\w+ ){0,2}?(?:otherwise|else|remaining|(?:other|opposite) case|(?:larger|smaller|other) values)\b"
)
LOOKING_BACK = re.compile(
    r"(?:\( )?(?:here|this|these|that|recall"
    r"|the (?:\w+ ){1,2}(?:step|inequalit|equalit|line|bound)\w*|both|indeed|note|it)\b"
)
ADDING = re.compile(r"\b(?:also|further|furthermore|moreover|in addition|additionally)\b")
REPLACING = re.compile(r"\b(?:instead|otherwise|conversely|other hand|merely|only)\b")
# After a symbol, these begin to say something of it; and before one, those do.
PREDICATES = re.compile(
    r"is|are|be|has|have|must|should|exceeds?|divides?|lies?|equals?|grows?|tends?|stays?|remains?|large|small"
)
SHAPES_OF_GRAPHS = re.compile(r"(?:is|are) (?:\w+ )?(?:convex|concave|(?:non-?)?(?:in|de)creasing|monotone|continuous)")
PLACING = re.compile(
    r"\b(?:on|over)(?: (?:an?|the|some|same|common|finite|discrete|set|alphabet|domain|space|of size))*$"
)
QUALITIES = re.compile(r"large|small|even|odd|prime|positive|nonnegative|integer|such|these|this|those|optimal|same")
OWN_NOUNS = re.compile(r"policy|prior|permutation|edge|error|distribution|measure|vector|element|event|residual")
NOUNS = (
    "parameter",
    "parameters",
    "constant",
    "constants",
    "integer",
    "integers",
    "real",
    "reals",
    "number",
    "numbers",
)
