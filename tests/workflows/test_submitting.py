import pytest

from cdqi.errors import AwaitingBatch
from cdqi.workflows.submitting import submitting_all


def test_every_step_runs_before_the_pause():
    reached = []
    with pytest.raises(AwaitingBatch, match="step 1"), submitting_all() as step:
        for number in range(3):
            with step():
                reached.append(number)
                if number < 2:
                    raise AwaitingBatch(f"step {number}")
    assert reached == [0, 1, 2]
