"""Finds how far an honest kernel may be from a function. docs/python.md gives the method."""

from __future__ import annotations

import sys
from typing import NamedTuple

import numpy as np
from opgauge_call import Array, Tensor, is_floating

# A kernel may be off by this many times the function's own error.
MULTIPLE = 8
# This many elements in a row show how large the terms of a sum are.
NEIGHBOURS = 64
FP32_EPSILON = 2.0**-23


class Format(NamedTuple):
    epsilon: float
    least_normal: float
    largest: float


FP32 = Format(FP32_EPSILON, 2.0**-126, 2.0**128 - 2.0**104)
FP64 = Format(2.0**-52, 2.0**-1022, sys.float_info.max)
# Any other dtype counts as fp32.
FORMATS = {
    "fp16": Format(2.0**-10, 2.0**-14, 65504.0),
    "bf16": Format(2.0**-7, 2.0**-126, 2.0**128 - 2.0**120),
    "fp64": FP64,
    "complex128": FP64,
}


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


def pooled(noise: Array, size: Array) -> Array:
    """A few samples can all be small by luck, so 32 elements of like size share theirs."""
    order = np.argsort(size)
    shared = np.empty_like(noise)
    shared[order] = largest_of_each(noise[order], 32)
    return np.minimum(shared, 32 * noise)


class OutputError:
    """Collects the errors that a function makes in one output, and turns them into bounds."""

    def __init__(self, tensor: Tensor, exact: Array, epsilon: float, is_wide: bool) -> None:
        self.tensor = tensor
        self.format = FORMATS.get(tensor.dtype, FP32)
        self.exact = exact
        # The function returns its result in a type with this epsilon.
        self.epsilon = epsilon
        # The steps are held to fp64. Their errors are measured in fp32, and scaled down.
        self.is_wide = is_wide
        # This is the largest error of steps in fp32 that has been seen at each element.
        self.noise = np.zeros(exact.size)
        # This part of it comes from the steps alone, if that could be measured.
        self.step_noise: Array | None = None
        # A result may be off by this much for another cause, which is not multiplied.
        self.leeway = np.zeros(exact.size)
        self.may_overflow = np.zeros(exact.size, bool)
        # The function gives the largest number of whatever type it is called in.
        self.is_a_limit = np.zeros(exact.shape, bool)
        # An element depends on inputs at other places, of which there are about this many.
        self.terms = 0
        self.has_equal_terms = False
        # This is the largest finite magnitude among the inputs.
        self.input_size = 0.0

    def add_noise(self, errors: Array) -> None:
        np.maximum(self.noise, errors, out=self.noise)

    def add_step_noise(self, errors: Array) -> None:
        self.add_noise(errors)
        self.step_noise = errors if self.step_noise is None else np.maximum(self.step_noise, errors)

    def add_leeway(self, other: Array) -> None:
        np.maximum(self.leeway, distance(other, self.exact), out=self.leeway)

    def add_overflows(self, working: Array) -> None:
        self.may_overflow |= (np.isfinite(self.exact) & ~np.isfinite(working)).ravel()
        if self.tensor.dtype in ("fp16", "bf16", "fp32"):
            self.is_a_limit = (abs(working) == FP32.largest) & (abs(self.exact) == FP64.largest)

    def take_limits_of_dtype(self) -> None:
        if self.is_a_limit.any():
            limits = np.copysign(self.format.largest, self.exact)
            self.exact = np.where(self.is_a_limit, limits, self.exact)
            self.noise[self.is_a_limit.ravel()] = 0

    def term_sizes(self, size: Array, noise: Array) -> Array:
        """An element's neighbours show how large its terms are, unless all of them cancel."""
        if self.step_noise is not None:
            noise = pooled(self.step_noise, size)
        by_noise = np.inf if size.size < NEIGHBOURS else 2 * noise / FP32_EPSILON
        by_inputs = np.minimum(self.input_size / 2, by_noise)
        # Large inputs need not make large terms, as in softmax. Only a few sums cancel by luck.
        by_outputs = (2 + 256 / size.size**2) * size.max()
        return np.maximum(largest_of_each(size, NEIGHBOURS), np.minimum(by_inputs, by_outputs))

    def bounds(self) -> Array:
        """Gives each element's errors under `formula` and `native`, for golden/file_model.cpp."""
        if not is_floating(self.exact):
            return np.stack([self.leeway, self.leeway], axis=1)
        size = magnitudes(self.exact)
        steps, least, _ = FP64 if self.is_wide else FP32
        noise = np.maximum(pooled(self.noise, size), FP32_EPSILON / 2 * np.maximum(size, least))
        # A running sum is off by about sqrt(n) / 4 times what NumPy's pairwise sum is. Equal
        # terms are all rounded the same way, so their errors add up to about n / 4 roundings.
        growth = max(1.0, self.terms**0.5 / 4, self.terms / 16 if self.has_equal_terms else 0)
        formula = (
            MULTIPLE * growth * noise * (max(steps, min(self.epsilon, FP32_EPSILON)) / FP32_EPSILON)
        )
        own = self.format.epsilon
        native = formula
        if own > FP32_EPSILON:
            native = MULTIPLE / 2 * own * (noise / FP32_EPSILON + self.format.least_normal)
            # A fused kernel stores its intermediate tensors in 16 bits.
            stored = np.minimum(native, own * self.term_sizes(size, noise))
            formula = formula + (stored if self.terms > 0 else 0)
            native = np.maximum(native, formula)
        # The function's own last rounding has moved the value.
        last = self.epsilon / 2 * size if self.epsilon > FP32_EPSILON else 0
        both = np.stack([formula, native], axis=1) + (self.leeway + last)[:, None]
        both[self.is_a_limit.ravel()] = 0
        # Where terms meet, their order decides between an infinity and NaN.
        is_open = self.may_overflow | (~np.isfinite(self.exact).ravel() & (self.terms > 0))
        return np.where(is_open[:, None], -both, both)

    def is_swamped_by(self, errors: Array) -> bool:
        """Tells whether the errors exceed most of the values, or an eighth of their sum."""
        size = magnitudes(self.exact)
        counts = size > self.format.least_normal
        counts &= ~self.may_overflow
        if not counts.any():
            return False
        shares = np.minimum(errors[counts] / size[counts], 1)
        mean = np.average(shares, weights=size[counts] / size[counts].max())
        return bool(2 * np.count_nonzero(shares == 1) > size.size or mean > 1 / 8)

    def doubt(self, bounds: Array) -> str:
        """Says why a pass under these bounds would prove little, if it would."""
        name, errors = self.tensor.name, np.abs(bounds[:, 0])
        if not is_floating(self.exact):
            is_open = 2 * np.count_nonzero(errors) > errors.size
            return f"a rounding of the inputs changes most values of {name}" if is_open else ""
        if errors.size and self.epsilon > self.format.epsilon:
            return f"the function gives fewer digits than {name} has"
        if self.is_swamped_by(errors):
            return f"the function's own error is nearly as large as the values of {name}"
        return ""
