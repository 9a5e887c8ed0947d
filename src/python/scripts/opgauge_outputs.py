"""Runs a golden function until its values and its errors are known."""

from __future__ import annotations

from typing import Any, Callable, Iterator

import numpy as np
from opgauge_bound import FP32_EPSILON, OutputError, distance, magnitudes
from opgauge_call import Array, Tensors, UnfitError
from opgauge_golden import Golden, Results
from opgauge_structure import Structure
from opgauge_task import OWN


class OutputTask(Golden):
    def __init__(self, request: dict[str, Any], announce: Callable[[str], None]) -> None:
        super().__init__(request, announce)
        self.errors = [
            OutputError(tensor, *self.exact[tensor.index], self.is_wide(tensor))
            for tensor in self.call.outputs
        ]

    def pairs(self, results: Results) -> Iterator[tuple[OutputError, Array]]:
        return ((each, results[each.tensor.index][0]) for each in self.errors if results)

    def measure_rounding(self, inputs: Tensors, exact: Results, is_the_case: bool) -> None:
        working = self.attempt(inputs, 32) if self.bits != OWN and exact else {}
        for error, values in self.pairs(working):
            # A result that is rounded to 16 bits hides the errors of its steps.
            if working[error.tensor.index][1] <= FP32_EPSILON:
                error.add_step_noise(distance(values, exact[error.tensor.index][0]))
            if is_the_case and not error.is_wide:
                error.add_overflows(values)

    def measure_noise(self) -> None:
        """Measures the function's errors in fp32, at the inputs and near them."""
        self.measure_rounding(self.inputs, self.exact, True)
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

    def save_own_results(self) -> None:
        """TTK holds a kernel to these. They are no rival if a 16-bit step has lost the values."""
        for error, values in self.pairs(self.attempt(self.inputs, OWN)):
            if not error.is_swamped_by(distance(values, error.exact)):
                np.save(error.tensor.own, np.where(np.isfinite(values), values, error.exact))

    def run(self) -> dict[str, Any]:
        if self.call.request["is_first"]:
            self.require_same_again()
        self.measure_noise()
        structure = Structure(self)
        for error in self.errors:
            structure.describe(error)
        self.excuse_masked_inputs()
        if self.floating and any(each.exact.dtype.kind in "biu" for each in self.errors):
            self.measure_jumps()
        doubts = []
        for error in self.errors:
            error.take_limits_of_dtype()
            bounds = error.bounds() if error.exact.size else np.zeros((0, 2))
            doubts.append(error.doubt(bounds))
            np.save(error.tensor.value, error.exact)
            np.save(error.tensor.error, bounds)
        if self.is_a_plugin and self.bits != OWN:
            self.save_own_results()
        return {"doubt": next(filter(None, doubts), "")}
