import fcntl

import pytest

from tests.chain.project import Project


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    yield project
    project.kill_everything()


@pytest.fixture
def no_other_earlier_build():
    """A running build of an earlier release is found among the machine's processes, by any test that looks."""
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
