"""Question wording, the concept bank, page layouts and styles."""

from pathlib import Path

TEMPLATES = Path(__file__).parent
