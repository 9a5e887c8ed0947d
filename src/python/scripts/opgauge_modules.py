"""Loads users' files. Each folder has its own imports, as many have a module of the same name."""

from __future__ import annotations

import functools
import importlib
import importlib.machinery
import importlib.util
import os
import sys
from typing import Any

SYSTEM_PATH = list(sys.path)


def is_under(file: str, folders: list[str]) -> bool:
    return any(file.startswith(os.path.join(os.path.abspath(each), "")) for each in folders)


class Imports:
    """These are the search path and the modules of the files in one folder."""

    active: Imports | None = None

    def __init__(self, folder: str) -> None:
        self.path = [folder, *SYSTEM_PATH]
        self.modules: dict[str, Any] = {}

    def activate(self) -> None:
        if Imports.active is self:
            return
        if Imports.active:
            Imports.active.put_away()
        sys.path[:] = self.path
        sys.modules.update(self.modules)
        Imports.active = self

    def put_away(self) -> None:
        self.path = list(sys.path)
        added = [each for each in self.path if each not in SYSTEM_PATH]
        own: set[str] = set()
        compiled: set[str] = set()
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and os.path.isabs(file):
                file = os.path.abspath(file)
                if is_under(file, added) and not is_under(file, SYSTEM_PATH):
                    (own if file.endswith(".py") else compiled).add(name.split(".")[0])
        # A package with compiled code cannot be imported twice.
        names = [name for name in sys.modules if name.split(".")[0] in own - compiled]
        self.modules = {name: sys.modules.pop(name) for name in names}


imports_of = functools.lru_cache(maxsize=None)(Imports)
modules: dict[str, Any] = {}


def load_module(path: str) -> Any:
    """Runs each file once. Many are called golden.py, so each gets a name of its own."""
    imports_of(os.path.dirname(path)).activate()
    if path not in modules:
        name = f"opgauge_user_{len(modules)}"
        loader = importlib.machinery.SourceFileLoader(name, path)
        spec = importlib.util.spec_from_loader(name, loader)
        assert spec is not None
        modules[path] = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(modules[path])
        except BaseException as error:
            modules[path] = error
    if isinstance(modules[path], BaseException):
        raise modules[path]
    return modules[path]


def load_function(path: str, name: str) -> Any:
    function = functools.reduce(getattr, name.split("."), load_module(path))
    if not isinstance(function, str):
        return function
    # A TTK class may name a function of a library, such as "torch.tanh".
    package, *members = function.split(".")
    return functools.reduce(getattr, members, importlib.import_module(package))
