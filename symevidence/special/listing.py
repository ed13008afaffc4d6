"""Several numbers that are evaluated together."""

from sympy.printing.printer import Printer

from symevidence.special.binders import Binder


class Listing(Binder):
    """Listing(*numbers). Its value is a region of one point for each, so that they share their work."""

    bound_positions = ()

    def _latex(self, printer: Printer) -> str:
        return ", ".join(self._fields(printer, True))

    def _sympystr(self, printer: Printer) -> str:
        return ", ".join(self._fields(printer, False))
