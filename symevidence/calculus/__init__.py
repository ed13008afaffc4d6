"""Rules that turn integrals, level sets and maxima into formulas, one recorded step at a time."""
