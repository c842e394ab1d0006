"""A multi-select part whose options come in true and false twins."""

from collections.abc import Sequence

from qbank.authoring import Draft


def select_true_claims(q: Draft, id: str, topics: Sequence[str]) -> None:
    """Four topics, each as `@option TOPIC-true` or `-false`. Their order is shown as `claims`."""
    truths = q.sample([True, False, q.pick([True, False]), q.pick([True, False])])
    claims = dict(zip(q.sample(topics, len(truths)), truths, strict=True))
    options = {f"{topic}-{str(truth).lower()}": truth for topic, truth in claims.items()}
    right = [option for option, truth in options.items() if truth]
    q.select(id, options, right, points=1, shuffle=False)
    q.show(claims=claims)
