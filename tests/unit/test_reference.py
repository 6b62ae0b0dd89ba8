import re

import pytest
import yaml

from ansible_collections.headroom.tensorflow.plugins.plugin_utils.variables import declared_variables, find_typos
from tests.docs.reference import pages
from tests.docs.sources import reason_codes
from tests.lab import REPOSITORY


def test_the_reference_pages_are_current():
    for page, text in pages().items():
        assert page.read_text() == text, "run `make docs`"


@pytest.mark.parametrize(
    "path",
    sorted([*REPOSITORY.glob("roles/*/defaults/main.yml"), *REPOSITORY.glob("examples/*.yml")]),
    ids=lambda path: str(path.relative_to(REPOSITORY)),
)
def test_defaults_and_examples_set_only_declared_variables(path):
    names = {name for name in yaml.safe_load(path.read_text()) if name.startswith("tf_")}
    assert names - {"tf_builders"} <= declared_variables()


def test_a_near_miss_is_a_typo_and_other_names_are_not():
    names = ["tf_sourc_ref", "tf_jobs", "tf_built", "tf_state_bucket", "jobs"]
    assert find_typos(names) == {"tf_sourc_ref": "tf_source_ref"}


def test_the_manual_lists_every_reason():
    manual = "".join((REPOSITORY / "docs" / page).read_text() for page in ("reasons.md", "diagnosis.md"))
    assert {reason for reason in reason_codes(REPOSITORY) if f"`{reason}`" not in manual} <= {"findmnt"}


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("roles/*/README.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.exists() else []
            anchors = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
