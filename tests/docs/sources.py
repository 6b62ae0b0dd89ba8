"""What the source files say of themselves: a module's documentation, and the reason codes."""

import ast
import re

import yaml

_CODE = re.compile(r"[a-z]+(_[a-z]+)*")
_RAISED_WITH_A_REASON = {"Refusal", "CommandFailed", "ToolFailed", "StepFailed"}


def documentation(path):
    """A module's DOCUMENTATION, with the options of its fragments, and its RETURN."""
    assignments = (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Assign))
    texts = {
        getattr(node.targets[0], "id", ""): node.value.value
        for node in assignments
        if isinstance(node.value, ast.Constant)
    }
    doc = yaml.safe_load(texts["DOCUMENTATION"])
    for fragment in doc.get("extends_documentation_fragment", ()):
        if fragment.startswith("headroom."):
            shared, _ = documentation(path.parents[1] / f"plugins/doc_fragments/{fragment.rpartition('.')[2]}.py")
            doc["options"].update(shared["options"])
    return doc, yaml.safe_load(texts.get("RETURN", "")) or {}


def reason_codes(root):
    return {reason for path in (*root.glob("library/*.py"), *root.glob("plugins/**/*.py")) for reason in _reasons(path)}


def _reasons(path):
    """Codes are given to an exception, to `require`, or as a result's `reason`; or they stand in a table."""
    for node in ast.walk(ast.parse(path.read_text())):
        holders = []
        if isinstance(node, ast.Call):
            called = getattr(node.func, "id", "")
            holders += [keyword.value for keyword in node.keywords if keyword.arg == "reason"]
            if called in _RAISED_WITH_A_REASON:
                holders += node.args[:1]
            if called == "require":
                holders += node.args[1:2]
        elif isinstance(node, ast.Dict):
            holders = [
                value
                for key, value in zip(node.keys, node.values, strict=True)
                if getattr(key, "value", "") == "reason"
            ]
        elif isinstance(node, ast.Assign):
            name = getattr(node.targets[0], "id", "")
            if name == "CAUSES":
                holders = node.value.keys
            elif name in ("reason", "_REASONS"):
                holders = ast.walk(node.value)
        values = (holder.value for holder in holders if isinstance(holder, ast.Constant))
        yield from (value for value in values if isinstance(value, str) and _CODE.fullmatch(value))
