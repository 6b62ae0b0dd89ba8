import pytest

from tests.chain.sequences import User


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_short_sequence(project, seed):
    User(project, seed).play(length=4)
