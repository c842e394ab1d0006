"""Generate and mark exam questions for statistical-learning courses."""

__version__ = "0.1.0"
