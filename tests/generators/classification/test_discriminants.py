import numpy as np
import pytest

from qbank.generators.classification.discriminants import fit_lda
from support.r import needs_r, run_r


@needs_r
def test_fit_agrees_with_mass():
    rng = np.random.default_rng(1)
    classes = rng.choice(3, 80, p=[0.5, 0.3, 0.2])
    points = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 3)) + classes[:, None]
    script = "unname(predict(MASS::lda(input$x, input$y))$posterior)"
    expected = run_r(script, {"x": points, "y": classes})
    assert fit_lda(points, classes).posteriors(points) == pytest.approx(np.array(expected))
