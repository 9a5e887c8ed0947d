"""Finds how far an honest kernel may be from a function. docs/python.md gives the method."""

from __future__ import annotations

from typing import Any

import numpy as np
from opgauge_call import Array, Tensor

# A kernel may be off by this many times the function's own error.
MULTIPLE = 8
# This many elements in a row show how large the terms of a sum are.
NEIGHBOURS = 64
EPSILONS = {"fp16": 2.0**-10, "bf16": 2.0**-7, "fp64": 2.0**-52, "complex128": 2.0**-52}
FP32_EPSILON = 2.0**-23
LEAST_NORMALS = {"fp16": 2.0**-14, "fp64": 2.0**-1022, "complex128": 2.0**-1022}
FP32_LEAST_NORMAL = 2.0**-126


def distance(a: Array, b: Array) -> Array:
    """Gives the flat |a - b|, with 0 where either is not finite."""
    kind = np.result_type(a, b, np.float64)
    return finite(np.abs(np.subtract(a, b, dtype=kind)).astype(np.float64).ravel())


def magnitudes(values: Array) -> Array:
    return distance(values, np.zeros(()))


def finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0.0)


def largest_of_each(values: Array, count: int) -> Array:
    """Gives each element the largest of its run. The last run overlaps the one before."""
    whole = values.size // count * count
    runs = np.repeat(values[:whole].reshape(-1, count).max(axis=1), count)
    return np.concatenate([runs, np.full(values.size - whole, values[-count:].max())])


class OutputError:
    """Collects the errors that a function makes in one output, and turns them into bounds."""

    def __init__(self, tensor: Tensor, exact: Array, epsilon: float, is_wide: bool) -> None:
        self.tensor = tensor
        self.exact = exact
        # The function returns its result in a type with this epsilon.
        self.epsilon = epsilon
        # The steps are held to fp64. Their errors are measured in fp32, and scaled down.
        self.is_wide = is_wide
        # This is the largest error of steps in fp32 that has been seen at each element.
        self.noise = np.zeros(exact.size)
        # A result may be off by this much for another cause, which is not multiplied.
        self.leeway = np.zeros(exact.size)
        self.may_overflow = np.zeros(exact.size, bool)
        # An element depends on inputs at other places, of which there are about this many.
        self.terms = 0
        # This is the largest finite magnitude among the inputs.
        self.input_size = 0.0

    def add_noise(self, errors: Array) -> None:
        np.maximum(self.noise, errors, out=self.noise)

    def add_leeway(self, other: Array) -> None:
        np.maximum(self.leeway, distance(other, self.exact), out=self.leeway)

    def add_overflows(self, working: Array) -> None:
        self.may_overflow |= (np.isfinite(self.exact) & ~np.isfinite(working)).ravel()

    def pooled_noise(self, size: Array) -> Array:
        """A few samples can all be small by luck, so 32 elements of like size share theirs."""
        order = np.argsort(size)
        pooled = np.empty_like(self.noise)
        pooled[order] = largest_of_each(self.noise[order], 32)
        return np.minimum(pooled, 32 * self.noise)

    def term_sizes(self, size: Array, noise: Array) -> Array:
        """An element's neighbours show how large its terms are, unless all of them cancel."""
        by_noise = np.inf if size.size < NEIGHBOURS else 2 * noise / FP32_EPSILON
        by_inputs = np.minimum(self.input_size / 2, by_noise)
        return np.maximum(largest_of_each(size, NEIGHBOURS), by_inputs)

    def bounds(self) -> Array:
        """Gives each element's errors under `formula` and `native`, for golden/file_model.cpp."""
        dtype = self.tensor.dtype
        if "fp" not in dtype and dtype != "bf16" and "complex" not in dtype:
            return np.stack([self.leeway, self.leeway], axis=1)
        size = magnitudes(self.exact)
        least = LEAST_NORMALS["fp64"] if self.is_wide else FP32_LEAST_NORMAL
        noise = np.maximum(self.pooled_noise(size), FP32_EPSILON / 2 * np.maximum(size, least))
        steps = EPSILONS["fp64"] if self.is_wide else FP32_EPSILON
        # A running sum is off by about sqrt(n) / 4 times what NumPy's pairwise sum is.
        growth = max(1.0, self.terms**0.5 / 4)
        formula = (
            MULTIPLE * growth * noise * (max(steps, min(self.epsilon, FP32_EPSILON)) / FP32_EPSILON)
        )
        own = EPSILONS.get(dtype, FP32_EPSILON)
        native = formula
        if own > FP32_EPSILON:
            least_own = LEAST_NORMALS.get(dtype, FP32_LEAST_NORMAL)
            native = MULTIPLE / 2 * own * (noise / FP32_EPSILON + least_own)
            # A fused kernel stores its intermediate tensors in 16 bits.
            stored = np.minimum(native, own * self.term_sizes(size, noise))
            formula = formula + (stored if self.terms > 0 else 0)
            native = np.maximum(native, formula)
        # The function's own last rounding has moved the value.
        last = self.epsilon / 2 * size if self.epsilon > FP32_EPSILON else 0
        both = np.stack([formula, native], axis=1) + (self.leeway + last)[:, None]
        # Where terms meet, their order decides between an infinity and NaN.
        is_open = self.may_overflow | (~np.isfinite(self.exact).ravel() & (self.terms > 0))
        return np.where(is_open[:, None], -both, both)

    def is_vague(self, bounds: Any) -> bool:
        """Tells whether 0 would pass for most elements, though they are not 0."""
        size = magnitudes(self.exact)
        least = LEAST_NORMALS.get(self.tensor.dtype, FP32_LEAST_NORMAL)
        return bool(
            2 * np.count_nonzero((size > least) & (np.abs(bounds[:, 0]) > size)) > size.size
        )
