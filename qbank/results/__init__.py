"""Mark a class's sheets, and write its results. docs/classes.md is the guide."""

from qbank.results.grading import grade
from qbank.results.record import Results, StudentResult
from qbank.results.writing import WrittenResults, write_results

__all__ = ["Results", "StudentResult", "WrittenResults", "grade", "write_results"]
