import pytest


@pytest.fixture(autouse=True)
def own_register(tmp_path_factory, monkeypatch):
    """The register of builds is in the user's home."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setattr("pathlib.Path.home", lambda: home)
