"""Names that a package finds when they are asked for, so that a short run imports only what it uses."""

import sys
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, TypeVar

Entry = TypeVar("Entry")


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for the package. `homes` gives each name's submodule, which may be the name itself."""

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{homes[name]}")
        value = module if homes[name] == name else getattr(module, name)
        setattr(sys.modules[package], name, value)
        return value

    return load


@cache
def _files_of(package: str) -> tuple[str, ...]:
    return tuple(module.name for module in iter_modules(import_module(package).__path__))


@cache
def import_submodules(package: str) -> None:
    """Import each file of a package whose files register what they define."""
    for name in _files_of(package):
        import_module(f"{package}.{name}")


class Register(MutableMapping[str, Entry]):
    """What the files of some packages define, by name.

    A name is looked for in the file of that name, and then in all the files. `imported` holds those so far.
    """

    def __init__(self, *packages: str) -> None:
        self._packages = packages
        self.imported: dict[str, Entry] = {}

    def __getitem__(self, name: str) -> Entry:
        if name not in self.imported:
            for package in self._packages:
                if name in _files_of(package):
                    import_module(f"{package}.{name}")
        return (self.imported if name in self.imported else self._whole())[name]

    def _whole(self) -> dict[str, Entry]:
        for package in self._packages:
            import_submodules(package)
        return self.imported

    def __setitem__(self, name: str, entry: Entry) -> None:
        self.imported[name] = entry

    def __delitem__(self, name: str) -> None:
        del self._whole()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._whole()))

    def __len__(self) -> int:
        return len(self._whole())


def offer(package: str, register: Register[Any]) -> None:
    """Make each entry of the register an attribute of the package, in place of the file of that name."""

    class Package(ModuleType):
        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name not in register:
                raise AttributeError(f"module {package!r} has no attribute {name!r}")
            return register[name]

        def __setattr__(self, name: str, value: object) -> None:
            # Python binds each file to its package once the file has run.
            if not (isinstance(value, ModuleType) and name in register.imported):
                super().__setattr__(name, value)

        def __dir__(self) -> list[str]:
            return [*self.__all__, *register]

    sys.modules[package].__class__ = Package
