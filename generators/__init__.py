"""The question generators: a sub-package per topic, a file per question."""
