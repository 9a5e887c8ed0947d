"""These are golden models as their authors would write them, with no care for rounding."""

import math

import numpy as np


def gelu(self):
    return self / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (self + 0.044715 * self**3)))


def sigmoid(self):
    return 1 / (1 + np.exp(-self))


def log1p(self):
    return np.log1p(self)


def exp(self):
    return np.exp(self)


def maximum(self, other):
    return np.maximum(self, other)


def softmax(self, dim):
    rows = np.atleast_1d(self)
    weights = np.exp(rows - rows.max(axis=dim, keepdims=True))
    return (weights / weights.sum(axis=dim, keepdims=True)).reshape(self.shape)


def matmul(self, mat2, cube_math_type):
    return self @ mat2


def rms_norm(x, gamma, epsilon):
    axes = tuple(range(-gamma.ndim, 0))
    rstd = 1 / np.sqrt(np.mean(x * x, axis=axes, keepdims=True) + epsilon)
    return x * rstd * gamma, rstd


def attention(q, k, v, scale):
    return softmax(q @ k.swapaxes(-1, -2) * scale, -1) @ v


def foreach_axpy(x, y, alpha):
    return [alpha * a + b for a, b in zip(x, y)]


def first_max(x):
    return x.max(axis=-1), x.argmax(axis=-1)
