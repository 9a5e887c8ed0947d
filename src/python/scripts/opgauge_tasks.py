"""Runs a golden function until its values and its errors are known, or runs an input function."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import Any, Callable, Dict, Iterator, Tuple

import numpy as np
from opgauge_bound import FP32_EPSILON, NEIGHBOURS, OutputError, distance, magnitudes
from opgauge_call import (
    Array,
    Call,
    NumPy,
    Parameter,
    Tensor,
    Tensors,
    UnfitError,
    held_as,
    in_precision,
    is_floating,
    rounded,
    to_array,
)
from opgauge_function import STYLES, AclnnStyle, KernelStyle, TtkStyle, load_function

# Each output has its values, and the epsilon of the type that they were returned in.
Results = Dict[int, Tuple[Array, float]]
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


def fits_in(small: list[int], large: list[int]) -> bool:
    """Tells whether one shape broadcasts to the other."""
    pairs = zip(reversed(small), reversed(large))
    return len(small) <= len(large) and all(a in (1, b) for a, b in pairs)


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


class OutputTask(Task):
    def __init__(self, request: dict[str, Any], announce: Callable[[str], None]) -> None:
        super().__init__(request, announce)
        self.is_a_plugin = isinstance(self.style, TtkStyle)
        self.floating = [t for t in self.call.inputs if is_floating(self.inputs[t.index])]
        self.bits, self.framework, exact = self.first_results()
        self.errors = [
            OutputError(tensor, *exact[tensor.index], self.is_wide(tensor))
            for tensor in self.call.outputs
        ]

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
            wanted += parameter.tensors if parameter and parameter.tensors else [None]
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

    def pairs(self, results: Results) -> Iterator[tuple[OutputError, Array]]:
        return ((each, results[each.tensor.index][0]) for each in self.errors if results)

    def measure_rounding(self, inputs: Tensors, exact: Results, is_the_case: bool) -> None:
        working = self.attempt(inputs, 32) if self.bits != OWN and exact else {}
        for error, values in self.pairs(working):
            # A result that is rounded to 16 bits hides the errors of its steps.
            if working[error.tensor.index][1] <= FP32_EPSILON:
                error.add_noise(distance(values, exact[error.tensor.index][0]))
            if is_the_case and not error.is_wide:
                error.add_overflows(values)

    def measure_noise(self) -> None:
        """Measures the function's errors in fp32, at the inputs and near them."""
        exact = {each.tensor.index: (each.exact, each.epsilon) for each in self.errors}
        self.measure_rounding(self.inputs, exact, True)
        elements = sum(values.size for values in self.inputs.values())
        # A small move stays near the case, and a large one changes even a coarse step's rounding.
        shares = [2.0**-5 if self.bits == OWN else 2.0**-10, 2.0**-5]
        for share in shares * (2 if elements <= 2**18 else 1):
            inputs = self.moved(share, self.directions())
            near = self.attempt(inputs, self.bits)
            self.measure_rounding(inputs, near, False)
            # This is what one more rounding of each input would do.
            for error, values in self.pairs(near):
                error.add_noise(distance(values, error.exact) * (FP32_EPSILON / 2 / share))

    def is_elementwise(self, error: OutputError) -> bool:
        """Moving half of the inputs must move that half of the output, and leave the other half."""
        shape = error.tensor.shape
        if self.call.request["is_elementwise"]:
            return True
        if error.exact.size < 16 or not all(fits_in(t.shape, shape) for t in self.call.inputs):
            return False
        half = self.random.random(shape) < 0.5
        moves = {each.index: half if each.shape == shape else 0 for each in self.floating}
        near = self.attempt(self.moved(2.0**-5, moves), self.bits)
        moved = distance(near[error.tensor.index][0], error.exact) > 0 if near else ~half.ravel()
        return bool(8 * moved.sum() > moved.size and not moved[~half.ravel()].any())

    def describe_sums(self) -> None:
        inputs = self.inputs.values()
        largest = max((values.size for values in inputs), default=0)
        longest = max((size for values in inputs for size in values.shape), default=1)
        sizes = (magnitudes(self.inputs[each.index]).max(initial=0) for each in self.floating)
        input_size = max(sizes, default=0)
        for error in self.errors:
            if not self.is_elementwise(error):
                error.terms = max(longest, largest // max(error.exact.size, 1), 1)
                error.input_size = input_size

    def excuse_masked_inputs(self) -> None:
        """A function gets NaN from 0 * inf where a kernel skips what is masked.

        Such an element is the same for any number in place of an input's infinities and NaNs.
        """
        if not any(np.isnan(each.exact).any() and each.terms > 0 for each in self.errors):
            return
        unusual = [t.index for t in self.floating if not np.isfinite(self.inputs[t.index]).all()]
        for indexes in [[index] for index in unusual] + [unusual] * (len(unusual) > 1):
            tries = [
                self.attempt(self.made_finite(indexes, x), self.bits) for x in (0.5, 1e4, -1e4)
            ]
            for error in self.errors if all(tries) else []:
                first, *others = (each[error.tensor.index][0] for each in tries)
                is_masked = np.isnan(error.exact) & (first == others[0]) & (first == others[1])
                error.leeway[is_masked.ravel() & (error.terms > 0)] = np.inf

    def made_finite(self, indexes: list[int], other: float) -> Tensors:
        return {
            i: np.where(np.isfinite(x), x, x.dtype.type(other)) if i in indexes else x
            for i, x in self.inputs.items()
        }

    def measure_jumps(self) -> None:
        """An integer that rounding could carry across a step may be on either side; a tie not."""
        for _ in range(2):
            directions = self.directions()
            for sign in (1, -1):
                near = self.attempt(self.moved(sign * 16 * FP32_EPSILON, directions), self.bits)
                nearest = self.attempt(self.moved(sign * 2.0**-45, directions), self.bits)
                for error, values in self.pairs(near if nearest else {}):
                    if values.dtype.kind in "biu":
                        is_a_tie = nearest[error.tensor.index][0] != error.exact
                        error.add_leeway(np.where(is_a_tie, error.exact, values))

    def require_same_again(self) -> None:
        for error, values in self.pairs(self.results(self.inputs, self.bits, self.framework)):
            size = magnitudes(error.exact).max(initial=0)
            if distance(values, error.exact).max(initial=0) > size * max(1e-4, 2 * error.epsilon):
                raise UnfitError(f"it gave other values of {error.tensor.name} for the same inputs")

    def run(self) -> dict[str, Any]:
        if self.call.request["is_first"]:
            self.require_same_again()
        self.measure_noise()
        self.describe_sums()
        self.excuse_masked_inputs()
        if self.floating and any(each.exact.dtype.kind in "biu" for each in self.errors):
            self.measure_jumps()
        if self.is_a_plugin and self.bits != OWN:
            # This is the result that TTK itself would hold the kernel to.
            for error, values in self.pairs(self.attempt(self.inputs, OWN)):
                nearest = rounded(error.exact, error.tensor.dtype)
                error.add_leeway(np.where(values == nearest, error.exact, values))
        is_vague = False
        for error in self.errors:
            bounds = error.bounds() if error.exact.size else np.zeros((0, 2))
            is_vague |= error.is_vague(bounds)
            np.save(error.tensor.value, error.exact)
            np.save(error.tensor.error, bounds)
        return {"is_vague": is_vague}


def carry_out(request: dict[str, Any], announce: Callable[[str], None]) -> dict[str, Any]:
    # Special values are part of the test, so NumPy need not warn of them.
    with np.errstate(all="ignore"):
        task = InputTask if request["task"] == "inputs" else OutputTask
        return task(request, announce).run()
