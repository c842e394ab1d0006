from qbank.authoring import Draft, question
from qbank.generators.summary.assembly import Outline, ask_stages
from qbank.generators.summary.classification_data import ClassificationData, simulate
from qbank.generators.summary.stages import (
    comparison,
    cutoffs,
    discriminant,
    forest,
    linear,
    neighbours,
    tree,
)

OUTLINE = Outline(
    stages=[
        linear.LOGISTIC,
        cutoffs.STAGE,
        discriminant.STAGE,
        neighbours.STAGE,
        tree.CLASSIFICATION,
        forest.STAGE,
        comparison.CLASSIFICATION,
    ],
    always=["linear", "comparison"],
    others=3,
    points=14,
    interpreting=9,
    musts=[["winner"]],
    inputs=["story", "truth", "n", "imbalanced"],
)


@question(
    module=12,
    title="A classification study",
    points=14,
    minutes=42,
    isl=["2.2", "4.3", "4.4", "4.5", "8.1", "8.2"],
)
def case_classification(q: Draft) -> None:
    stages = OUTLINE.choose(q)
    # QDA comes only with its stage, so that a course can do without it. There it wins more often.
    has_qda = any(stage.name == discriminant.STAGE.name for stage in stages)
    data = simulate(q, q.story(), ClassificationData.draw_truth(q, qda=2 * has_qda))
    if not has_qda and data.winner != "qda":
        data.left_out = "qda"
    ask_stages(q, stages, data)
