"""Calls a user's function in the style that it is written in."""

from __future__ import annotations

import inspect
import re
import sys
from typing import Any

import numpy as np
from opgauge_call import (
    Call,
    NumPy,
    Parameter,
    PyTorch,
    Tensor,
    Tensors,
    held_as,
    long_name,
    number,
)

# These are the codes of aclDataType.
DTYPE_CODES = {
    "fp32": 0, "fp16": 1, "int8": 2, "int32": 3, "uint8": 4, "int16": 6, "uint16": 7, "uint32": 8,
    "int64": 9, "uint64": 10, "fp64": 11, "bool": 12, "complex64": 16, "complex128": 17, "bf16": 27,
}  # fmt: skip


def fold(name: str) -> str:
    """A header's `biasOptional` is `bias` in Python, and its `keepDim` is `keep_dim`."""
    return re.sub("(?<=.)(Optional|Ref)$", "", name).replace("_", "").lower()


def signature_of(function: Any) -> list[inspect.Parameter] | None:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # A function that is written in C may have none.
        return None


def as_named_in(function: Any, keywords: dict[str, Any], offers: dict[str, Any]) -> dict[str, Any]:
    """Spells the keywords as the function does. It gets only those `offers` that it takes."""
    parameters = signature_of(function) or []
    names = {fold(each.name): each.name for each in parameters if each.kind != each.VAR_KEYWORD}
    takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters)
    offers = {key: value for key, value in offers.items() if takes_any or fold(key) in names}
    return {names.get(fold(key), key): value for key, value in {**offers, **keywords}.items()}


def is_defined_by_torch(function: Any) -> bool:
    return (getattr(function, "__module__", None) or "").split(".")[0] == "torch"


def is_of_torch(function: Any) -> bool:
    """Tells whether the function is PyTorch's, is annotated with its tensors, or uses it."""
    if is_defined_by_torch(function):
        return True
    if any("Tensor" in str(each.annotation) for each in signature_of(function) or []):
        return True
    scope = getattr(function, "__globals__", {})
    used = [
        scope.get(name) for name in getattr(getattr(function, "__code__", None), "co_names", ())
    ]
    return any(inspect.ismodule(each) and each.__name__.split(".")[0] == "torch" for each in used)


class Style:
    """This is the style of `golden: FILE.py:FUNCTION`: a keyword for each input and attribute."""

    def __init__(self, call: Call, function: Any) -> None:
        self.call = call
        self.function = function
        self.frameworks: list[type[NumPy]] = [NumPy, PyTorch] if "torch" in sys.modules else [NumPy]
        if is_of_torch(function):
            self.frameworks = [PyTorch, NumPy]
        # The function returns these, in this order. None stands for one that is not checked.
        self.results: list[Parameter | None] = [p for p in call.parameters if p.is_written]

    def invoke(self, values: Tensors, framework: NumPy) -> Any:
        keywords = {
            each.name: self.argument(each, values, framework)
            for each in self.call.parameters
            if each.is_read or not each.is_tensor
        }
        return self.function(**as_named_in(self.function, keywords, {}))

    def argument(self, parameter: Parameter, values: Tensors, framework: NumPy) -> Any:
        if parameter.is_tensor:
            return parameter.each(
                lambda tensor: framework.tensor(values[tensor.index], tensor.dtype)
            )
        if parameter.kind == "dtype":
            return framework.dtype(parameter.value)
        return list(parameter.value) if isinstance(parameter.value, list) else parameter.value


class TtkStyle(Style):
    def common_offers(self, tensors: list[Parameter]) -> dict[str, Any]:
        request = self.call.request
        offers = {"short_soc_version": request["soc"], "testcase_name": request["case_name"]}
        if request["task"] == "inputs":
            offers["input_ranges"] = column(
                tensors, lambda t: t.range and tuple(map(number, t.range))
            )
        return offers

    def argument(self, parameter: Parameter, values: Tensors, framework: NumPy) -> Any:
        if parameter.kind == "dtype":
            return DTYPE_CODES[parameter.value]
        return super().argument(parameter, values, framework)

    def by_name(self, named: dict[str, Any], offers: dict[str, Any]) -> Any:
        """A golden class gets its arguments by name, both when it is made and when it is called."""
        instance = self.function(**as_named_in(self.function, {}, {**offers, **named}))
        return instance(**as_named_in(instance, {}, {**offers, **named}))


def column(parameters: list[Parameter], describe: Any) -> tuple[Any, ...]:
    return tuple(each.each(describe) for each in parameters)


class KernelStyle(TtkStyle):
    """A function of TTK's kernel level gets its inputs by position, and attributes by name."""

    def __init__(self, call: Call, function: Any) -> None:
        super().__init__(call, function)
        self.kernel = call.request["kernel"]
        named = {each.name: each for each in call.parameters}
        self.inputs = [named.get(name) for name in self.kernel["inputs"]]
        self.inputs = self.inputs or [each for each in call.parameters if each.is_read]
        if any(name in named for name in self.kernel["outputs"]):
            self.results = [named.get(name) for name in self.kernel["outputs"]]
        self.take_constant_inputs()
        self.frameworks = [PyTorch if is_defined_by_torch(function) else NumPy]

    def take_constant_inputs(self) -> None:
        """An entry point takes some inputs of its kernel as scalars or arrays."""
        constants = {
            fold(each.name): each
            for each in self.call.parameters
            if not each.is_tensor and each not in self.inputs
        }
        for place, each in enumerate(signature_of(self.function) or []):
            if each.kind != each.POSITIONAL_OR_KEYWORD or inspect.isclass(self.function):
                break
            if fold(each.name) in constants and place <= len(self.inputs):
                self.inputs.insert(place, constants[fold(each.name)])

    def positional(self, parameter: Parameter | None, values: Tensors, framework: NumPy) -> Any:
        if parameter is None:
            return None
        value = self.argument(parameter, values, framework)
        is_an_input = parameter.kind == "scalar" or parameter.name in self.kernel["inputs"]
        if is_an_input and not parameter.is_tensor and isinstance(value, (int, float, list)):
            return np.array(value)
        return value

    def invoke(self, values: Tensors, framework: NumPy) -> Any:
        positional = [self.positional(each, values, framework) for each in self.inputs]
        renamed = {argument: name for name, argument in self.kernel["attributes"].items()}
        attributes = {
            renamed.get(each.name, snake_case(each.name)): self.argument(each, values, framework)
            for each in self.call.parameters
            if not each.is_tensor and each.value is not None and each not in self.inputs
        }
        offers = self.offers()
        if inspect.isclass(self.function):
            named = {each.name: value for each, value in zip(self.inputs, positional) if each}
            return self.by_name({**named, **attributes}, offers)
        return self.function(*positional, **as_named_in(self.function, attributes, offers))

    def offers(self) -> dict[str, Any]:
        inputs = [each for each in self.inputs if each and each.is_tensor]
        offers = {"full_soc_version": self.call.request["soc"], **self.common_offers(inputs)}
        for side, tensors in (("input", inputs), ("output", [p for p in self.results if p])):
            offers[f"{side}_dtypes"] = column(tensors, lambda tensor: long_name(tensor.dtype))
            offers[f"{side}_ori_shapes"] = column(tensors, lambda tensor: tuple(tensor.shape))
            offers[f"{side}_formats"] = column(tensors, lambda _: "ND")
            offers[f"{side}_ori_formats"] = offers[f"{side}_formats"]
        for name, text in self.kernel["when"].items():
            is_a_number = re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", text)
            offers[name] = (
                float(text) if is_a_number else {"true": True, "false": False}.get(text, text)
            )
        return offers


def snake_case(name: str) -> str:
    return re.sub("(?<=[a-z0-9])([A-Z])", r"_\1", re.sub("(?<=.)Optional$", "", name)).lower()


class AclnnStyle(TtkStyle):
    """A function of TTK's aclnn level gets every parameter by position, with PyTorch's tensors."""

    def __init__(self, call: Call, function: Any) -> None:
        super().__init__(call, function)
        self.frameworks = [PyTorch]
        self.arguments: list[Any] = []

    def argument(self, parameter: Parameter, values: Tensors, framework: NumPy) -> Any:
        def blank(tensor: Tensor) -> Any:
            return framework.tensor(np.ones(tensor.shape, held_as(tensor.dtype)), tensor.dtype)

        def scalar(value: Any) -> Any:
            held = np.array(value, held_as(parameter.dtype) if framework.is_own else None)
            return framework.tensor(held, parameter.dtype)

        if parameter.is_tensor and not parameter.is_read:
            return parameter.each(blank)
        if parameter.kind == "scalar" and parameter.value is not None:
            return scalar(parameter.value)
        if parameter.kind == "scalars" and parameter.value is not None:
            return [scalar(item) for item in parameter.value]
        return super().argument(parameter, values, framework)

    def invoke(self, values: Tensors, framework: NumPy) -> Any:
        parameters = self.call.parameters
        self.arguments = [self.argument(each, values, framework) for each in parameters]
        tensors = [each for each in parameters if each.is_tensor]
        offers = {
            "tensor_dtypes": column(tensors, lambda tensor: long_name(tensor.dtype)),
            "tensor_formats": column(tensors, lambda _: "ND"),
            "scalar_dtypes": tuple(long_name(p.dtype) for p in parameters if p.kind == "scalar"),
            "use_torch": True,
            **self.common_offers(tensors),
        }
        if inspect.isclass(self.function):
            return self.by_name({p.name: a for p, a in zip(parameters, self.arguments)}, offers)
        return self.function(*self.arguments, **as_named_in(self.function, {}, offers))


STYLES = {"keywords": Style, "kernel": KernelStyle, "aclnn": AclnnStyle}
