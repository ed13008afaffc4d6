"""The models that a reported statistic may have come from."""

import math
import re
from dataclasses import dataclass, field, replace
from decimal import Decimal

from symevidence.scan.findings import Finding
from symevidence.scan.mentions import Kind, Mention
from symevidence.scan.priors import CORRELATION, REGRESSION, T
from symevidence.scan.statistics import degrees, fits_whole_model, numeral
from symevidence.scan.ties import Result

JZS_CORRELATION = "the regression form of the correlation test"


@dataclass(frozen=True)
class Design:
    """One model, or a run of two-sample models in which {n1} and {n2} stand for the sizes."""

    family: str
    model: str
    rounded: tuple[str, ...]
    guess: str = ""  # what the paper does not say
    sides: str = "signed"  # or "either" where the sign depends on the order of groups, "upper", or "none"
    negative: bool = False
    sizes: range = range(1)  # of the smaller group
    total: int | None = None  # of both groups; None if they are equal
    null: int = 0

    def filled(self, text: str, size: int) -> str:
        return text.format(n1=size, n2=self.total - size if self.total else size)

    @property
    def evenest(self) -> "Design":
        return replace(self, sizes=self.sizes[-1:] if self.total else self.sizes[:1])


@dataclass
class Designs:
    """The designs to try, the likeliest first, and why they may not be all."""

    designs: list[Design] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    exploratory: bool = False  # a match is a stroke of luck, so only the plainest readings may count


def designs_of(finding: Finding, result: Result) -> Designs:
    found = Designs()
    for test in result.tests:
        if test.damaged:
            found.doubts.append(f"the number in {test} may be cut short")
        if (value := numeral(test, finding.decimal_comma)) is None:
            found.doubts.append(f"{test} gives no value of the statistic")
        elif test.kind is Kind.OTHER_TEST or (
            finding.value.kind is Kind.FACTOR and test.kind in (Kind.Z, Kind.CHI2)
        ):
            found.doubts.append(f"it cannot be recomputed from {test}")
        else:
            before = len(found.designs)
            _BUILDERS[test.kind](found, finding, _Test(result, test, value))
            if len(found.designs) == before and len(result.tests) == 1:
                found.doubts.append(f"{test} has no usable degrees of freedom or sample size")
    return found


@dataclass(frozen=True)
class _Test:
    result: Result
    mention: Mention
    value: str

    @property
    def degrees(self) -> list[str]:
        listed = [number for part in self.result.all(Kind.DF) if (number := numeral(part))]
        wanted = 1 + (self.mention.kind is Kind.F)
        own = degrees(self.mention) or (listed if len(listed) == wanted else [])
        return own if all(Decimal(number) >= 1 for number in own) else []

    @property
    def sizes(self) -> dict[str, int]:
        """n, n1 and n2, as far as they are given once each."""
        parts = [
            (re.findall(r"n ?\d?", m.name.lower()), numeral(m) or "") for m in self.result.all(Kind.SIZE)
        ]
        named = [(name.replace(" ", ""), int(n)) for names, n in parts for name in names if n.isdigit()]
        return dict(named) if len(dict(named)) == len(named) else {}

    def design(
        self, family: str, model: str, *rounded: str, guess: str = "", sides: str = "signed"
    ) -> Design:
        return Design(family, model, rounded, guess, sides, self.value.startswith("-"))


def _t(found: Designs, finding: Finding, test: _Test) -> None:
    sizes, df = test.sizes, Decimal(test.degrees[0]) if test.degrees else None
    two = test.design(T, f"t(t={test.value}, n1={{n1}}, n2={{n2}})", "t", sides="either")
    if finding.value.kind is Kind.FACTOR and test.result.all(Kind.COEFFICIENT):
        found.doubts.append("the t is a coefficient's, whose Bayes factor depends on the rest of the model")
    if "n1" in sizes and "n2" in sizes and (df is None or df == sizes["n1"] + sizes["n2"] - 2):
        found.designs.append(replace(two, model=two.model.format(**sizes)))
    elif df is None and "n" in sizes:
        found.doubts.append("it is unclear what the sample size counts")
        n, guess = sizes["n"], f"two groups of {sizes['n']}"
        found.designs += [
            *_t_designs(test.value, n - 1)[:1],
            replace(two, sizes=range(n, n + 1), guess=guess),
        ]
        found.designs += _t_designs(test.value, n - 2)[1:]
    elif df is not None and finding.value.kind is Kind.P:
        rounded = ("t",) if df == int(df) else ("t", "df")
        found.designs.append(test.design(T, f"t(t={test.value}, df={df})", *rounded, sides="either"))
    elif df is not None:
        if df == int(df):
            one, split = _t_designs(test.value, int(df))
            if finding.only_test and finding.sentence.one_sample:
                one = replace(one, guess="")
            found.designs += [split, one] if finding.sentence.two_samples else [one, split]
        if df != int(df) or finding.sentence.welch:
            # With equal groups Welch's t is Student's, and its df lies between n - 1 and 2n - 2.
            found.doubts.append("Welch's test does not reveal the group sizes or Student's t")
            equal = range(math.ceil(df / 2) + 1, int(df) + 2)
            found.designs.append(replace(two, sizes=equal, guess="Welch's test on two groups of {n1}"))


def _t_designs(value: str, df: int) -> list[Design]:
    one = Design(T, f"t(t={value}, n1={df + 1})", ("t",), "", "either", value.startswith("-"))
    return [
        replace(one, guess=f"a one-sample or paired test with n = {df + 1}"),
        replace(
            one,
            model=f"t(t={value}, n1={{n1}}, n2={{n2}})",
            guess="two groups of {n1} and {n2}",
            sizes=range(1, max(df // 2 + 2, 2)),
            total=df + 2,
        ),
    ]


def _correlation(found: Designs, finding: Finding, test: _Test) -> None:
    if re.match(r"r\s?[sSp]|rho|ρ", test.mention.name):
        found.doubts.append("a rank or partial correlation has a test of its own")
    df = next(filter(None, (test.degrees, *map(degrees, test.result.tests))), [""])[0]
    sizes = {int(df) + 2: ""} if df.isdigit() else {}
    if "n" in test.sizes:
        sizes.setdefault(test.sizes["n"], "")
    elif degrees(test.mention) and df.isdigit():
        sizes[int(df)] = f"that the {df} in {test.mention.name} is the sample size"
    for n, guess in sizes.items():
        found.designs.append(
            test.design(CORRELATION, f"correlation(r={test.value}, n={n})", "r", guess=guess)
        )
    if sizes and finding.value.kind is Kind.FACTOR and "." in test.value:
        model = f"regression(r2={test.value.lstrip('-')}^2, n={next(iter(sizes))}, p=1)"
        found.designs.append(test.design(REGRESSION, model, "r2", guess=JZS_CORRELATION, sides="none"))


def _f(found: Designs, finding: Finding, test: _Test) -> None:
    if not test.degrees or test.value.startswith("-"):
        return
    df1, df2 = test.degrees
    fractional = [name for name, df in (("df1", df1), ("df2", df2)) if "." in df]
    from_f = test.design(
        REGRESSION, f"regression(f={test.value}, df1={df1}, df2={df2})", "f", *fractional, sides="none"
    )
    as_t = _t_designs(f"sqrt({test.value})", int(df2)) if df1 == "1" and df2.isdigit() else []
    if finding.value.kind is Kind.P:
        found.designs.append(from_f)
        if finding.sentence.one_sided:
            found.designs += [
                replace(design, guess="the t test that this F is the square of") for design in as_t[:1]
            ]
        return
    sizes = "" if fractional else f"n={int(df1) + int(df2) + 1}, p={df1}"
    shares = [
        (r2, test.design(REGRESSION, f"regression(r2={r2}, {sizes})", "r2", sides="none"))
        for part in test.result.all(Kind.R2)
        if sizes
        and (r2 := numeral(part))
        and not re.search("Δ|change|partial", part.name + test.mention.name)
    ]
    whole = [design for r2, design in shares if fits_whole_model(r2, test.value, int(df1), int(df2), False)]
    adjusted = any(fits_whole_model(r2, test.value, int(df1), int(df2), True) for r2, _ in shares)
    anova = finding.sentence.anova or any(part.name[0] in "ηω" for part in test.result.all(Kind.DETAIL))
    if (whole or adjusted) and not anova:
        found.designs += [*whole[:1], from_f]
        return
    found.doubts.append(
        "F is not that of a whole regression with its R², and an ANOVA's factor needs the data"
    )
    found.exploratory = True
    found.designs += [replace(design, sides="none") for design in as_t]
    if shares or not anova:
        regressions = (*(design for _, design in shares[:1]), from_f)
        found.designs += [replace(design, guess="that F tests a whole regression") for design in regressions]


def _z(found: Designs, finding: Finding, test: _Test) -> None:
    found.designs.append(test.design("z", f"normal(n=1, mean={test.value}, sd=1)", "mean", sides="either"))


def _chi_square(found: Designs, finding: Finding, test: _Test) -> None:
    for df in test.degrees:
        model = f"normal_variance(n={df}, ss={test.value})"
        found.designs.append(replace(test.design("chi-square", model, "ss", sides="upper"), null=1))


_BUILDERS = {Kind.T: _t, Kind.R: _correlation, Kind.F: _f, Kind.Z: _z, Kind.CHI2: _chi_square}
