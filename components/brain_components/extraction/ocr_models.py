"""Loads the two models inside RapidOCR's wheel, and derives quicker ones from them."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import rapidocr
from onnx import helper, numpy_helper

#: The height in pixels at which each model takes a line.
FULL_HEIGHT, DRAFT_HEIGHT = 48, 32
# Smaller layers gain less from integers than the conversion costs.
_FEWEST_WEIGHTS = 96 * 192
# Weights have 7 bits, since sums of 8-bit products overflow on x86 processors without VNNI.
_LARGEST_WEIGHT = 63
_SMALLEST_WEIGHT = 1e-12


def model_file(step: str) -> Path:
    """`step` is "det", which finds lines, or "rec", which reads one."""
    file = Path(rapidocr.__file__).parent / "models" / f"PP-OCRv6_{step}_small.onnx"
    if not file.is_file():
        raise ImportError(f"{file.name} is missing from rapidocr")
    return file


def session(model: Path | bytes, threads: int, *, keeps_memory: bool = True) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = keeps_memory
    # A pattern is planned for each size of input, and no size comes twice.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    # On a busy machine, a thread that spins takes the core from the thread it waits for.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def detection_model() -> bytes:
    """Its weights include subnormal numbers, which change no result but take most of its time on Intel's processors."""
    model = onnx.load(model_file("det"))
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            weights = numpy_helper.to_array(tensor)
            tensor.CopyFrom(numpy_helper.from_array(weights * (np.abs(weights) >= _SMALLEST_WEIGHT), tensor.name))
    return bytes(model.SerializeToString())


def draft_model() -> bytes:
    """The line model for lower lines, with its large layers in integers. It is made in memory."""
    model = onnx.load(model_file("rec"))
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[2].dim_value = DRAFT_HEIGHT
    del graph.value_info[:]
    # This one layer depends on the height: it averages the rows that are left, one for every 16 pixels.
    (pool,) = (node for node in graph.node if node.op_type == "AveragePool")
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = DRAFT_HEIGHT // 16
    _quantize(graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return bytes(model.SerializeToString())


def _quantize(graph: onnx.GraphProto) -> None:
    """Writes 1 by 1 convolutions as matrix products, the only form with a quick integer kernel and no calibration."""
    constants = {tensor.name: tensor for tensor in graph.initializer}
    sources = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Identity"}
    biases = {
        sources.get(node.input[0], node.input[0]): node
        for node in graph.node
        if node.op_type == "Add" and node.input[1] in constants
    }
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        tensor = constants.get(node.input[1]) if node.op_type in ("Conv", "MatMul") else None
        addition = biases.get(node.output[0])
        if tensor is None or addition is None or not _is_large_product(tensor):
            nodes.append(node)
            continue
        weights, bias = numpy_helper.to_array(tensor), numpy_helper.to_array(constants[addition.input[1]])
        given, name = node.input[0], node.output[0]
        if node.op_type == "MatMul":
            nodes.append(_product(graph, given, weights, bias, name))
        else:
            nodes += [
                helper.make_node("Transpose", [given], [f"{name}.in"], perm=[0, 2, 3, 1]),
                _product(graph, f"{name}.in", weights[:, :, 0, 0].T, bias, f"{name}.out"),
                helper.make_node("Transpose", [f"{name}.out"], [name], perm=[0, 3, 1, 2]),
            ]
        addition.op_type = "Identity"
        del addition.input[1]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))


def _is_large_product(weights: onnx.TensorProto) -> bool:
    return set(weights.dims[2:]) <= {1} and weights.dims[0] * weights.dims[1] >= _FEWEST_WEIGHTS


def _product(graph: onnx.GraphProto, given: str, weights: Any, bias: Any, name: str) -> onnx.NodeProto:
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-9) / _LARGEST_WEIGHT
    arrays = {"weights": np.round(weights / scales).astype(np.int8), "scales": scales, "bias": bias.ravel()}
    graph.initializer.extend(numpy_helper.from_array(array, f"{name}.{role}") for role, array in arrays.items())
    inputs = [given, f"{name}.weights", f"{name}.scales", "", f"{name}.bias"]
    return helper.make_node("DynamicQuantizeMatMul", inputs, [name], domain="com.microsoft")
