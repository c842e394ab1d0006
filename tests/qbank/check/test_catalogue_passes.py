import pytest

from qbank.check.contract import check
from support.questions import CATALOGUE


@pytest.mark.parametrize("id", [entry.id for entry in CATALOGUE])
def test_contract_holds_on_a_few_seeds(id):
    assert check(CATALOGUE[id], seeds=6).faults == []
