"""The weights and learning rates of CMA-ES, which follow from its sizes."""

import math

import numpy as np


class Rates:
    """The defaults in table 1 of Hansen's tutorial (2016), with its symbols in the comments."""

    def __init__(self, dimension: int, population_size: int, diagonal: bool) -> None:
        n = dimension
        raw = np.log((population_size + 1) / 2 / np.arange(1, population_size + 1))
        good, bad = raw.clip(min=0), raw.clip(max=0)
        self.parent_weights = good / good.sum()
        self.mass = mass = float(1 / (self.parent_weights**2).sum())  # μ_eff

        self.sigma_path = (mass + 2) / (n + mass + 5)  # c_σ
        self.damping = 1 + 2 * max(0, math.sqrt((mass - 1) / (n + 1)) - 1) + self.sigma_path  # d_σ
        self.random_length = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n**2))  # E‖N(0, I)‖
        self.straight_length = (1.4 + 2 / (n + 1)) * self.random_length  # where h_σ switches

        haste = (n + 2) / 3 if diagonal else 1  # n variances take less learning than a matrix
        self.path = (4 + mass / n) / (n + 4 + 2 * mass / n)  # c_c
        self.rank_one = haste * 2 / ((n + 1.3) ** 2 + mass)  # c_1
        rank_mu = haste * 2 * (mass - 1.75 + 1 / mass) / ((n + 2) ** 2 + mass)
        self.rank_mu = min(rank_mu, 1 - self.rank_one)  # c_μ

        # The worse half gets negative weights, small enough to keep every variance positive.
        bad_total = min(
            1 + self.rank_one / self.rank_mu,
            1 + 2 * bad.sum() ** 2 / (bad**2).sum() / (mass + 2),
            max(0, 1 - self.rank_one - self.rank_mu) / (n * self.rank_mu),
        )
        self.weights = self.parent_weights - bad_total * bad / bad.sum()
        self.decay = 1 - self.rank_one - self.rank_mu * (1 - bad_total)

        # The covariance changes so slowly in many dimensions that its root can lag behind it.
        self.root_interval = math.ceil(1 / (5 * n * (self.rank_one + self.rank_mu)))
