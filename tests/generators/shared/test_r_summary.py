import csv
from decimal import Decimal
from pathlib import Path

import pytest

from qbank.generators.shared.models.datasets import read_dataset
from qbank.generators.shared.models.fits import fit_glm, fit_lm
from qbank.generators.shared.printouts.r_summary import glm_summary_from, lm_summary_from, summary
from qbank.grader.errors import InputError
from support.regressions import trimmed

FOLDER = Path(__file__).parents[2] / "data" / "r-printouts"
INDEX = csv.DictReader((FOLDER / "index.tsv").read_text().splitlines(), delimiter="\t")
CASES = {case["name"]: case for case in INDEX}


def printout(name):
    fit = fit_lm if CASES[name]["generator"] == "lm-printout" else fit_glm
    return summary(fit(CASES[name]["formula"], read_dataset(FOLDER / f"{name}.csv")))


@pytest.mark.parametrize("name", CASES)
def test_text_equals_that_of_r(name):
    assert printout(name).render() == trimmed((FOLDER / f"{name}.txt").read_text().splitlines())


@pytest.mark.parametrize("name", CASES)
def test_every_cell_can_be_masked_and_rounds_its_value(name):
    table = printout(name)
    for cell_name, cell in table.cells.items():
        masked = table.render({cell_name: "@"})
        assert masked.count("@") == 1
        if cell_name[0] == "p":
            assert "Signif" not in masked  # the stars would hint at it
        else:
            assert masked.replace("@", cell.text).split() == table.render().split()
        if not cell.is_bound:
            unit = 10.0 ** cell.printed.as_tuple().exponent
            assert abs(float(cell.printed) - cell.value) <= 0.55 * unit  # R rounds twice


def test_cells_give_the_printed_and_the_true_number():
    table = printout("plain")
    assert table["estimate", "area"].printed == Decimal("6.8193")
    assert table["estimate", "area"].value != 6.8193
    assert [table[name].text for name in ("rse", "df", "r2", "f")] == [
        "70.17",
        "37",
        "0.873",
        "127.2",
    ]
    with pytest.raises(ValueError, match="bound"):
        _ = table["p", "area"].printed


def test_masks_keep_columns_aligned():
    masks = {("estimate", "area"): "[A]", ("statistic", "year"): "[a long label]"}
    assert printout("plain").coefficient_table(masks, stars=False).splitlines() == [
        "              Estimate Std. Error        t value Pr(>|t|)",
        "(Intercept) -2588.6803  1267.1674         -2.043   0.0482",
        "area               [A]     0.4278         15.939   <2e-16",
        "year            1.4036     0.6357 [a long label]   0.0335",
    ]


def test_a_misspelt_mask_is_not_ignored():
    with pytest.raises(KeyError):
        printout("plain").render({("estimate", "Area"): "?"})


def test_the_residuals_can_be_left_out():
    text = printout("logistic").render(residuals=False)
    assert "Coefficients:" in text and "Residuals:" not in text


def test_published_linear_model():
    table = lm_summary_from(
        {"Intercept": 1.6311, "x": 0.9826, "z": -2.4697, "w": 2.4402},
        {"Intercept": 2.4346, "x": 0.1091, "z": 1.0861, "w": 1.4355},
        df=91,
        r2=0.491,
    )
    assert table["f"].value == pytest.approx(29.2606417813)
    assert "F-statistic: 29.26 on 3 and 91 DF" in table.render()
    assert "Residual" not in table.render()


def test_published_logistic_model():
    terms = ["(Intercept)", "tobacco", "famhist", "typea", "obesity", "age"]
    estimates = [-6.452432, 0.078834, 1.047384, 0.044812, -0.003855, 0.060659]
    errors = [1.53592, 0.035911, 0.323689, 0.017458, 0.036471, 0.014736]
    table = glm_summary_from(
        dict(zip(terms, estimates, strict=True)),
        dict(zip(terms, errors, strict=True)),
        null_deviance=301.69,
        null_df=230,
        deviance=239.87,
    )
    assert "famhist      1.047384   0.323689   3.236  0.00121 **\n" in table.render()
    assert table.render().endswith("239.87  on 225  degrees of freedom\nAIC: 251.87")
    assert table["p", "tobacco"].value == pytest.approx(0.0281449162583)


@pytest.mark.parametrize(
    ("errors", "options"),
    [({"z": 1}, {}), ({"x": 0}, {}), ({"x": 1}, {"r2": 1}), ({"x": 1}, {"df": 0})],
)
def test_impossible_numbers_are_refused(errors, options):
    with pytest.raises(InputError):
        lm_summary_from({"x": 1}, errors, **{"df": 9, **options})
