import pytest

from symevidence.errors import LimitError
from symevidence.scan import scan
from symevidence.scan.text import reader


@pytest.mark.parametrize(
    "text",
    [
        "t(48) = 2.50, p = .016, BF10 = 2.54",
        "(t(48)=2.50; p=.016; BF10=2.54).",
        "*t*(48) = 2.50, *p* = .016\\*, **BF~10~ = 2.54**",
        "_t_(48) = 2.50, _p_ = .016, BF_10 = 2.54",
        "<i>t</i>(48)&nbsp;=&nbsp;2.50, <i>p</i> = .016, BF<sub>10</sub> = 2.54",
        "𝑡(48) = 2.50, 𝑝 = .016, 𝐵𝐹₁₀ = 2.54¹",
        r"$t(48) = 2.50$, $p = .016$, $\hat{\eta}^2_G = .12$, 90\% CI $[0, .3]$, $\mathrm{BF}_{10} = 2.54$",
        "t48 = 2.50, P = .016 (two-tailed), Cohen’s d = 0.36, 95% CI [0.07, 0.64], JZS BF = 2.54 ± 0.01%",
        "t = 2.50, df = 48, p-value = .016, Bayes factor (BF10) = 2.54",
        "t[48] = 2.50, p2=.016, r = .34, with a Bayes factor of 2.54.",
        "t(48) =\r\n2.50, p\r\n= .016,\r\n\r\nBF10 =\r\n2.54",
        "> t(48) = 2.50, p = .016,\n> BF10 = 2.54",
        "t(48) = 2.50, p = .016, which provides anecdotal evidence for the alternative (BF10 = 2.54).",
        "t(48) ¼ 2.50, p ¼ .016, BF10 ¼ 2.54",
        "F(1, 48) = 2.50, η 2 p = .05, p = .016, BF10 = 2.54",
        "| Task | t | df | p | BF₁₀ |\n|---|--:|--:|--:|--:|\n| Recall 2 | 2.50 | 48 | .016 | 2.54 |",
        "Task\tt (df)\tp\tMean rank\tBF10\nRecall\t2.50 (48)\t.016\t7.1\t2.54",
        "Task t df p BF10\nDelayed recall 2.50 48 .016 2.54",
        "<tr><th>t(48)</th><th>p</th><th>BF10</th></tr>\n<tr>\n<td>2.50</td>\n<td>.016</td>\n<td>2.54</td>\n</tr>",
    ],
)
def test_one_result_in_many_spellings(paper, found, text):
    assert found(paper(text, ".md")) == [(".016", "2.50"), ("2.54", "2.50")]


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("BF10 = 1.2 × 10^5", "1.2 × 10^5"),
        ("BF₀₁ = 1.2 × 10⁻⁵", "1.2 × 10^-5"),
        ("BF10 = 1.2 x 105", "1.2 × 10^5"),
        ("BF10 = 1.2*10–5", "1.2 × 10^-5"),
        (r"BF_{10} = 1.2 \cdot 10^{5}", "1.2 × 10^5"),
        ("BF10 = 1.2e+5", "1.2e+5"),
        ("BF10 = 1.2 million", "1.2e6"),
        ("BF10 = 1,234.5", "1,234.5"),
        (r"BF10 = 1\,234.5", "1,234.5"),
        ("BF10 = ٣.0", "3.0"),
        ("BF 1 0 = 0. 33", "0.33"),
        ("\x1b[31mBF10\x1b[0m = 3.1", "3.1"),
        ("andBF10 = 3.1", "3.1"),
        ("the null (BF01 7)", "7"),
        ("BF10 = 2,54", "2.54"),
        ("BF10 = 2·54", "2.54"),
        ("t(48) = 2,50, BF10 = 1,234", "1.234"),
        ("BF10\n> 100", "> 100"),
        ("BF10 &lt; ⅓", "< 1/3"),
        ("Bayes factors were all greater than 10", "> 10"),
        ("BF−0 = 4.2", "4.2"),
        ("log(BF) = −1.3", "-1.3"),
        ("BFincl = 85,925", "85,925"),
        ("The Bayes factor for the second study was 10.5.", "10.5"),
        ("p<10–4", "< 10^-4"),
    ],
)
def test_numbers(paper, found, text, printed):
    assert [number for number, _ in found(paper(text, ".md"))] == [printed]


@pytest.mark.parametrize(
    "text", ["BFI = 3.2", "with p = 3 predictors", "see p. 12", "Bayes factors (Jeffreys, 1961)", "pH = 0.5"]
)
def test_other_things_are_not_listed(paper, found, text):
    assert found(paper(text)) == []


@pytest.mark.parametrize(
    ("text", "tests"),
    [
        ("A: t(20) = 2.1, BF10 = 1; B: t(22) = 3.1, BF10 = 8", ["2.1", "3.1"]),
        ("BF10 = 1, t(20) = 2.1; BF10 = 8, t(22) = 3.1", ["2.1", "3.1"]),
        ("BF10 = 1, t(20) = 2.1, BF10 = 8, t(22) = 3.1", ["2.1", "3.1"]),
        ("t(20) = 2.1; BF10 = 1; t(22) = 3.1; BF10 = 8", ["2.1", "3.1"]),
        ("t(20) = 2.1, p = .05; W = 310, BF10 = 8", ["2.1", "310"]),
        ("t(20) = 2.1, p = .05, but the other group did not improve, BF01 = 8", ["2.1", None]),
        ("t(20) = 2.1, p = .05, and evidence for the null (BF01 = 8) in older adults", ["2.1", None]),
        ("t(20) = 2.1, p = .05. The Bayes factor was 8.", ["2.1", None]),
        ("t(20) = 2.1, p = .05\nBF10 = 8", ["2.1", None]),
        ("t(20) = 2.1, p = .05; d = 0.1, BF01 = 8", ["2.1", None]),
        ("t(20) = 2.1, p = .05, lambda = 1.1, BF01 = 8", ["2.1", None]),
        ("t(20) = 2.1, BF10 = 1, BF10 = 8", [None, None]),
        ("t(20) = 2.1 and t(22) = 3.1, BF10 = 1.3 and 8.2, respectively", [None, None]),
        ("t(20) = 2.1, t(22) = 3.1, p < .01", [None]),
        ("Task t df p BF10\nRecall 2.1 .05 1.3", [None, None]),
        ("t\tdf\tBF10\n2.1\t20\t1.3\n\nAge\tHeight\tWeight\n31\t1.8\t70", ["2.1"]),
        ("Group\tTask\tt(20)\tBF10\n\nRecall\t2.1\t1.3", ["2.1"]),
        ("t\t2.1\t3.1\nBF10\t1.3\t8.2", ["2.1", "3.1"]),
    ],
)
def test_a_number_is_never_tied_firmly_to_a_neighbour(paper, found, text, tests):
    assert [test for _, test in found(paper(text))] == tests


def test_latex(paper, found):
    text = r"""
        \newcommand{\BF}[1]{\ensuremath{\mathrm{BF}_{#1}}}
        \def\ttest#1#2{$t(#1) = #2$}
        % t(9) = 1.0, BF10 = 99
        Half (50\%) improved, \ttest{48}{2.50}, % p = .5
        \textit{p}~\textless~.05, $\BF{01} = \frac{1}{3}$.

        \begin{tabular}{lrr}
        \toprule Task & $t(30)$ & $\BF{10}$ \\ \midrule
        Recall & $-1.10$ & $3.3 \times 10^{-1}$ \\
        \end{tabular}
    """
    assert found(paper(text, ".tex")) == [("< .05", "2.50"), ("1/3", "2.50"), ("3.3 × 10^-1", "-1.10")]


def test_place_and_sentence(paper, read):
    text = "Title\n\nWe tested it. Recall (cf. Fig. 2) rose,\nt(48) = 2.50,\nBF10 = 2.54. That is all."
    (finding,) = read(paper(text)).findings
    assert (finding.place, "".join(finding.quote)) == (
        "line 5",
        "Recall (cf. Fig. 2) rose, t(48) = 2.50, BF10 = 2.54.",
    )


def test_too_many_numbers_are_refused(paper, read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAPER_NUMBERS", 3)
    with pytest.raises(LimitError, match="at most 3 named numbers"):
        read(paper("p = .1. " * 4))


def test_a_second_factor_between_two_tests_is_not_held_against_the_first(paper):
    text = "t(30) = -1.10, p = .28, BF01 = 3.01 BF10 = 203, t(48) = 4.20, p < .001."
    assert [o.verdict for o in scan(paper(text)) if o.is_factor] == ["consistent", "undecided"]
