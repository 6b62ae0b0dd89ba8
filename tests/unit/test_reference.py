import importlib
import re

import pytest
import yaml

from ansible_collections.headroom.tensorflow.plugins.module_utils.settings.reading import DECLARED
from tests.docs.reference import pages
from tests.docs.sources import documentation, reason_codes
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
    assert names - {"tf_builders"} <= DECLARED.keys()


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


PUBLIC_MODULES = [
    path
    for path in sorted(REPOSITORY.glob("library/*.py"))
    if "(Internal)" not in documentation(path)[0]["short_description"]
]


@pytest.mark.parametrize("path", PUBLIC_MODULES, ids=lambda path: path.stem)
def test_a_public_module_has_three_examples_and_documents_what_its_action_takes(path):
    examples = re.search(r'EXAMPLES = r"""(.*?)"""', path.read_text(), re.DOTALL)[1]
    assert sum(f"headroom.tensorflow.{path.stem}" in task for task in yaml.safe_load(examples)) >= 3
    if (REPOSITORY / "plugins/action" / path.name).exists():
        action = importlib.import_module(f"ansible_collections.headroom.tensorflow.plugins.action.{path.stem}")
        assert action.ActionModule.ARGUMENTS.keys() == documentation(path)[0]["options"].keys()
