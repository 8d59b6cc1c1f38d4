"""Builds an ONNX graph from the tensors of a checkpoint, with its weights in a file of their own."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

#: The domain of ONNX Runtime's own operators.
RUNTIME = "com.microsoft"

# ONNX Runtime maps weights into memory from offsets that are multiples of Windows' allocation granularity.
_ALIGNMENT = 65_536
# With a full 8 bits, the sums of processors without VNNI overflow.
_LARGEST_WEIGHT = 63
_BLOCK = 128
_ROWS = 4096
_ALL = slice(None)


class GraphWriter:
    """Each method that adds to the graph returns the name of the value that it makes."""

    def __init__(self, checkpoint: Path, weights: Path) -> None:
        self._checkpoint = checkpoint
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        with safe_open(checkpoint, "numpy") as tensors:
            self._names = set(tensors.keys())
        weights.write_bytes(b"")

    def serialized(self, inputs: Sequence[str], outputs: dict[str, str]) -> bytes:
        """`inputs` each take one sequence of integers. `outputs` gives the value that leaves under each name."""
        graph = helper.make_graph(
            [*self._nodes, *(helper.make_node("Identity", [value], [name]) for name, value in outputs.items())],
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.INT64, [1, None]) for name in inputs],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def has(self, name: str) -> bool:
        return name in self._names

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.concatenate([*self._rows(name)])

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.nbytes >= _ALIGNMENT:
            return self._external([array])
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def parameter(self, name: str) -> str:
        return self.constant(self.tensor(name))

    def lookup(self, name: str, ids: str) -> str:
        """Rows of a table that is kept in 8 bits, with a scale for each. Only the pages in use get into memory."""
        scales: list[NDArray[np.float32]] = []

        def rounded(rows: NDArray[Any]) -> NDArray[Any]:
            scales.append(np.abs(rows).max(axis=1, keepdims=True).clip(1e-9) / 127)
            return np.asarray(np.round(rows / scales[-1]), dtype=np.int8)

        table = self._external(map(rounded, self._rows(f"{name}.weight")))
        found = self.node("Cast", self.node("Gather", table, ids), to=TensorProto.FLOAT)
        return self.node("Mul", found, self.node("Gather", self.constant(np.concatenate(scales)), ids))

    def linear(self, states: str, name: str) -> str:
        product = self.node("MatMul", states, self.constant(self.tensor(f"{name}.weight").T))
        return self.node("Add", product, self.parameter(f"{name}.bias"))

    def quantized(self, states: str, name: str, rows: slice = _ALL) -> str:
        """A linear layer in 8 bits, with a scale for each column of the weights and one for all of `states`.

        `rows` takes one part of a layer that holds several.
        """
        weight = self.tensor(f"{name}.weight")[rows].T
        scales = np.abs(weight).max(axis=0).clip(1e-9) / _LARGEST_WEIGHT
        given = self.constant(np.round(weight / scales).astype(np.int8)), self.constant(scales)
        return self.node("DynamicQuantizeMatMul", states, *given, "", self._bias(name, rows), domain=RUNTIME)

    def quantized_by_token(self, states: str, name: str) -> str:
        """`quantized` with a scale for each token, so that an outlier spoils no other. For a layer without a bias."""
        highest, lowest = (self.node(extreme, states, axes=[-1]) for extreme in ("ReduceMax", "ReduceMin"))
        scales = self.node("Max", highest, self.node("Neg", lowest), self.constant(np.float32(1e-6)))
        scaled = self.node("Mul", states, self.node("Reciprocal", scales))
        return self.node("Mul", self.quantized(scaled, name), scales)

    def quantized_in_blocks(self, states: str, name: str, rows: slice = _ALL) -> str:
        """Half as fast as `quantized`, but an outlier in `states` spoils only its own block of values."""
        weight = self.tensor(f"{name}.weight")[rows]
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2).clip(1e-9) / 127
        given = self.constant((np.round(blocks / scales[..., None]) + 128).astype(np.uint8)), self.constant(scales)
        layout = {"N": weight.shape[0], "K": weight.shape[1], "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self.node("MatMulNBits", states, *given, "", "", self._bias(name, rows), domain=RUNTIME, **layout)

    def _bias(self, name: str, rows: slice) -> str:
        return self.constant(self.tensor(f"{name}.bias")[rows]) if self.has(f"{name}.bias") else ""

    def _rows(self, name: str) -> Iterator[NDArray[Any]]:
        """The file is opened anew for each block of rows, or all of it would end up in this process's memory."""
        with safe_open(self._checkpoint, "numpy") as tensors:
            count = tensors.get_slice(name).get_shape()[0]
        for first in range(0, count, _ROWS):
            with safe_open(self._checkpoint, "numpy") as tensors:
                rows = tensors.get_slice(name)[first : min(count, first + _ROWS)]
            yield rows.astype(np.float32)

    def _external(self, blocks: Iterable[NDArray[Any]]) -> str:
        with self._weights.open("ab") as file:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            offset, count = file.tell(), 0
            for rows in blocks:
                file.write(rows.tobytes())
                count += len(rows)
            place = {"location": self._weights.name, "offset": offset, "length": file.tell() - offset}
        tensor = TensorProto(
            name=f"constant{len(self._constants)}",
            dims=[count, *rows.shape[1:]],
            data_type=helper.np_dtype_to_tensor_dtype(rows.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)
