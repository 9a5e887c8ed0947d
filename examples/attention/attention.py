"""The golden model of FusedAttention. opgauge gives it one keyword for each input and attribute."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def reference(
    query: Array, key: Array, value: Array, bias: Array | None, scale: float, causal: bool
) -> tuple[Array, Array]:
    scores = query @ key.swapaxes(-1, -2) * scale
    if bias is not None:
        scores = scores + bias
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=np.bool_), scores, -np.inf)
    largest = scores.max(axis=-1, keepdims=True)
    weights = np.exp(scores - largest)
    total = weights.sum(axis=-1, keepdims=True)
    return weights @ value / total, (largest + np.log(total))[..., 0]
