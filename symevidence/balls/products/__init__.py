"""Integrals and level sets of the products that most likelihoods and priors make.

Such a product is the exponential of a quadratic, times powers of lines and quadratics, times Hh or 2F1 of a
line. Each factor bounds its own slope all the way to a pole or infinity, and its size on an ellipse by a
parabola. That makes these methods tens of times as fast as `balls.quadrature` and `balls.signs`,
which take any function, and take over whenever one of these declines. Floats only choose where to work.
"""
