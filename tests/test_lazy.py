"""What is imported on first use is found whatever was imported before. Each test needs a new process."""

import subprocess
import sys
from textwrap import dedent


def printed_by(script):
    run = subprocess.run([sys.executable, "-c", dedent(script)], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


def test_a_family_is_not_hidden_by_its_file():
    script = """
        import symevidence.models.poisson, symevidence.priors.zellner_siow
        import symevidence as se
        from symevidence.priors import laplace
        print(*(x.__name__ for x in (se.models.poisson, se.models.kendall, se.priors.zellner_siow, laplace)))
        print("weibull" in dir(se.priors), hasattr(se.models, "weibull"))
    """
    assert printed_by(script) == ["Poisson", "Kendall", "ZellnerSiow", "Laplace", "True", "False"]


def test_the_name_of_a_family_that_is_not_yet_imported_is_taken():
    script = """
        import symevidence as se
        try:
            class Mine(se.priors.Distribution):
                name = "weibull"
        except se.InputError:
            print("refused", se.priors.weibull.__name__)
    """
    assert printed_by(script) == ["refused", "Weibull"]


def test_a_closed_form_needs_no_other_rules_and_they_replace_none_of_its_own():
    script = """
        import sys
        import symevidence as se
        from symevidence.balls.lowering import LOWERINGS, rule_for
        print(se.evaluate("bf01", "binomial(2, 1)", "beta(1, 1)", "1/2", digits=2))
        print(*(name in sys.modules for name in ("symevidence.balls.solving", "symevidence.models.f")))
        before = dict(LOWERINGS)
        print(rule_for(int), len(LOWERINGS) > len(before), before.items() <= LOWERINGS.items())
    """
    assert printed_by(script) == ["1.5", "False", "False", "None", "True", "True"]
