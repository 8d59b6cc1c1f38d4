"""The ONNX graph of a ModernBERT embedder."""

from typing import Any

import numpy as np
from onnx import TensorProto

from brain_components.inference.onnx_files import LAST_TOKENS, MOST_POSITIONS
from brain_components.inference.onnx_writer import RUNTIME, GraphWriter


class ModernBert:
    """Positions are rotations of the queries and keys, and two layers in three see only the tokens nearby."""

    def __init__(self, config: dict[str, Any], graph: GraphWriter) -> None:
        self._config = config
        self._graph = graph
        self._heads: int = config["num_attention_heads"]
        self._width: int = config["hidden_size"]
        length = graph.node("Gather", graph.node("Shape", "input_ids"), graph.constant(1))
        positions = graph.node("Range", graph.constant(0), length, graph.constant(1))
        self._positions = graph.node("Unsqueeze", positions, graph.constant([0]))
        self._rotations = {scope: self._rotation(config[f"{scope}_rope_theta"]) for scope in ("global", "local")}
        self._window = self._window_bias()

    @staticmethod
    def fits(config: dict[str, Any]) -> bool:
        is_bare = config.get("architectures") == ["ModernBertModel"] and "global_rope_theta" in config
        has_bias = config.get("norm_bias") or config.get("mlp_bias")
        return is_bare and config.get("hidden_activation") in ("gelu", "silu") and not has_bias

    def outputs(self) -> dict[str, str]:
        graph = self._graph
        states = self._normalized(graph.lookup("embeddings.tok_embeddings", "input_ids"), "embeddings.norm")
        for layer in range(self._config["num_hidden_layers"]):
            name = f"layers.{layer}"
            scope = "local" if layer % self._config["global_attn_every_n_layers"] else "global"
            given = self._normalized(states, f"{name}.attn_norm") if layer else states
            states = graph.node("Add", states, self._attention(given, f"{name}.attn", scope))
            if layer == self._config["num_hidden_layers"] - 1:
                count = graph.node("Reshape", LAST_TOKENS, graph.constant([1]))
                states = graph.node("Slice", states, graph.constant([0]), count, graph.constant([1]))
            given = self._normalized(states, f"{name}.mlp_norm")
            states = graph.node("Add", states, self._feed_forward(given, f"{name}.mlp"))
        return {"last_hidden_state": self._normalized(states, "final_norm")}

    def _attention(self, states: str, name: str, scope: str) -> str:
        graph, width = self._graph, self._width
        parts = (slice(part * width, (part + 1) * width) for part in range(3))
        query, key, value = (graph.quantized(states, f"{name}.Wqkv", part) for part in parts)
        query, key = (
            graph.node("RotaryEmbedding", one, self._positions, *self._rotations[scope], domain=RUNTIME)
            for one in (query, key)
        )
        bias = ("", "", self._window) if scope == "local" else ()
        attended = graph.node("MultiHeadAttention", query, key, value, *bias, domain=RUNTIME, num_heads=self._heads)
        return graph.quantized(attended, f"{name}.Wo")

    def _feed_forward(self, states: str, name: str) -> str:
        graph, half = self._graph, self._config["intermediate_size"]
        inner, gate = (graph.quantized(states, f"{name}.Wi", part) for part in (slice(half), slice(half, None)))
        if self._config["hidden_activation"] == "gelu":
            inner = graph.node("Gelu", inner, domain=RUNTIME)
        else:
            inner = graph.node("QuickGelu", inner, domain=RUNTIME, alpha=1.0)
        # This product has outliers that one scale for all cannot hold.
        return graph.quantized_by_token(graph.node("Mul", inner, gate), f"{name}.Wo")

    def _normalized(self, states: str, name: str) -> str:
        scale = self._graph.parameter(f"{name}.weight")
        return self._graph.node("LayerNormalization", states, scale, epsilon=float(self._config["norm_eps"]))

    def _rotation(self, theta: float) -> tuple[str, str]:
        """The cosine and sine for each position and pair of a head's values."""
        size = self._width // self._heads
        angles = np.outer(np.arange(MOST_POSITIONS), float(theta) ** (-np.arange(0, size, 2) / size))
        cosines, sines = (self._graph.constant(of(angles).astype(np.float32)) for of in (np.cos, np.sin))
        return cosines, sines

    def _window_bias(self) -> str:
        """For each pair of tokens: 0 if they are near each other, else so low that they get no attention."""
        graph = self._graph
        rows, columns = (graph.node("Unsqueeze", self._positions, graph.constant(axes)) for axes in ([0, 3], [0, 1]))
        distances = graph.node("Abs", graph.node("Sub", rows, columns))
        is_far = graph.node("Greater", distances, graph.constant(self._config["local_attention"] // 2))
        return graph.node("Mul", graph.node("Cast", is_far, to=TensorProto.FLOAT), graph.constant(np.float32(-1e9)))
