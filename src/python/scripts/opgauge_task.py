"""Reads the inputs of a request and calls its function. The simplest task makes new inputs."""

from __future__ import annotations

import os
import sys
from typing import Any, Callable, Iterator

import numpy as np
from opgauge_call import (
    Array,
    Call,
    NumPy,
    Parameter,
    Tensor,
    Tensors,
    UnfitError,
    in_precision,
    rounded,
    to_array,
)
from opgauge_function import STYLES, AclnnStyle, KernelStyle
from opgauge_modules import load_function

# A function is called on inputs of so many bits, or on their own dtypes.
OWN = 0


def shape_text(shape: Any) -> str:
    return "x".join(map(str, shape)) or "scalar"


def flatten(returned: Any) -> list[Any]:
    if not isinstance(returned, (list, tuple)):
        return [returned]
    return [item for each in returned for item in flatten(each)]


def in_shape_of(tensor: Tensor, values: Array, is_lenient: bool) -> Array:
    """A kernel of TTK has no rank 0, and may write a shape with or without its sizes of 1."""
    sizes = [[size for size in shape if size != 1] for shape in (values.shape, tensor.shape)]
    if list(values.shape) == tensor.shape or (is_lenient and sizes[0] == sizes[1]):
        return values.reshape(tensor.shape)
    raise UnfitError(
        f"it returned the shape {shape_text(values.shape)} for {tensor.name}, which has"
        f" {shape_text(tensor.shape)}; 'shapes' or '{tensor.name}.shape' can give it another"
    )


class Task:
    def __init__(self, request: dict[str, Any], announce: Callable[[str], None]) -> None:
        announce("work")
        self.announce = announce
        self.call = Call(request)
        self.inputs: Tensors = {}
        for tensor in self.call.inputs:
            assert tensor.input is not None
            self.inputs[tensor.index] = np.load(tensor.input, mmap_mode="r", allow_pickle=False)
            os.remove(tensor.input)
        function = load_function(request["file"], request["function"])
        self.style = STYLES[request["style"]](self.call, function)
        self.random = np.random.default_rng(request["seed"])

    def invoke(self, inputs: Tensors, bits: int, framework: type[NumPy]) -> Any:
        copies = {i: in_precision(x, bits) if bits else np.array(x) for i, x in inputs.items()}
        self.announce("call")
        try:
            return self.style.invoke(copies, framework(bits == OWN))
        finally:
            self.announce("work")


class InputTask(Task):
    def run(self) -> dict[str, Any]:
        # Such a function often draws numbers, and a case must repeat on the same bits.
        np.random.seed(self.call.request["seed"] % 2**32)
        for name, seed in (("random", "seed"), ("torch", "manual_seed")):
            if name in sys.modules:
                getattr(sys.modules[name], seed)(self.call.request["seed"])
        returned = self.invoke(self.inputs, OWN, self.style.frameworks[0])
        made = []
        for parameter, value in self.made_inputs(returned):
            if parameter and parameter.is_read and parameter.tensors:
                for tensor, member in zip(parameter.tensors, flatten(value)):
                    values = in_shape_of(tensor, to_array(member)[0], True)
                    np.save(tensor.made, rounded(values, tensor.dtype))
                    made.append(tensor.index)
        return {"made": made}

    def made_inputs(self, returned: Any) -> Iterator[tuple[Parameter | None, Any]]:
        if isinstance(self.style, AclnnStyle):
            return zip(self.call.parameters, self.style.arguments)
        assert isinstance(self.style, KernelStyle)
        inputs = self.style.inputs
        is_one_list = len(inputs) == 1 and inputs[0] is not None and inputs[0].is_list
        values = returned if isinstance(returned, (list, tuple)) and not is_one_list else [returned]
        if len(values) < max(i + 1 for i, each in enumerate(inputs) if each and each.tensors):
            raise UnfitError(f"it returned {len(values)} inputs, where it was given {len(inputs)}")
        return zip(inputs, values)
