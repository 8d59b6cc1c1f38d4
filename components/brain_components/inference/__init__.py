"""Finds and runs ONNX models."""
