import numpy as np
import pytest

from brain_components.embedders.onnx import OnnxTextEmbedder


@pytest.mark.parametrize(
    "text",
    ["Four tyres cost 640 euros.", "Crème brûlée 予算 🚐", "a long note " * 400],
    ids=["plain", "mixed", "too long"],
)
def test_the_two_engines_give_the_same_vector(text):
    stock, direct = (OnnxTextEmbedder(engine=name).run(text)["embedding"] for name in ("fastembed", "onnxruntime"))
    assert np.allclose(stock, direct, atol=1e-5)
