"""Sections by sliding windows.

After Tschuggnall, Murauer, Specht and Brandl, "Algorithmic Segmentation of Job Ads Using Textual Analysis".
"""

from jobsift.window.model import load_window

__all__ = ["load_window"]
