"""The one prover of signs: that no values of the symbols meet some conditions. `calculus.domain` asks it."""
