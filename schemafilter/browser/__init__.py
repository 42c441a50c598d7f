"""Chromium, and the boxes and pictures that it gives of saved pages."""
