"""Train a window model on labelled ads."""

from jobsift.training.window.train import Trained, save_window, train_window

__all__ = ["Trained", "save_window", "train_window"]
