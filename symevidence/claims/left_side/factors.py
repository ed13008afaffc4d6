"""Names of Bayes factors: which hypothesis comes first in B_{10}, BF[H_1 : H_0] or minBF."""

import re
from dataclasses import dataclass

import sympy
from sympy import Expr

from symevidence.claims.left_side.naming import ALTERNATIVE, NULL, QUANTITY, Naming, is_null, require

_QUANTITY = re.compile(r"(?:(?P<log>log)(?P<base>10)?_|bic_|min_|max_)?bf(?P<first>[01])[01]")
_NAME = re.compile(
    r"(?P<bound>min|max)?(?P<stem>[A-Z]{0,2}(?i:bf)|(?i:bayesfactor)|[BK]|L?R|Lambda)"
    r"(?P<marks>(?:cal|bf|under|bar|hat)*)(?:_|(?=\d)|$)(?P<index>.*)"
)
_TWO_DIGITS = re.compile(r"(?<!\d)(01|10)(?!\d)")
_SAYS_NOTHING = re.compile(r"|[nNsM]|pi|JZS|U?IP|BIC|min|max")  # a size, a method or one model
_NUMBERED = re.compile(r"(?:[HM](?:cal)?_?)?[12][:,/]?(?:[HM](?:cal)?_?)?[12]")  # either may be the null
_BOUNDS = {"under": "min", "bar": "max"}
_SIDES = {"+": "greater", "-": "less"}


@dataclass(frozen=True)
class Factor:
    """A quantity that is a Bayes factor, or its logarithm to a base."""

    is_for_null: bool
    base: Expr | None

    @classmethod
    def of(cls, quantity: str) -> "Factor | None":
        if not (found := _QUANTITY.fullmatch(quantity)):
            return None
        return cls(found["first"] == "0", found["log"] and (sympy.Integer(10) if found["base"] else sympy.E))

    @property
    def own(self) -> Expr:
        return QUANTITY if self.base is None else sympy.exp(QUANTITY * sympy.log(self.base))

    @property
    def bf01(self) -> Expr:
        return self.own if self.is_for_null else 1 / self.own


def bayes_factor(naming: Naming, name: str, arguments: str) -> Expr | None:
    """None if the name is not that of a Bayes factor."""
    factor, found = Factor.of(naming.quantity), _NAME.fullmatch(name)
    if not found:
        require(
            name.startswith("RB")
            or not (re.search(r"BF|B_?(?:01|10)", name) or (factor and _TWO_DIGITS.search(name)))
        )
        return None
    index, is_spelt_out = found["index"], "f" in found["stem"].lower()
    if not (factor or is_spelt_out or index in ("01", "10") or not naming.is_alone):
        return None
    naming.check_arguments(arguments.replace("/", ":"))
    is_for_null = _is_for_null(index, arguments)
    if bound := found["bound"] or "".join(re.findall("min|max", index)) or _BOUNDS.get(found["marks"]):
        require(naming.quantity.startswith(("min", "max")) and is_for_null in (None, bound == "min"))
        is_for_null = bound == "min"
    require(all(naming.claim.alternative == _SIDES[sign] for sign in re.findall("[+-]", index + arguments)))
    require(not re.search("prime|star", index))
    if is_for_null is not None:
        return NULL / ALTERNATIVE if is_for_null else ALTERNATIVE / NULL
    labels = index + arguments * bool(re.search(r"(?<![A-Za-z])[HM]", arguments))
    require(not naming.is_symbol(name) and (_SAYS_NOTHING.fullmatch(labels) or _NUMBERED.fullmatch(labels)))
    naming.is_guess |= bool(_NUMBERED.fullmatch(labels))
    if factor is None:
        require(not naming.is_alone)
        return NULL / ALTERNATIVE
    naming.is_bare = naming.is_alone
    return factor.own if is_spelt_out or not naming.is_alone else QUANTITY


def _is_for_null(index: str, arguments: str) -> bool | None:
    """Whether the null comes first; None if neither the index nor the arguments say."""
    if digits := _TWO_DIGITS.search(index):
        return digits[0] == "01"
    named = r"[HM](?:cal)?_?(?:[\d+-]|null|alt|[A-Za-z]+?(?=[HM]_|vs|[^A-Za-z]|$))|null|alt"
    hypotheses = re.findall(named, index) or re.findall(r"[^_:/,;|]", index.replace("vs", ""))[:2]
    if len(hypotheses) < 2 and not index[:1].isdigit():
        hypotheses = re.findall(rf"(?<![A-Z])(?:{named})", arguments) or hypotheses
    nulls = [name in ("0", "null") or name.endswith("_N") or bool(is_null(name)) for name in hypotheses]
    if len(hypotheses) == 1:
        return {"null": True, "alt": False}.get(hypotheses[0], is_null(hypotheses[0]))
    return nulls[0] if len(nulls) == 2 and nulls[0] != nulls[1] else None
