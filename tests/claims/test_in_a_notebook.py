import symevidence as se
from symevidence.claims import verify


def test_outcomes_show_as_a_table_in_which_text_stays_text(tmp_path):
    file = tmp_path / "paper.toml"
    file.write_text('[[claim]]\nid = "<i>half"\nexpression = "1/2"\nprinted = "0.7"\n')
    outcomes = verify(file)
    html = outcomes._repr_html_()
    assert ("<b>fails</b>" in html, "&lt;i&gt;half" in html, "<i>" in html) == (True, True, False)
    assert outcomes[0]._repr_html_() == html


def test_a_derivation_shows_as_markdown():
    account = se.derive("bf01", "binomial(n, k)", prior="beta(a, b)", null=0.5).derivation()
    markdown = account._repr_markdown_()
    assert markdown.startswith(f"**{account.title}**")
    assert "**Step 2.**" in markdown
    assert r"\mathrm{B}" in markdown
