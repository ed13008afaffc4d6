import pytest

from symevidence.claims import Claim, dump_claims, load_claims
from symevidence.errors import InputError

CLAIM = """[[claim]]
id = "coin"
quantity = "bf01"
model = "binomial(n=2, k=1)"
prior = "beta(1, 1)"
null = 0.50
printed = 1.50
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "claims.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_claims(path)

    return load


def test_unquoted_numbers_keep_their_digits(load):
    assert load(CLAIM)[0].printed == "1.50"
    assert load(CLAIM.replace("1.50", "1e-400"))[0].printed == "1e-400"
    assert load(CLAIM.replace("0.50", "[0.40, inf]"))[0].null == "[0.40, inf]"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLAIM.replace("\n", "\r\n"),
        CLAIM.replace("model", "Model").replace("[[claim]]", "[[CLAIM]]").replace("bf01", "BF01"),
        CLAIM.replace("[[claim]]", "[claim]"),
        "format = 1\n" + CLAIM + 'note = ""\n',
    ],
)
def test_other_ways_to_save_the_same_claim(load, saved):
    assert load(saved) == load(CLAIM)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("prior", "priour", "did you mean 'prior'"),
        ("printed = 1.50", "", "exactly one of the keys printed, formula"),
        ("printed = 1.50", "printed = 1\nformula = '1'", "exactly one of the keys printed, formula"),
        ("printed = 1.50", "printed = true", "printed must be text or a number"),
        ("printed = 1.50", "printed = 1\nexpect = 'fail'", "did you mean 'fails'"),
        ("printed = 1.50", "printed = 1\nPrinted = 2", "given twice"),
        ("quantity", "expression", "'model' needs 'quantity'"),
    ],
)
def test_a_malformed_claim_does_not_stop_the_others(load, old, new, message):
    bad, good = load(CLAIM.replace(old, new).replace("coin", "bad") + CLAIM)
    assert bad.id == "bad"
    assert message in bad.fault
    assert good.fault is None


def test_ids_are_unique_and_optional(load):
    first, second, third = load(CLAIM + CLAIM + CLAIM.replace('id = "coin"', ""))
    assert first.fault is None
    assert "the id 'coin' too" in second.fault
    assert (third.id, third.fault) == ("claims-3", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLAIM.replace('"bf01"', "bf01"), "line 3.*quantity = bf01"),
        (CLAIM + r'note = "\sigma"', "single quotes"),
        (CLAIM.replace("[[claim]]", "[[claims]]"), "did you mean 'claim'"),
        ("format = 2\n" + CLAIM, "reads format 1"),
        ("", "no claims"),
        ("claim = 3", "no claims"),
        ("claim = " + "[" * 5000, "nested too deeply"),
        (CLAIM.encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_broken_file_is_refused_with_its_name(load, text, message):
    with pytest.raises(InputError, match=rf"claims\.toml: .*{message}"):
        load(text)


def test_a_folder_stands_for_each_file_below_it_once(tmp_path):
    for name in ("b.toml", "a/deep/c.TOML", ".hidden/d.toml", "notes.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(CLAIM)
    assert [claim.source.name for claim in load_claims(tmp_path, tmp_path / "b.toml")] == ["c.TOML", "b.toml"]


def test_nothing_to_check_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"no \.toml file"):
        load_claims(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        load_claims(tmp_path / "absent.toml")


def test_what_is_dumped_loads_again(load):
    keys = {
        "id": "a",
        "note": 'He said "\\tau" \x7f\x00\n 𝜃',
        "quantity": "bf10",
        "model": "t(t=2.50, n1=9)",
        "prior": None,
        "rounded": ["t"],
        "printed": "6 × 10⁻⁷",
    }
    [claim] = load(dump_claims([keys]))
    assert claim == Claim.from_mapping(keys, claim.source)
