"""The manifest records the check and its outcome, and an install goes by that."""

import json
from pathlib import Path

from tests.local.controller import diagnosis

CHECK = (
    "import demo, pathlib; flavour = pathlib.Path(demo.__file__).with_name('flavour.txt').read_text(); "
    "assert flavour == 'plain\\n'; print('tasted')"
)


def install(project, **variables):
    settings = {
        "tf_work_dir": str(project.folder / "target"),
        "tf_verify_import": None,
        "tf_verify_code": None,
        **variables,
    }
    return project.run(playbook="install-wheel", **settings)


def test_a_wheel_that_failed_its_check_is_never_called_verified(project):
    good = project.build(tf_verify_code=CHECK)
    assert good.manifest["check"] == {"import": "demo", "code": CHECK, "packages": [], "passed": True}
    installed = install(project, tf_verify_code="print('and mine')")
    assert (installed.returncode, "tasted\n  and mine" in installed.stdout) == (0, True), installed.stdout

    assert "AssertionError" in project.refusal(tf_verify_code=CHECK, tf_build_flags=["--define=flavour=bad"])
    report = Path(f"{good.wheel}.html").read_text()
    assert ("failed its check" in report, "ucceeded" in report) == (True, False)
    assert json.loads(Path(f"{good.wheel}.json").read_text())["check"]["passed"] is False
    status = project.run(playbook="build-status").stdout
    assert ("its wheel failed the check" in status, "succeeded" in status) == (True, False)

    refused = install(project)
    assert ("failed its check when it was built" in diagnosis(refused), "Verified" in refused.stdout) == (True, False)
    (earlier,) = good.wheel.parent.glob("earlier/*/*.whl")
    assert "tasted" in install(project, tf_wheel_file=str(earlier)).stdout
