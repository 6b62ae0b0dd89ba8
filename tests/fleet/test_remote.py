"""Real Bazel on this machine against nginx and BuildGrid, with an eye on the credentials."""

import base64
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.fleet.cache import PASSWORD, USER
from tests.fleet.grid import INSTANCE, buildgrid
from tests.fleet.support import playbook, processes, this_machine, wait_for
from tests.workspace import gate, write_workspace

SAMPLE = "@examples/custom-op/recipe.yml"
TEAM = "canary \"team' \\ #1"
SECRETS = (b"canary", base64.b64encode(f"{USER}:{PASSWORD}".encode())[:16])


def has_secret(content):
    return any(secret in content for secret in SECRETS)


def test_credentials_reach_the_cache_and_nothing_else(cache, tmp_path):
    recipe = write_workspace(tmp_path / "sample", before_linking=gate(tmp_path / "gate"))
    recipe["tf_build_flags"].append("--announce_rc")
    variables = {**recipe, **cache.variables("127.0.0.1"), "tf_remote_headers": {"X-Team": TEAM}}
    with ThreadPoolExecutor() as pool:
        build = pool.submit(playbook, "small-ec2-build", variables, "-vvv", hosts={"h": this_machine(tmp_path)})
        try:
            wait_for("the link", lambda: (tmp_path / "gate.reached").exists() or build.done(), 300)
            ours = [row.info for row in psutil.process_iter(["cmdline"]) if str(tmp_path) in str(row.info)]
        finally:
            (tmp_path / "gate").touch()
        output = build.result()

    assert "--remote_cache=" in str(ours)
    assert not has_secret(f"{ours}{output}".encode())
    written = [*(tmp_path / "work/source.build").rglob("*"), *(tmp_path / "artifacts").rglob("*")]
    holders = [path for path in written if path.is_file() and not path.is_symlink() and has_secret(path.read_bytes())]
    assert {path.name: path.stat().st_mode & 0o777 for path in holders} == {"spec.json": 0o600, "remote.bazelrc": 0o600}
    # nginx logs a quote and a backslash in hexadecimal.
    assert "PUT 201 " + TEAM.replace("\\", r"\x5C").replace('"', r"\x22") in cache.requests()


def test_the_sample_is_rebuilt_from_the_cache_after_its_host_is_wiped(cache, tmp_path):
    def build():
        host = {"h": this_machine(tmp_path)}
        output = playbook("small-ec2-build", cache.variables("127.0.0.1"), "-e", SAMPLE, hosts=host)
        assert "agrees with NumPy" in output
        return processes((tmp_path / "work/source.build/attempt-1.log").read_text())

    first = build()
    subprocess.run("chmod -R u+w work && rm -r work artifacts", shell=True, cwd=tmp_path, check=True)
    second = build()
    assert "remote cache hit" not in first
    assert second == {"remote cache hit": 2, "internal": first["internal"]}


def test_buildgrid_runs_every_action(tmp_path):
    with buildgrid(tmp_path) as url:
        remote = {"tf_remote_executor": url, "tf_remote_instance": INSTANCE, "tf_remote_properties": {"pool": "lab"}}
        variables = {**write_workspace(tmp_path / "sample"), **remote, "tf_jobs": 1, "tf_remote_jobs": 8}
        output = playbook("small-ec2-build", variables, hosts={"h": this_machine(tmp_path)})
    log = (tmp_path / "work/source.build/attempt-1.log").read_text()
    assert "Remote jobs   8" in output
    assert {"--jobs=9", "--local_resources=cpu=1"} <= set(log.split())
    assert (processes(log)["remote"], "local" in processes(log)) == (4, False)
    made = sorted((tmp_path / "made").read_text().split())
    assert made == ["part_001.o", "part_002.o", "parts-1.0-py3-none-any.whl", "parts.so"]
    assert "total: 3" in output
