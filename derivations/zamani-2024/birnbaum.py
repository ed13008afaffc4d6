"""Section 2.2: two stopping rules with one likelihood, the chains between them, and C's intransitivity."""

from fractions import Fraction

from symevidence import finite

rates = [Fraction(1, 4), Fraction(1, 2)]
two_tosses = finite.InferenceBase({p: [(1 - p) ** 2, 2 * p * (1 - p), p**2] for p in rates}, 1)
until_heads = finite.InferenceBase({p: {"H": p, "TH": (1 - p) * p, "TT": (1 - p) ** 2} for p in rates}, "TH")

print("L, with the constant", finite.likelihood_relation(two_tosses, until_heads).constant)
print("S:", finite.sufficiency_relation(two_tosses, until_heads))
print("C:", finite.conditionality_relation(two_tosses, until_heads))
for chain in (finite.birnbaum_chain, finite.conditionality_chain):
    print("a chain:", *(link.relation for link in chain(two_tosses, until_heads)))

row, table, column = finite.examples.intransitive_conditionality()
pairs = [(row, table), (table, column), (row, column)]
print("C along row, table, column:", [finite.conditionality_relation(*pair) is not None for pair in pairs])
