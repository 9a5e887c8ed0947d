"""Times the CPU library in turns with eager PyTorch, torch.compile and XLA.

measure.py LIBRARY [NAME...]    the cases whose names hold a NAME, or all
"""

from __future__ import annotations

import random
import statistics
import sys
import time
from typing import Any, Callable

import jax
import jax.numpy as jnp
import torch
from aclnn import Library
from cases import CASES, COUNT, Case

DTYPES = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
TURNS = 31
PEERS = ["eager", "compiled", "XLA"]

# A contender makes one call, and returns its output.
Contender = Callable[[], Any]


def contenders_of(
    library: Library, case: Case, dtype: torch.dtype
) -> tuple[dict[str, Contender], int]:
    """This also gives the bytes that a call must move."""
    stored = [(10 * torch.rand(shape) - 5).to(dtype) for shape in case.shapes]
    inputs = [stored[0].T, *stored[1:]] if case.is_transposed else stored
    out = torch.zeros(
        case.shapes[0] if inputs else COUNT, dtype=torch.bool if case.writes_bool else dtype
    )

    def filling_out(function: Callable[..., Any], *arguments: Any) -> Contender:
        return lambda: (function(*arguments), out)[1]

    scalars = [library.scalar(x, dtype) if isinstance(x, float) else x for x in case.scalars]
    ours = library.prepare(case.symbol, *map(library.tensor, inputs), *scalars, library.tensor(out))
    torch.compiler.reset()
    compiled = torch.compile(case.pytorch, dynamic=False, fullgraph=True)

    jitted = jax.jit(case.xla, donate_argnums=0, keep_unused=True)
    xla_out, *xla_inputs = (jnp.array(jnp.from_dlpack(tensor)) for tensor in [out, *stored])

    def xla() -> jax.Array:
        nonlocal xla_out
        xla_out = jitted(xla_out, *xla_inputs).block_until_ready()
        return xla_out

    contenders = {
        "ours": filling_out(ours),
        "eager": filling_out(case.pytorch, out, *inputs),
        "compiled": filling_out(compiled, out, *inputs),
        "XLA": xla,
    }
    return contenders, sum(tensor.nbytes for tensor in [out, *stored])


def require_agreement(contenders: dict[str, Contender]) -> None:
    """A contender that skips the work must not win. Accuracy is for opgauge to judge."""
    expected = contenders["ours"]().to(torch.float32, copy=True)
    for name in PEERS:
        contenders["ours"]().zero_()
        found = torch.from_dlpack(contenders[name]()).float()
        torch.testing.assert_close(found, expected, rtol=0.1, atol=0.01)


def median_seconds(contenders: dict[str, Contender], flush: Callable[[], Any]) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(TURNS):
        for name in random.sample(list(contenders), len(contenders)):
            # A contender that is far behind need not be timed so often.
            if len(times[name]) >= 3 and min(times[name]) > 10 * min(times["ours"]):
                continue
            flush()
            start = time.perf_counter()
            contenders[name]()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def main(path: str, *names: str) -> None:
    library = Library(path)
    # One thread reads this, for long enough that the threads of the last contender go to sleep.
    flush = torch.rand(COUNT * 4).numpy().max
    over_eager, over_best = [], []
    print(f"{'The time of each peer over ours':36}    GB/s", *(f"{p:>8}" for p in [*PEERS, "best"]))
    for case in CASES:
        if names and not any(name in case.name for name in names):
            continue
        for dtype_name, dtype in DTYPES.items():
            contenders, traffic = contenders_of(library, case, dtype)
            require_agreement(contenders)
            seconds = median_seconds(contenders, flush)
            ratios = [seconds[name] / seconds["ours"] for name in PEERS]
            over_eager.append(ratios[0])
            over_best.append(min(ratios))
            print(
                f"{case.name:20} {dtype_name} {seconds['ours'] * 1e3:7.2f} ms",
                f"{traffic / seconds['ours'] / 1e9:7.1f}",
                *(f"{ratio:8.2f}" for ratio in [*ratios, min(ratios)]),
                flush=True,
            )
    print(
        f"Geometric mean of these {len(over_best)}:",
        f"{statistics.geometric_mean(over_eager):.2f}x eager PyTorch,",
        f"{statistics.geometric_mean(over_best):.2f}x the best peer",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
