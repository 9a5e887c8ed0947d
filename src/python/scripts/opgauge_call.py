"""The arguments of one call, as the tool describes them, and their values in NumPy and PyTorch."""

from __future__ import annotations

import importlib
import importlib.util
from dataclasses import dataclass
from typing import Any, Dict

import numpy as np

Array = Any
# The key is the index of the tensor among the operands of the case.
Tensors = Dict[int, Array]


class UnfitError(Exception):
    """The function has returned something that cannot be used."""


def long_name(dtype: str) -> str:
    """Gives the name that NumPy, PyTorch and TTK have for one of the tool's dtypes."""
    return dtype.replace("fp", "float").replace("bf16", "bfloat16")


def held_as(dtype: str) -> Any:
    """NumPy has no bf16, so such a tensor is held as fp32."""
    return np.dtype("float32" if dtype == "bf16" else long_name(dtype))


def rounded(values: Array, dtype: str) -> Array:
    """Rounds to the dtype, and gives the result in the type that holds it."""
    held = np.array(values, dtype=held_as(dtype))
    if dtype != "bf16":
        return held
    bits = held.view(np.uint32).astype(np.uint64)
    nearest = ((bits + 0x7FFF + ((bits >> 16) & 1)) & 0xFFFF0000).astype(np.uint32)
    return np.where(np.isnan(held), np.float32("nan"), nearest.view(np.float32))


def is_floating(values: Array) -> bool:
    return values.dtype.kind in "fc"


def in_precision(values: Array, bits: int) -> Array:
    """Converts floating values to parts of 32 or 64 bits. The result is always a copy."""
    if not is_floating(values):
        return np.array(values)
    return np.array(
        values, dtype=f"complex{2 * bits}" if values.dtype.kind == "c" else f"float{bits}"
    )


def number(text: dict[str, str]) -> Any:
    if text["type"] in ("bool", "int"):
        return bool(int(text["real"])) if text["type"] == "bool" else int(text["real"])
    real = float(text["real"])
    return real if text["type"] == "float" else complex(real, float(text["imag"]))


@dataclass
class Tensor:
    name: str
    index: int
    dtype: str
    shape: list[int]
    is_result: bool
    # These are the paths of the files that the tool reads, or has written.
    made: str
    value: str
    error: str
    own: str
    input: str | None = None
    range: list[dict[str, str]] | None = None


class Parameter:
    """One parameter of phase 1. One that is left out has no tensors, and the value None."""

    def __init__(self, description: dict[str, Any]) -> None:
        self.name: str = description["name"]
        self.kind: str = description["kind"]
        self.dtype: str = description["dtype"]
        self.is_list: bool = description["is_list"]
        self.tensors = [Tensor(**tensor) for tensor in description.get("tensors", [])]
        self.is_read = self.kind in ("tensor", "inout")
        self.is_written = self.kind in ("output", "inout")
        self.is_tensor = self.is_read or self.kind in ("output", "scratch")
        self.value: Any = description.get("value")
        if isinstance(self.value, list):
            self.value = [number(item) for item in self.value]
        elif isinstance(self.value, dict):
            self.value = number(self.value)

    def each(self, make: Any) -> Any:
        """Gives what `make` gives for the tensor, a list of that for a list, or None."""
        made = [make(tensor) for tensor in self.tensors]
        if not made:
            return None
        return made if self.is_list else made[0]


class Call:
    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.parameters = [Parameter(each) for each in request["parameters"]]
        self.inputs = [t for p in self.parameters if p.is_read for t in p.tensors]
        self.outputs = [t for p in self.parameters for t in p.tensors if t.is_result]


class NumPy:
    """A framework makes the arguments of a function. With `is_own`, bf16 stays bf16."""

    def __init__(self, is_own: bool) -> None:
        self.is_own = is_own

    def tensor(self, values: Array, dtype: str) -> Any:
        if dtype == "bf16" and self.is_own and importlib.util.find_spec("ml_dtypes"):
            return values.astype(importlib.import_module("ml_dtypes").bfloat16)
        return values

    def dtype(self, name: str) -> Any:
        return held_as(name)


class PyTorch(NumPy):
    def tensor(self, values: Array, dtype: str) -> Any:
        torch = importlib.import_module("torch")
        tensor = torch.from_numpy(np.asarray(values))
        return tensor.bfloat16() if dtype == "bf16" and self.is_own else tensor

    def dtype(self, name: str) -> Any:
        return getattr(importlib.import_module("torch"), long_name(name))


def to_array(value: Any) -> tuple[Array, float]:
    """Gives a result of either framework in NumPy, with the epsilon of its floating type."""
    is_bf16 = "bfloat16" in str(getattr(value, "dtype", ""))
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = (value.float() if is_bf16 else value).resolve_conj().resolve_neg().numpy()
    array = np.asarray(value, dtype=np.float32 if is_bf16 else None)
    if array.dtype.kind not in "biufc":
        raise UnfitError(f"it returned {type(value).__name__} where a tensor belongs")
    if is_bf16:
        return array, 2.0**-7
    return array, float(np.finfo(array.dtype).eps) if is_floating(array) else 0.0
