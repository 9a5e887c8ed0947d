"""Calls a golden function on the inputs of its case, and on others."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Dict, Tuple

import numpy as np
from opgauge_bound import FP32_EPSILON
from opgauge_call import (
    Array,
    NumPy,
    Tensor,
    Tensors,
    UnfitError,
    held_as,
    in_precision,
    is_floating,
    rounded,
    to_array,
)
from opgauge_function import TtkStyle
from opgauge_task import OWN, Task, flatten, in_shape_of

# Each output has its values, and the epsilon of the type that they were returned in.
Results = Dict[int, Tuple[Array, float]]


def checked(tensor: Tensor, values: Array) -> Array:
    held = held_as(tensor.dtype)
    if values.dtype.kind == "c" and held.kind != "c":
        raise UnfitError(f"it returned complex numbers for {tensor.name}, which is {tensor.dtype}")
    if held.kind in "fc":
        return values if is_floating(values) else values.astype(np.float64)
    if is_floating(values) and not np.array_equal(values, values.astype(held), equal_nan=False):
        raise UnfitError(
            f"it returned values that {tensor.name} cannot hold, as it is {tensor.dtype}"
        )
    return values.astype(held)


class Golden(Task):
    def __init__(self, request: dict[str, Any], announce: Callable[[str], None]) -> None:
        super().__init__(request, announce)
        self.is_a_plugin = isinstance(self.style, TtkStyle)
        self.floating = [t for t in self.call.inputs if is_floating(self.inputs[t.index])]
        self.bits, self.framework, self.exact = self.first_results()

    def is_wide(self, output: Tensor) -> bool:
        return all(each.dtype in ("fp64", "complex128") for each in [output, *self.floating])

    def first_results(self) -> tuple[int, type[NumPy], Results]:
        """Finds how the function can be called. A plug-in may take only its case's own dtypes."""
        errors = []
        for bits in (64, OWN) if self.is_a_plugin else (64,):
            for framework in self.style.frameworks:
                try:
                    return bits, framework, self.results(self.inputs, bits, framework)
                except Exception as error:
                    errors.append(error)
        unfit = [error for error in errors if isinstance(error, UnfitError)]
        raise errors[-1] if self.is_a_plugin else (unfit or errors)[0]

    def results(self, inputs: Tensors, bits: int, framework: type[NumPy]) -> Results:
        returned = self.invoke(inputs, bits, framework)
        if returned is None:
            raise UnfitError("it returned nothing")
        values = flatten(returned)
        # The function may return something for an output that the case leaves out, or nothing.
        wanted: list[Tensor | None] = []
        for parameter in self.style.results:
            wanted += [*parameter.tensors] if parameter and parameter.tensors else [None]
        passed = [tensor for tensor in wanted if tensor]
        for order in (wanted, passed, self.call.outputs):
            if len(values) == len(order) or (self.is_a_plugin and len(values) > len(order)):
                break
        else:
            raise UnfitError(
                f"it returned {len(values)} tensors, where the outputs are {len(passed)}"
            )
        results = {}
        for tensor, value in zip(order, values):
            if tensor and tensor.is_result:
                array, epsilon = to_array(value)
                array = checked(tensor, in_shape_of(tensor, array, self.is_a_plugin))
                results[tensor.index] = array, epsilon
        return results

    def attempt(self, inputs: Tensors, bits: int) -> Results:
        """A function may refuse other inputs or dtypes than the case's, and then gives nothing."""
        with contextlib.suppress(Exception):
            return self.results(inputs, bits, self.framework)
        return {}

    def moved(self, share: float, directions: Tensors) -> Tensors:
        """Moves each floating element by up to a share of itself."""
        inputs = dict(self.inputs)
        for tensor in self.floating:
            wide = in_precision(inputs[tensor.index], 64)
            near = np.asarray(wide * (1 + share * directions[tensor.index]))
            if self.bits == OWN:
                near = rounded(near, tensor.dtype)
            elif share > FP32_EPSILON and tensor.dtype not in ("fp64", "complex128"):
                near = in_precision(near, 32)
            inputs[tensor.index] = np.where(np.isfinite(near), near, inputs[tensor.index])
        return inputs

    def directions(self) -> Tensors:
        """Gives each element a sign, and a size from a half to 1."""
        draws = {t.index: self.random.uniform(-0.5, 0.5, t.shape) for t in self.floating}
        return {index: draw + np.copysign(0.5, draw) for index, draw in draws.items()}
