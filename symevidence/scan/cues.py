"""Words of a sentence, a study or a whole paper that bear on how a result was computed."""

import re
from enum import Enum
from functools import cached_property

_T_TEST = r"(?:[- ]{0,2}(?:samples?|groups?|measures))?,?(?: [-\w]{1,12}){0,2} t[- ]{0,2}test"
_OPEN_INTERVAL = r"ci ?[\[(](?: ?-?(?:∞|inf)|[-\d. ]+[,;] ?(?:∞|inf))"
_SIDED = r"[- ]{0,2}(?:sided|tail)(?! (?:mirror|glass|window|screen))"


class Cue(Enum):
    """Each is a pattern, in lower case, that begins at the start of a word."""

    PAIRED = (
        rf"(?:paired|dependent|matched[- ]pairs?){_T_TEST}|paired (?:t ?\(\d|tests\b)|a paired test\b"
        r"|(?:one|single)[- ]?sample\b"
    )
    TWO_GROUPS = rf"(?:unpaired|independent){_T_TEST}|two[- ]?sample\b"
    WELCH = r"welch|unequal.variance"
    ONE_SIDED = rf"(?:one|1|single|left|right){_SIDED}|(?<!non-)(?<!non )directional|{_OPEN_INTERVAL}"
    TWO_SIDED = rf"(?:two|2){_SIDED}|non[- ]?directional"
    TWO_SIDED_UNLESS_NOTED = (
        rf"(?:two|2){_SIDED}[^.]{{0,40}}\bunless|unless [^.]{{0,20}}(?:not|stat|indicat|specifi)ed"
        rf"(?:(?!one)[^.]){{0,60}}(?:two|2){_SIDED}"
    )
    AS_PREDICTED = r"as (?:predicted|expected|hypothesi)|(?:supported|confirmed) (?:the|our) (?:predic|hypo)"
    AGAINST_PREDICTION = r"contrary to (?:\w+ )?(?:predic|expect|hypoth)|opposite (?:direction|to)"
    CONTRAST = r"unlike|whereas|in contrast"
    MULTIPLICITY = (
        r"bonferroni|holm\b|tukey|scheff|[sš]id[aá]k|dunnett|games.howell|benjamini|fdr|fwe|false.discovery"
        r"|family.?wise|multiple (?:comparisons|test)|(?:corrected|adjusted) p\b|newman.keuls"
    )
    SPHERICITY = r"greenhouse|huynh|sphericity|geisser"
    CORRECTED = (
        r"(?<!baseline.)(?<!motion )(?:correct(?:ed|ion)|adjusted)"
        r"(?= for multiple| p\b| ?[,;)\].]| (?:at|using|with|by|was|were|applied)\b)|yates|continuity"
    )
    DENIAL = r"no\b|not\b|neither|nor\b|non-?significant"
    SEX = r"sex(?:es)?\b|gender|(?:fe)?males?\b|(?:wo)?men\b|boys|girls"
    JASP = r"jasp\b|jamovi"
    BAYESFACTOR = r"bayesfactor"
    CORRELATION_BF = r"correlationbf"
    PROPORTION_BF = r"proportionbf"
    OTHER_TEST = (
        r"permut|bootstrap|monte.carlo|tost\b|equivalence test|non-?inferior|interval null|rope\b|spearman"
        r"|wilcoxon|mann.whitney|partial(?:ling)? (?:correl|out|r\b)|controlling for|robust t|yuen"
        r"|fisher's exact|meta-analytic|replication bayes"
    )
    MODEL = (
        r"(?:mixed|multilevel|hierarchical|linear|logistic)[- ](?:effects? )?model|g?lmm|lmer?\b"
        r"|regression|predictor|coefficient|slope|marginal means|post[- ]?hoc|tukey|contrasts|simple effect"
        r"|p ?(?:tuk|holm|bonf)"
    )
    ANOVA = r"(?:rm|m)?anc?ova|analys[ie]s of (?:co)?variance|main effect"
    ONE_WAY = r"(?:one|1)[- ]?(?:way|factor)"
    FACTORIAL = (
        r"main effect|interact|(?:two|three|four|[2-4])[- ]?way|factorial|\d(?: \([^()]{1,80}\))? ?[×x] ?\d"
    )
    REPEATED = (
        r"repeated[- ]{0,2}measure|within[- ]{0,2}(?:subject|particip)|rm[- ]?anova|greenhouse|huynh"
        r"|mixed[- ]{0,2}(?:design|anova|factor|model|measure|analys)"
    )
    BETWEEN = (
        r"between[- ]{0,2}(?:subject|particip|group)|(?:randomly )?(?:assigned|allocated) to|equal groups"
    )
    EQUAL_GROUPS = r"equal(?:ly sized)? groups|(?:per|in each) (?:group|condition)"
    CORRELATION = r"correlat|associat"
    RANKS = r"spearman|kendall|partial correl"
    OWN_PRIOR = r"priors?\b(?! to)|informed|replication|sequential|robustness|sensitivity"
    DIENES = r"dienes"
    REGRESSION = r"regress|predictor"
    CATEGORY = r"group|condition|interact|product|gender|sex\b|categor|factor"
    BINOMIAL = r"binomial|sign test"
    BIC = (
        r"(?:bic|bayesian information criteri)[^.]{0,120}(?:approxim|bayes factor|bf)"
        r"|(?:approximat|bayes factor)[^.]{0,120}(?:\bbic|bayesian information|\bmasson\b)"
    )
    OTHER_SOFTWARE = r"bain\b|bfpack|brms\b|rstanarm|bridge.?sampl|savage.dickey"
    DEFAULTS = r"jasp\b|jamovi|default (?:\w+ ){0,2}(?:prior|setting|bayes|cauchy|jzs)"


_PATTERNS = {cue: re.compile(rf"\b(?:{cue.value})") for cue in Cue}
_IN_FAVOUR = re.compile(
    r"[\s,)]*(?:in (?:favou?r|support) of|favou?ring|supporting|for) (?:the )?(?:(null|h0)|alternative|h1)\b"
)


def favoured(words: str) -> str:
    """The hypothesis that words such as "in favour of the null" name at their start; or nothing."""
    found = _IN_FAVOUR.match(words.lower())
    return "" if not found else "null" if found[1] else "alternative"


def after_contrast(words: str) -> str:
    """What follows the last clause such as "unlike the paired test", for words in lower case."""
    *earlier, last = _PATTERNS[Cue.CONTRAST].split(words)
    return last.partition(",")[2] if earlier else last


class Cues:
    """A text that answers `Cue.PAIRED in cues`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lowered = text.lower()
        self._found: dict[Cue, bool] = {}

    def __contains__(self, cue: Cue) -> bool:
        if cue not in self._found:
            self._found[cue] = _PATTERNS[cue].search(self._lowered) is not None
        return self._found[cue]

    @cached_property
    def apart_from_power(self) -> "Cues":
        """Without the sentences that plan a sample, whose test need not be the one that was run."""
        sentences = re.split(r"(?<=\.) (?=[A-Z])", self.text)
        return Cues(" ".join(sentence for sentence in sentences if "power" not in sentence.lower()))

    @cached_property
    def before_contrast(self) -> "Cues":
        """Up to the first word such as "whereas", which turns to another test."""
        found = _PATTERNS[Cue.CONTRAST].search(self._lowered)
        return Cues(self._lowered[: found.start()]) if found else self

    def only(self, cue: Cue, rival: Cue) -> bool:
        return cue in self and rival not in self
