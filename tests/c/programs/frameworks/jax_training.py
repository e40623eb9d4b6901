"""Gradient descent and a factorisation in JAX."""

import os

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_FLAGS"] = "--xla_gpu_autotune_level=0 --xla_gpu_deterministic_ops=true"

import jax
import jax.numpy as jnp

assert jax.default_backend() == "gpu"
inputs = jax.random.normal(jax.random.key(0), (256, 32))
targets = inputs @ jnp.arange(32.0)


@jax.jit
def step(weights):
    loss, gradient = jax.value_and_grad(lambda w: jnp.mean((inputs @ w - targets) ** 2))(weights)
    return loss, weights - 0.1 * gradient


weights, losses = jnp.zeros(32), []
for _ in range(20):
    loss, weights = step(weights)
    losses.append(float(loss))
assert losses[-1] < losses[0] / 100
print(*(loss.hex() for loss in losses))
print(float(jnp.linalg.slogdet(inputs.T @ inputs)[1]).hex())
