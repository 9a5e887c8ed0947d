"""Stands in for a hook in a model: saves the tensors of one attention layer, and its result."""

from pathlib import Path

import numpy as np
from attention import reference

folder = Path("captured")
folder.mkdir(exist_ok=True)
random = np.random.default_rng(1)
tensors = {
    name: random.normal(size=(4, 96, 64)).astype(np.float16) for name in ("query", "key", "value")
}
for name, tensor in tensors.items():
    np.save(folder / f"{name}.npy", tensor)
query, key, value = (tensor.astype(np.float32) for tensor in tensors.values())
out, lse = reference(query, key, value, None, 0.125, True)
np.save(folder / "out.npy", out)
np.save(folder / "lse.npy", lse)
