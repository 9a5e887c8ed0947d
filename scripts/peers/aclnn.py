"""Calls an aclnn library on the memory of PyTorch's CPU tensors."""

from __future__ import annotations

import ctypes
from typing import Any, Callable

import torch

DTYPES = {torch.float32: 0, torch.float16: 1, torch.bool: 12, torch.bfloat16: 27}
FORMAT_ND = 2


class Library:
    def __init__(self, path: str) -> None:
        self.api = ctypes.CDLL(path)
        self.api.aclCreateTensor.restype = ctypes.c_void_p
        self.api.aclCreateScalar.restype = ctypes.c_void_p
        self.stream = ctypes.c_void_p()
        self.call("aclInit", None)
        self.call("aclrtSetDevice", 0)
        self.call("aclrtCreateStream", ctypes.byref(self.stream))

    def call(self, name: str, *arguments: Any) -> None:
        if status := getattr(self.api, name)(*arguments):
            raise RuntimeError(f"{name} returned {status}")

    def tensor(self, tensor: torch.Tensor) -> ctypes.c_void_p:
        sizes = ctypes.c_int64 * tensor.dim()
        handle = self.api.aclCreateTensor(
            sizes(*tensor.shape),
            ctypes.c_uint64(tensor.dim()),
            DTYPES[tensor.dtype],
            sizes(*tensor.stride()),
            ctypes.c_int64(0),
            FORMAT_ND,
            ctypes.byref(ctypes.c_int64(tensor.numel())),
            ctypes.c_uint64(1),
            ctypes.c_void_p(tensor.data_ptr()),
        )
        return ctypes.c_void_p(handle)

    def scalar(self, value: float, dtype: torch.dtype) -> ctypes.c_void_p:
        held = torch.tensor(value, dtype=dtype)
        address = ctypes.c_void_p(held.data_ptr())
        return ctypes.c_void_p(self.api.aclCreateScalar(address, DTYPES[dtype]))

    def prepare(self, symbol: str, *arguments: Any) -> Callable[[], None]:
        """The result makes both phases of the call, as a peer's call does all of its own."""

        def run() -> None:
            size, executor = ctypes.c_uint64(), ctypes.c_void_p()
            self.call(
                symbol + "GetWorkspaceSize", *arguments, ctypes.byref(size), ctypes.byref(executor)
            )
            self.call(symbol, None, size, executor, self.stream)
            self.call("aclrtSynchronizeStream", self.stream)

        return run
