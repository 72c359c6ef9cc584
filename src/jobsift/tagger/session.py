"""Opens a network."""

from pathlib import Path

import onnxruntime

from jobsift.errors import ModelError


def open_network(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    """One thread by default: ads are spread over processes, which scales better. 0 takes all cores."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for every length of ad
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise ModelError(f"{path} cannot be loaded: {error}") from error
