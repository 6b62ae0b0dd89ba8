"""`python -m tests.matrix.report NOX.json JUNIT.xml`: nox's report as a table, and as JUnit XML."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

VERDICTS = {"success": "passed", "skipped": "not run"}


def rows(report):
    for session in report["sessions"]:
        name = max(session["signatures"], key=len, default=session["name"])
        yield name, VERDICTS.get(session["result"], "FAILED"), session["duration"], session["reason"] or ""


def table(report):
    width = max(len(name) for name, *_ in rows(report))
    return "\n".join(
        f"{name:<{width}}  {verdict:<7}  {why if verdict == 'not run' else f'{seconds:4.0f} s  {why}'}".rstrip()
        for name, verdict, seconds, why in rows(report)
    )


def junit(report):
    suite = ElementTree.Element("testsuite", name="matrix")
    for name, verdict, seconds, why in rows(report):
        case = ElementTree.SubElement(suite, "testcase", classname="matrix", name=name, time=f"{seconds:.1f}")
        if verdict != "passed":
            ElementTree.SubElement(case, "skipped" if verdict == "not run" else "failure", message=why)
    for total, path in (("tests", "*"), ("failures", "*/failure"), ("skipped", "*/skipped")):
        suite.set(total, str(len(suite.findall(path))))
    return ElementTree.tostring(suite, encoding="unicode", xml_declaration=True)


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    report = json.loads(source.read_text())
    target.write_text(junit(report))
    print(f"\n{table(report)}\n\nJUnit XML: {target}")
    if "<failure" in target.read_text():
        print("For a shell in a failed cell: .venv/bin/nox --session 'NAME' -- --shell")
