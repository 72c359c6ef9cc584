"""Sections by sliding windows."""
