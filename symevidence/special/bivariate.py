"""The top of a function of two variables, and the mass of its level sets."""

from sympy.printing.printer import Printer

from symevidence.special.binders import Binder


class JointPeak(Binder):
    """JointPeak(f, y, y_lo, y_hi, x, x_lo, x_hi): the supremum of a positive f. y's limits may hold x.

    The evaluator proves that it is reached at one place, inside the range.
    """

    bound_positions = (1, 4)
    latex_template = r"\left[\sup_{{{4}, {1}}} {0}\right]"
    text_template = "sup({0}, over {4} and {1})"


class JointArgMax(JointPeak):
    """JointArgMax(f, y, y_lo, y_hi, x, x_lo, x_hi, wanted): the value there of `wanted`, which is x or y."""

    latex_template = r"\left[{7} \mbox{{ at }} \max_{{{4}, {1}}} {0}\right]"
    text_template = "({7} at the max of {0}, over {4} and {1})"


class JointMass(Binder):
    """JointMass(density, y, y_lo, y_hi, x, x_lo, x_hi, f, level, inside): its integral where f > level.

    It is over the rest of the range if `inside` is false. f is positive, and nowhere flat at the level.
    """

    bound_positions = (1, 4)
    latex_template = r"\left[\iint_{{{7} {9} {8}}} {0}\, d{1}\, d{4}\right]"
    text_template = "integral({0}, over {4} and {1} with {7} {9} {8})"

    def _fields(self, printer: Printer, latex: bool) -> list[str]:
        relation = ">" if self.args[9] else r"\le" if latex else "<="
        return [*map(printer._print, self.args[:9]), relation]
