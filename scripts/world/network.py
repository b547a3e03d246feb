"""A small network from a spectrum's channels to the logarithms of all the targets, trained with AdamW."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from gloria import Array

# A map evaluates it at every pixel, and wider layers did no better on waters that were left out.
HIDDEN_UNITS = (16, 12)
RATE, WEIGHT_DECAY = 0.01, 0.2
# The loss counts errors about a flight's mean this much again, since samples can mend the mean but not the pattern.
PATTERN_WEIGHT = 2


@dataclass
class Network:
    """Each layer has a row of weights for each input, and a last row of biases."""

    layers: list[Array]

    def activations(self, inputs: Array) -> list[Array]:
        values = [inputs]
        for layer in self.layers:
            sums = values[-1] @ layer[:-1] + layer[-1]
            values.append(sums if layer is self.layers[-1] else np.maximum(sums, 0))
        return values

    def __call__(self, inputs: Array) -> Array:
        return self.activations(inputs)[-1]


def loss_gradient(errors: Array) -> Array:
    """Of Huber's loss. `errors` is indexed by flight, sample and target, and is NaN where there is no lab value."""
    known = ~np.isnan(errors)
    counts = np.maximum(known.sum(axis=1, keepdims=True), 1)

    def centred(values: Array) -> Array:
        return np.asarray((values - values.sum(axis=1, keepdims=True) / counts) * known)

    errors = np.nan_to_num(errors)
    pattern = centred(np.clip(centred(errors), -0.5, 0.5))
    return np.asarray((np.clip(errors, -1, 1) + PATTERN_WEIGHT * pattern) / known.sum())


def train(channels: Array, logs: Array, random: np.random.Generator) -> Network:
    """Takes one step for each batch. Both arrays are indexed by batch, flight, sample and column."""
    flat = channels.reshape(-1, channels.shape[-1])
    centre, level = flat.mean(axis=0), np.nanmean(logs, axis=(0, 1, 2))
    variances, axes = np.linalg.eigh(np.cov(flat.T))
    whitening = axes / np.sqrt(variances + 0.03**2)

    sizes = pairwise([len(centre), *HIDDEN_UNITS, len(level)])
    network = Network([random.uniform(-1, 1, (inputs + 1, units)) / np.sqrt(inputs) for inputs, units in sizes])
    means = [np.zeros_like(layer) for layer in network.layers]
    squares = [np.zeros_like(layer) for layer in network.layers]
    for step, (batch, observed) in enumerate(zip(channels, logs, strict=True), start=1):
        done = step / len(channels)
        rate = RATE * min(10 * done, 1) * (1 + np.cos(np.pi * done)) / 2
        values = network.activations((batch.reshape(-1, len(centre)) - centre) @ whitening)
        slopes = loss_gradient(values[-1].reshape(observed.shape) + level - observed).reshape(values[-1].shape)
        for index, layer in reversed(list(enumerate(network.layers))):
            gradient = np.vstack([values[index].T @ slopes, slopes.sum(axis=0)])
            slopes = slopes @ layer[:-1].T * (values[index] > 0)
            means[index] += 0.1 * (gradient - means[index])
            squares[index] += 0.001 * (gradient**2 - squares[index])
            size = np.sqrt(squares[index] / (1 - 0.999**step)) + 1e-8
            layer -= rate * (means[index] / (1 - 0.9**step) / size + WEIGHT_DECAY * layer)

    first = network.layers[0]
    first[:-1] = whitening @ first[:-1]
    first[-1] -= centre @ first[:-1]
    network.layers[-1][-1] += level
    return network
