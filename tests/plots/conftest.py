"""Every figure that a test leaves open must render without a warning."""

import warnings

import matplotlib.pyplot as plt
import pytest


@pytest.fixture(autouse=True)
def _render_and_close():
    plt.close("all")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        yield
        for number in plt.get_fignums():
            plt.figure(number).draw_without_rendering()
    plt.close("all")
