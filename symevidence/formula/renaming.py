"""Other names for the symbols of a derivation, as the user asks."""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from sympy import Basic, Dummy, Symbol

from symevidence.errors import InputError, unknown_name
from symevidence.parsing.source import spell
from symevidence.render import expression_latex
from symevidence.render.account import Account
from symevidence.render.notation import rebuilt
from symevidence.special import Label
from symevidence.special.samples import Element, element_at

_NAME = re.compile(r"[^\W\d]\w*'*")


def with_names(expr: Basic, rename: Mapping[str, str]) -> Basic:
    """Bound variables too, and the names inside a label such as L(theta)."""
    if isinstance(expr, Symbol):
        return Symbol(rename[expr.name], **expr.assumptions0) if expr.name in rename else expr
    if isinstance(expr, Label):
        latex = {expression_latex(Symbol(old)): expression_latex(Symbol(new)) for old, new in rename.items()}
        return Label(_replaced_words(expr.latex, latex), _replaced_words(expr.text, rename))
    return rebuilt(expr, tuple(with_names(part, rename) for part in expr.args)) if rename else expr


def _replaced_words(text: str, words: Mapping[str, str]) -> str:
    """In a label, only an argument or a whole left side is a symbol."""
    if not words:
        return text
    names = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = rf"(?:(?<=[(,])|(?<=, ))(?:{names})(?=[,)|]| \\mid| \|)|^(?:{names})(?= )"
    return re.sub(pattern, lambda match: words[match[0]], text)


def renamed(account: Account, rename: Mapping[str, str], names: Iterable[str] = ()) -> Account:
    if not rename:
        return account
    known = {symbol.name for formula in account.formulas() for symbol in formula.atoms(Symbol, Dummy)} | set(
        names
    )
    for old, new in rename.items():
        if old not in known:
            raise unknown_name("symbol", old, known)
        if new in known - rename.keys() or list(rename.values()).count(new) > 1:
            raise InputError(f"{old} cannot be renamed {new}, which is the name of another symbol")
    steps = [replace(step, reason=_in_sentence(step.reason, rename)) for step in account.steps]  # type: ignore[type-var]
    return replace(account, steps=steps).mapped(lambda expr: with_names(expr, rename))


def with_indices(account: Account, indices: Mapping[str, str]) -> Account:
    """With y[j] and y_j for y[i] and y_i, for each list that has another index."""
    if not indices:
        return account
    rename = {f"{name}_i": f"{name}_{index}" for name, index in indices.items()}
    words = rename | {f"{name}[i]": f"{name}[{index}]" for name, index in indices.items()}

    def indexed(expr: Basic) -> Basic:
        if isinstance(expr, Element):
            return element_at(expr.column, indices.get(expr.column.name, expr.index))
        return rebuilt(expr, tuple(map(indexed, expr.args)))

    def reworded(reason: str) -> str:
        return re.sub(r"\w+(?:\[i\])?", lambda word: words.get(word[0], word[0]), reason)

    steps = [replace(step, reason=reworded(step.reason)) for step in account.steps]  # type: ignore[type-var]
    return replace(account, steps=steps).mapped(lambda expr: indexed(with_names(expr, rename)))


def _in_sentence(reason: str, rename: Mapping[str, str]) -> str:
    """A name may also be a word of English, so only "of rate.", "out rate." and "y[i]" are symbols."""
    pattern = r"(?:(?<=\bof )|(?<=\bout ))\w+(?=[.,]|$)|\b\w+(?=\[\w\])"
    return re.sub(pattern, lambda name: rename.get(name[0], name[0]), reason)


def with_derived_names(rename: Mapping[str, str], made: Set[str], taken: Set[str]) -> dict[str, str]:
    """Names that the derivation `made` from a renamed one follow it, as rate_0, ybar and S_xy do."""
    derived = {
        form.format(old): form.format(new)
        for old, new in rename.items()
        for form in ("{}_0", "{}_i", "{}_j", "T_{}", "{}bar")
    }
    lists = {name.removesuffix("bar") for name in made if name.endswith("bar")}
    derived |= {f"S_{x}{y}": f"S_{rename.get(x, x)}{rename.get(y, y)}" for x in lists for y in lists}
    used = {*made, *taken, *rename.values()}
    return {old: new for old, new in derived.items() if old in made and new not in used} | dict(rename)


def read_renaming(given: Mapping[str, str] | str | None) -> dict[str, str]:
    """A mapping, or text such as "theta = mu, nu = df"."""
    if isinstance(given, str):
        pairs = [re.split("=|->|→", entry) for entry in re.split("[,;]", given) if entry.strip()]
    else:
        pairs = [[str(old), str(new)] for old, new in (given or {}).items()]
    names = [[spell(name.strip().removeprefix("\\")) for name in pair] for pair in pairs]
    for pair in names:
        if len(pair) != 2 or not all(map(_NAME.fullmatch, pair)):
            raise InputError(f"rename: write {'='.join(pair)[:60]!r} as two names, like theta=mu")
    return dict(names)
