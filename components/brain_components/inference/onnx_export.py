"""Turns a BERT, RoBERTa, DeBERTa-v3 or ModernBERT checkpoint into a quantized ONNX file.

The graph takes one unpadded sequence, and names its inputs and outputs as Hugging Face's own exports do.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain_components.inference.modern_bert import ModernBert
from brain_components.inference.onnx_files import LAST_TOKENS
from brain_components.inference.onnx_writer import RUNTIME, GraphWriter

# The settings that make a "deberta-v2" checkpoint a DeBERTa-v3.
_DEBERTA_V3 = {"share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False}


def export(checkpoint: Path, target: Path) -> None:
    """Write `target` from the folder `checkpoint`, and its weights beside it with the suffix `.data`."""
    config = json.loads((checkpoint / "config.json").read_bytes())
    kind = config.get("model_type")
    is_deberta = kind == "deberta-v2" and _DEBERTA_V3.items() <= config.items() and not config.get("conv_kernel_size")
    is_bert = (is_deberta or kind in ("bert", "roberta", "xlm-roberta")) and config.get("hidden_act") == "gelu"
    if not is_bert and not ModernBert.fits(config):
        raise ValueError(f"it is a {kind}, which cannot be converted; export it to ONNX and set model_file")
    graph = GraphWriter(checkpoint / "model.safetensors", target.with_suffix(".data"))
    outputs = (_Deberta if is_deberta else _Bert if is_bert else ModernBert)(config, graph).outputs()
    target.write_bytes(graph.serialized(["input_ids", "token_type_ids" if is_bert else LAST_TOKENS], outputs))


class _Bert:
    """BERT and RoBERTa, which differ only in where positions start and in the names of their heads."""

    def __init__(self, config: dict[str, Any], graph: GraphWriter) -> None:
        self._config = config
        self._graph = graph
        self._body = {"bert": "bert", "deberta-v2": "deberta"}.get(config["model_type"], "roberta")
        # An embedder's checkpoint has no head, and its tensors no prefix.
        self._has_head = graph.has(f"{self._body}.embeddings.word_embeddings.weight")
        self._heads: int = config["num_attention_heads"]

    def outputs(self) -> dict[str, str]:
        prefix = f"{self._body}." if self._has_head else ""
        graph, states = self._graph, self._embeddings(f"{prefix}embeddings")
        for layer in range(self._config["num_hidden_layers"]):
            name = f"{prefix}encoder.layer.{layer}"
            attended = self._attention(states, f"{name}.attention.self")
            states = self._output(attended, states, f"{name}.attention.output")
            inner = graph.node("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=RUNTIME)
            states = self._output(inner, states, f"{name}.output")
        if not self._has_head:
            return {"last_hidden_state": states}
        if self._config["architectures"][0].endswith("QuestionAnswering"):
            both, names = graph.linear(states, "qa_outputs"), ("start_logits", "end_logits")
            return {name: graph.node("Gather", both, graph.constant(n), axis=2) for n, name in enumerate(names)}
        return {"logits": self._classified(graph.node("Gather", states, graph.constant(0), axis=1))}

    def _embeddings(self, name: str) -> str:
        graph = self._graph
        first = 0 if self._body == "bert" else self._config["pad_token_id"] + 1
        table = graph.constant(graph.tensor(f"{name}.position_embeddings.weight")[first:])
        positions = graph.node("Slice", table, graph.constant([0]), graph.node("Shape", "input_ids", start=1))
        words = graph.node("Add", graph.lookup(f"{name}.word_embeddings", "input_ids"), positions)
        types = graph.node("Gather", graph.parameter(f"{name}.token_type_embeddings.weight"), "token_type_ids")
        return self._normalized(graph.node("Add", words, types), name)

    def _attention(self, states: str, name: str) -> str:
        projections = [self._linear(states, f"{name}.{part}") for part in ("query", "key", "value")]
        return self._graph.node("MultiHeadAttention", *projections, domain=RUNTIME, num_heads=self._heads)

    def _classified(self, first: str) -> str:
        pooler, head = ("bert.pooler", "classifier") if self._body == "bert" else ("classifier", "classifier.out_proj")
        return self._graph.linear(self._graph.node("Tanh", self._graph.linear(first, f"{pooler}.dense")), head)

    def _linear(self, states: str, name: str) -> str:
        return self._graph.quantized(states, name)

    def _output(self, states: str, residual: str, name: str) -> str:
        return self._normalized(self._graph.node("Add", self._linear(states, f"{name}.dense"), residual), name)

    def _normalized(self, states: str, name: str) -> str:
        given = (self._graph.parameter(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._graph.node("LayerNormalization", states, *given, epsilon=float(self._config["layer_norm_eps"]))


class _Deberta(_Bert):
    """Positions enter at each layer, as a bias of the attention that depends on how far apart two tokens are."""

    def _embeddings(self, name: str) -> str:
        graph = self._graph
        length = graph.node("Shape", "input_ids", start=1)
        square = graph.node("Concat", length, length, axis=0)
        buckets = graph.node("Slice", graph.constant(self._buckets()), graph.constant([0, 0]), square)
        shape = graph.node("Concat", graph.constant([1, self._heads]), square, axis=0)
        self._key_buckets = graph.node("Expand", buckets, shape)
        self._query_buckets = graph.node("Transpose", self._key_buckets, perm=[0, 1, 3, 2])
        return self._normalized(graph.lookup(f"{name}.word_embeddings", "input_ids"), name)

    def _attention(self, states: str, name: str) -> str:
        graph = self._graph
        query, key, value = (self._linear(states, f"{name}.{part}_proj") for part in ("query", "key", "value"))
        scale = (3 * self._config["hidden_size"] / self._heads) ** -0.5
        forward = self._by_distance(query, f"{name}.key_proj", self._key_buckets, scale)
        backward = self._by_distance(key, f"{name}.query_proj", self._query_buckets, scale)
        bias = graph.node("Add", forward, graph.node("Transpose", backward, perm=[0, 1, 3, 2]))
        given = query, key, value, "", "", bias
        return graph.node("MultiHeadAttention", *given, domain=RUNTIME, num_heads=self._heads, scale=scale)

    def _by_distance(self, content: str, projection: str, buckets: str, scale: float) -> str:
        """For each head and pair of tokens: the first one's content times the projection of their distance."""
        graph = self._graph
        table = graph.tensor("deberta.encoder.rel_embeddings.weight")
        table = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True).clip(1e-9)
        table = table * graph.tensor("deberta.encoder.LayerNorm.weight") + graph.tensor(
            "deberta.encoder.LayerNorm.bias"
        )
        table = (table @ graph.tensor(f"{projection}.weight").T + graph.tensor(f"{projection}.bias")) * scale
        distances = graph.constant(table.reshape(len(table), self._heads, -1).transpose(1, 2, 0).astype(np.float32))
        split = graph.node("Reshape", content, graph.constant([0, 0, self._heads, -1]))
        scores = graph.node("MatMul", graph.node("Transpose", split, perm=[0, 2, 1, 3]), distances)
        return graph.node("GatherElements", scores, buckets, axis=3)

    def _buckets(self) -> NDArray[np.int32]:
        """The row of the distance table for each pair of positions. Long distances share rows, logarithmically."""
        longest, rows = self._config["max_position_embeddings"], self._config["position_buckets"]
        distance, exact = np.subtract.outer(np.arange(longest), np.arange(longest)), rows // 2
        growth = np.log(np.abs(distance).clip(exact) / exact) / np.log((longest - 1) / exact)
        far = np.sign(distance) * (np.ceil(growth * (exact - 1)) + exact)
        buckets = np.where(np.abs(distance) <= exact, distance, far) + rows
        return np.asarray(buckets.clip(0, 2 * rows - 1), dtype=np.int32)

    def _classified(self, first: str) -> str:
        pooled = self._graph.node("Gelu", self._graph.linear(first, "pooler.dense"), domain=RUNTIME)
        return self._graph.linear(pooled, "classifier")

    def _linear(self, states: str, name: str) -> str:
        # Its activations have outliers that one scale for all cannot hold.
        return self._graph.quantized_in_blocks(states, name)
