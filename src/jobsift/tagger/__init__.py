"""The default labeller: a small network on ONNX Runtime."""
