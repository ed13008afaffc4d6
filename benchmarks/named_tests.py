"""ANOVA, contingency tables and several t tests, beside R's BayesFactor.

R draws the data and times its own function on them. We get only their summary, as a paper would print it.
"""

from math import exp
from random import Random
from statistics import median

from timing import duration, heading, in_r, row, seconds_each

import symevidence as se

# `draw` makes a list of `model`, our text for the data, and `run`, which gives the log Bayes factor.
_R_LOOP = """set.seed({seed})
{draw}
cases <- replicate({count}, draw({arguments}), simplify = FALSE)
invisible(cases[[1]]$run()); start <- proc.time(); logs <- sapply(cases, function(case) case$run())
cat(sum((proc.time() - start)[1:2]) / {count}, "\\n")
cat(sprintf("%.17g %s\\n", logs, sapply(cases, function(case) case$model)), sep = "")"""
_R_ANOVA = """draw <- function(between, within, n, size) {
  levels <- c(between, within); cross <- function(x) paste(names(x), collapse = "*")
  terms_of <- function(x) labels(terms(as.formula(paste("y ~", cross(x)))))
  d <- do.call(expand.grid, c(lapply(levels, function(k) factor(1:k)), list(i = 1:n)))
  d$subject <- interaction(d[c(names(between), "i")]); cell <- interaction(d[names(levels)])
  d$y <- rnorm(nrow(d)) + rnorm(nlevels(cell), 0, size)[cell]
  random <- strata <- NULL
  if (length(within)) {
    d$y <- d$y + rnorm(nlevels(d$subject))[d$subject]
    random <- c("subject", sprintf("%s:subject", head(terms_of(within), -1)))
    strata <- sprintf("+ Error(subject/(%s))", cross(within))
  }
  tables <- summary(aov(as.formula(paste("y ~", cross(levels), strata)), d))
  if (!length(within)) tables <- list(error = tables)
  ss <- unlist(lapply(names(tables), function(name) {
    rows <- sub("Residuals", sub("Error: ", "", name), trimws(rownames(tables[[name]][[1]])))
    setNames(signif(tables[[name]][[1]]$`Sum Sq`, 8), rows)
  }))
  braces <- function(x) paste0("{", paste(names(x), x, sep = ": ", collapse = ", ")[length(x) > 0], "}")
  fit <- function(x) lmBF(reformulate(x, "y"), d, whichRandom = if (length(random)) "subject")@bayesFactor$bf
  text <- "anova(between=%s, within=%s, n=%d, ss=%s)"
  list(model = sprintf(text, braces(between), braces(within), n, braces(ss)),
       run = function() fit(c(terms_of(levels), random)) - if (length(random)) fit(random) else 0)
}"""
_R_TABLE = """draw <- function(rows, columns, mean, plan, ...) {
  y <- matrix(rpois(rows * columns, mean), rows); ours <- names(plan)
  list(model = sprintf("contingency([%s], %s)", toString(sprintf("[%s]", apply(y, 1, toString))), ours),
       run = function() contingencyTableBF(y, plan[[1]], ...)@bayesFactor$bf)
}"""
_R_META = """draw <- function(studies, effect) {
  n <- sample(20:120, studies); t <- round(rnorm(studies, effect * sqrt(n)), 2)
  list(model = sprintf("t([%s], [%s])", toString(t), toString(n)),
       run = function() meta.ttestBF(t, n)@bayesFactor$bf)
}"""

# The R function and its arguments, the prior, and the number of data sets.
CASES = {
    "ANOVA, 3 groups of 20": (_R_ANOVA, "c(A = 3), NULL, 20, 0.4", "jzs", 40),
    "2 × 3 between, n = 12": (_R_ANOVA, "c(A = 2, B = 3), NULL, 12, 0.4", "jzs", 20),
    "the same, F in the hundreds": (_R_ANOVA, "c(A = 2, B = 3), NULL, 12, 4", "jzs", 10),
    "the same, n = 1,000": (_R_ANOVA, "c(A = 2, B = 3), NULL, 1000, 0.05", "jzs", 10),
    "2 × 2 × 2 × 3 between, n = 10": (_R_ANOVA, "c(A = 2, B = 2, C = 2, D = 3), NULL, 10, 0.4", "jzs", 6),
    "3 within, n = 20": (_R_ANOVA, "NULL, c(A = 3), 20, 0.4", "jzs", 10),
    "2 between × 3 within, n = 12": (_R_ANOVA, "c(G = 2), c(A = 3), 12, 0.4", "jzs", 10),
    "2 × 2 within, slopes, n = 16": (_R_ANOVA, "NULL, c(A = 2, B = 2), 16, 0.4", "jzs", 6),
    "2 × 2 between × 2 × 2 within, n = 8": (_R_ANOVA, "c(G = 2, H = 2), c(A = 2, B = 2), 8, 0.4", "jzs", 3),
    "table 2 × 3, rows fixed": (_R_TABLE, "2, 3, 15, c(rows = 'indepMulti'), 'rows'", "dirichlet(1)", 300),
    "table 2 × 2, both fixed": (_R_TABLE, "2, 2, 15, c(both = 'hypergeom')", "dirichlet(1)", 300),
    "table 3 × 3, none fixed": (_R_TABLE, "3, 3, 15, c(none = 'poisson')", "dirichlet(1)", 300),
    "table 4 × 5, total fixed, n = 2e6": (
        _R_TABLE,
        "4, 5, 1e5, c(total = 'jointMulti')",
        "dirichlet(1)",
        300,
    ),
    **{
        f"{studies} t tests, d = {effect}": (_R_META, f"{studies}, {effect}", "cauchy(0, sqrt(2)/2)", 100)
        for effect in (0.1, 0.5, 1)
        for studies in (3, 10, 30)
    },
}


def _printed(model: str, prior: str, null: object, digits: int) -> str:
    return str(se.evaluate("bf10", model, prior, null, digits=digits))


def compare(random: Random) -> None:
    heading(
        "ANOVA, tables and meta-analysis",
        *("design", "ours, 6 digits", "15 digits", "BayesFactor", "÷ ours, 6 digits", "15 digits"),
        "its error: median, worst",
    )
    for name, (draw, arguments, prior, count) in CASES.items():
        script = _R_LOOP.format(seed=random.randrange(10**6), draw=draw, arguments=arguments, count=count)
        seconds, *lines = in_r(script)
        logs, models = zip(*(line.split(" ", 1) for line in lines), strict=True)
        null = "independence" if draw is _R_TABLE else 0
        times = [  # 15 digits first, so that they get nothing that the other pass has cached
            seconds_each(_printed, [(model, prior, null, digits) for model in models])[0]
            for digits in (15, 6)
        ][::-1]
        exact = [se.evaluate("log_bf10", model, prior, null) for model in models]
        errors = [abs(exp(float(theirs) - float(ours)) - 1) for theirs, ours in zip(logs, exact, strict=True)]
        ratios = (f"{float(seconds) / ours:.3g}" for ours in times)
        row(
            name,
            *map(duration, (*times, float(seconds))),
            *ratios,
            f"{median(errors):.1g}, {max(errors):.1g}",
        )
