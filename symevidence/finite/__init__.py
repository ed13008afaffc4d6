"""Evidence on finite spaces, in exact rationals and symbols."""

from symevidence.finite import examples
from symevidence.finite.belief import Belief
from symevidence.finite.birnbaum import (
    InferenceBase,
    Link,
    birnbaum_chain,
    conditionality_chain,
    conditionality_relation,
    likelihood_relation,
    sufficiency_relation,
)
from symevidence.finite.events import Space
from symevidence.finite.model import Model
from symevidence.finite.statistics import (
    ancillaries,
    is_ancillary,
    is_sufficient,
    minimal_sufficient_partition,
)

__all__ = [
    "Belief",
    "InferenceBase",
    "Link",
    "Model",
    "Space",
    "ancillaries",
    "birnbaum_chain",
    "conditionality_chain",
    "conditionality_relation",
    "examples",
    "is_ancillary",
    "is_sufficient",
    "likelihood_relation",
    "minimal_sufficient_partition",
    "sufficiency_relation",
]
