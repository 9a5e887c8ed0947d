"""Finds out by trial whether a golden function adds up terms, and whether it keeps its digits."""

from __future__ import annotations

import functools

import numpy as np
from opgauge_bound import FP32_EPSILON, OutputError, magnitudes
from opgauge_call import Array, Tensor, Tensors, is_floating, rounded
from opgauge_golden import Golden, Results
from opgauge_task import OWN


def fits_in(small: list[int], large: list[int]) -> bool:
    """Tells whether one shape broadcasts to the other."""
    pairs = zip(reversed(small), reversed(large))
    return len(small) <= len(large) and all(a in (1, b) for a, b in pairs)


def has_few_values(values: Array) -> bool:
    sample = values.ravel()[:: max(1, values.size // 1024)]
    return bool(16 * np.unique(sample).size <= min(sample.size, 256))


def differs(a: Array, b: Array) -> Array:
    return (a != b) & ((a == a) | (b == b))


class Structure:
    def __init__(self, golden: Golden) -> None:
        self.golden = golden

    @functools.cached_property
    def plain_inputs(self) -> Tensors:
        """The case's own data may hide what a function does, as NaNs or equal values do."""
        inputs = dict(self.golden.inputs)
        for tensor in self.golden.floating:
            draws = np.asarray(self.golden.random.uniform(0.1, 0.9, tensor.shape))
            wide = draws.astype(np.result_type(inputs[tensor.index], draws))
            inputs[tensor.index] = rounded(wide, tensor.dtype) if self.golden.bits == OWN else wide
        return inputs

    @functools.cached_property
    def plain_results(self) -> Results:
        return self.golden.attempt(self.plain_inputs, self.golden.bits)

    def changes(self, output: Tensor, places: Array) -> Array:
        """Tells which elements change when the inputs at some places are replaced."""
        golden = self.golden
        inputs = dict(golden.inputs)
        for index in (each.index for each in golden.floating if each.shape == output.shape):
            inputs[index] = np.where(places, self.plain_inputs[index], inputs[index])
        results = golden.attempt(inputs, golden.bits)
        if not results:
            return ~places
        return differs(results[output.index][0], golden.exact[output.index][0])

    def is_elementwise(self, output: Tensor) -> bool:
        """New inputs at some places must change the output there, and nowhere else."""
        call = self.golden.call
        size = int(np.prod(output.shape))
        if call.request["is_elementwise"]:
            return True
        if size == 0 or not all(fits_in(each.shape, output.shape) for each in call.inputs):
            return False
        trials = [self.golden.random.random(size) < 0.5]
        # A random half of a few elements may be one that no other element depends on.
        if size < 64:
            trials += [np.arange(size) == end for end in (0, size - 1)]
        changed = 0
        for places in (each.reshape(output.shape) for each in trials):
            changes = self.changes(output, places)
            if np.any(changes & ~places):
                return False
            changed += np.count_nonzero(changes)
        return 8 * changed > size

    def only_selects(self, output: Tensor) -> bool:
        """Tells whether the output is made of the inputs' elements, apart from any filling."""
        # In 16 bits, a computed value equals some input by chance.
        if self.golden.bits == OWN or not self.golden.floating or not self.plain_results:
            return False
        values = self.plain_results[output.index][0].ravel()
        values = values[np.isfinite(values) & (values != 0)]
        inputs = np.concatenate([self.plain_inputs[t.index].ravel() for t in self.golden.floating])
        # The last value alone spares most functions the sorting.
        return bool(values.size and values[-1] in inputs and np.isin(values, inputs).all())

    def computes_in_fp32(self, output: Tensor) -> bool:
        """Such a function sees a change of its inputs by 2^-18, but none by 2^-36."""

        def sees(share: float) -> bool:
            floating = {each.index for each in self.golden.floating}
            inputs = {
                i: x * (1 + share * self.golden.random.random(x.shape)) if i in floating else x
                for i, x in self.plain_inputs.items()
            }
            results = self.golden.attempt(inputs, self.golden.bits)
            plain = self.plain_results[output.index][0]
            changes = differs(results[output.index][0], plain) if results else plain == plain
            return bool(2 * np.count_nonzero(changes) > plain.size)

        return bool(self.plain_results) and not sees(2.0**-36) and sees(2.0**-18)

    def describe(self, error: OutputError) -> None:
        output = error.tensor
        if error.is_wide and self.computes_in_fp32(output):
            error.epsilon = max(error.epsilon, FP32_EPSILON)
        if self.is_elementwise(output) or self.only_selects(output):
            return
        inputs = self.golden.inputs.values()
        largest = max((values.size for values in inputs), default=0)
        longest = max((size for values in inputs for size in values.shape), default=1)
        error.terms = max(longest, largest // max(error.exact.size, 1), 1)
        floating = [values for values in inputs if is_floating(values)]
        error.has_equal_terms = any(x.size == largest and has_few_values(x) for x in floating)
        error.input_size = max((magnitudes(x).max(initial=0) for x in floating), default=0)
