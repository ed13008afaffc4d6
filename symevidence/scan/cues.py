"""Words of a sentence, or of the whole paper, that bear on how a result was computed."""

import re
from dataclasses import dataclass
from functools import cached_property


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_T_TEST = r"(?:[- ]samples?|[- ]groups?)?,?(?: [-\w]{1,12})? t[- ]?test"
_ONE_SAMPLE = _words(rf"(?:paired|dependent){_T_TEST}|(?:one|single)[- ]sample\b")
_TWO_SAMPLES = _words(rf"(?:unpaired|independent){_T_TEST}|two[- ]sample\b")
_WELCH = _words(r"Welch|unequal.variance")
_ONE_SIDED = _words(r"(?:one|1|single|left|right)[- ]{0,2}(?:sided|tail)|directional")
_ADJUSTED = _words(
    r"Bonferroni|Holm\b|Tukey|Scheff|[SŠ]id[aá]k|Dunnett|Games|Benjamini|FDR|FWE|false.discovery|family.?wise"
    r"|Greenhouse|Huynh|multiple (?:comparisons|test)|(?:corrected|adjusted) p\b"
)
_OTHER_METHOD = _words(
    r"permut|bootstrap|Monte.Carlo|TOST|equivalence|non-?inferior|interval null|ROPE\b|Spearman|Kendall"
    r"|Wilcoxon|Mann.Whitney|partial(?:ling)? (?:correl|out|r\b)|controlling for|robust t|Yuen"
)
_ANOVA = _words(r"(?:rm|M)?ANC?OVA|analysis of variance|main effect")
_CORRECTED = _words(r"correct(?:ed|ion)|adjusted(?! R)")
_APPROXIMATED = re.compile(
    r"\b(?:BIC|Bayesian [Ii]nformation [Cc]riteri)[^.]{0,80}(?:approxim|Bayes [Ff]actor|BF)"
    r"|(?:[Aa]pproximat|Bayes [Ff]actor)[^.]{0,80}(?:\bBIC|Bayesian [Ii]nformation)|\bbain\b|BFpack|\bbrms\b"
)


@dataclass(frozen=True)
class Cues:
    text: str

    @cached_property
    def one_sample(self) -> bool:
        return self._has(_ONE_SAMPLE) and not self._has(_TWO_SAMPLES)

    @cached_property
    def two_samples(self) -> bool:
        return self._has(_TWO_SAMPLES) and not self._has(_ONE_SAMPLE)

    @cached_property
    def welch(self) -> bool:
        return self._has(_WELCH)

    @cached_property
    def anova(self) -> bool:
        return self._has(_ANOVA)

    @cached_property
    def one_sided(self) -> bool:
        return self._has(_ONE_SIDED)

    @cached_property
    def adjusted(self) -> bool:
        """It names a correction of p-values."""
        return self._has(_ADJUSTED)

    @cached_property
    def corrected(self) -> bool:
        """It says that something was corrected. That counts in a result's own sentence only."""
        return self.adjusted or self._has(_CORRECTED)

    @cached_property
    def other_method(self) -> bool:
        return self._has(_OTHER_METHOD)

    @cached_property
    def approximated(self) -> bool:
        """It speaks of Bayes factors from the BIC, or from software with priors of its own."""
        return self._has(_APPROXIMATED)

    def _has(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.text) is not None
