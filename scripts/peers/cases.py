"""The seven headline cases, each written for every contender."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, Callable

import jax
import jax.numpy as jnp
import torch

SIDE = 4096
COUNT = SIDE * SIDE
# Every dtype holds this weight, so all the contenders get the same one.
WEIGHT = 0.3125


@dataclass
class Case:
    name: str
    shapes: list[tuple[int, ...]]
    symbol: str
    # These follow the tensors in the aclnn call. A float becomes an aclScalar.
    scalars: list[Any]
    # Both take the output first.
    pytorch: Callable[..., Any]
    xla: Callable[..., Any]
    writes_bool: bool = False
    is_transposed: bool = False


def torch_lerp(out: torch.Tensor, start: torch.Tensor, end: torch.Tensor) -> None:
    torch.lerp(start, end, WEIGHT, out=out)


def xla_lerp(out: jax.Array, start: jax.Array, end: jax.Array) -> jax.Array:
    wide = start.astype(jnp.float32)
    return (wide + WEIGHT * (end.astype(jnp.float32) - wide)).astype(out.dtype)


def xla_logspace(out: jax.Array) -> jax.Array:
    # The barrier keeps XLA from computing the whole answer while it compiles.
    start, step = jax.lax.optimization_barrier((jnp.float32(-3), jnp.float32(7 / (COUNT - 1))))
    return (10 ** (start + step * jax.lax.iota(jnp.float32, COUNT))).astype(out.dtype)


def less_than(name: str, shapes: list[tuple[int, ...]]) -> Case:
    return Case(
        name,
        shapes,
        "aclnnLtTensor",
        [],
        lambda out, a, b: torch.lt(a, b, out=out),
        lambda out, a, b: a < b,
        writes_bool=True,
    )


CASES = [
    Case("Lerps", [(COUNT,), (COUNT,)], "aclnnLerps", [WEIGHT], torch_lerp, xla_lerp),
    Case(
        "LeScalar",
        [(COUNT,)],
        "aclnnLeScalar",
        [0.0],
        lambda out, a: torch.le(a, 0.0, out=out),
        lambda out, a: a <= 0,
        writes_bool=True,
    ),
    less_than("LtTensor", [(COUNT,), (COUNT,)]),
    less_than("LtTensor, one row", [(SIDE, SIDE), (1, SIDE)]),
    Case(
        "Lerps, transposed",
        [(SIDE, SIDE), (SIDE, SIDE)],
        "aclnnLerps",
        [WEIGHT],
        torch_lerp,
        # XLA has no strides, so it is given the storage.
        lambda out, start, end: xla_lerp(out, start.T, end),
        is_transposed=True,
    ),
    Case(
        "Sinc",
        [(COUNT,)],
        "aclnnSinc",
        [],
        lambda out, a: torch.sinc(a, out=out),
        lambda out, a: jnp.sinc(a.astype(jnp.float32)).astype(out.dtype),
    ),
    Case(
        "LogSpace",
        [],
        "aclnnLogSpace",
        [-3.0, 4.0, ctypes.c_int64(COUNT), ctypes.c_double(10)],
        lambda out: torch.logspace(-3, 4, COUNT, dtype=out.dtype, out=out),
        xla_logspace,
    ),
]
