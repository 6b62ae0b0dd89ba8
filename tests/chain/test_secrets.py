"""A secret works wherever a user may put one, and shows nowhere."""

import base64
import http.server
import os
import subprocess
import threading
from contextlib import contextmanager, suppress

import psutil

from tests.chain.project import script, shell, write_files
from tests.lab import bazel_tool
from tests.lab.tools import BAZELISK_ARCH, BAZELISK_VERSION
from tests.unit.fleet.wheels import make_wheel

SECRET = "s3cr3t"
PASSWORD, IN_URL = f"{SECRET}/@x", f"{SECRET}/%40x"


@contextmanager
def private_server(repositories, files):
    """Serves git and files to the user `me`. Gives its address, and each command line seen while a client waited."""
    command_lines = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            for process in psutil.process_iter():
                with suppress(psutil.Error):
                    command_lines.append(" ".join(process.cmdline()))
            if self.headers["Authorization"] != f"Basic {base64.b64encode(f'me:{PASSWORD}'.encode()).decode()}":
                return self.answer(401, b"WWW-Authenticate: Basic realm=test", b"")
            if self.path in files:
                return self.answer(200, b"Content-Type: application/octet-stream", files[self.path].read_bytes())
            path, _, query = self.path.partition("?")
            request = {
                "GIT_PROJECT_ROOT": str(repositories),
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "REQUEST_METHOD": self.command,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            }
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            done = subprocess.run(
                ["git", "http-backend"], input=body, env={**os.environ, **request}, capture_output=True
            )
            headers, _, content = done.stdout.partition(b"\r\n\r\n")
            return self.answer(404 if b"Status: 4" in headers else 200, headers, content)

        do_POST = do_GET

        def answer(self, status, headers, content):
            self.wfile.write(
                b"HTTP/1.0 %d .\r\n%b\r\nContent-Length: %d\r\n\r\n%b" % (status, headers, len(content), content)
            )

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", command_lines
        server.shutdown()


def test_passwords_in_urls_work_and_stay_unseen(project):
    bazel = bazel_tool()
    shell("git init -q library; cd library; echo private >lib.txt; git add .; git commit -qm one", project.folder)
    project.release("v3", {}, "git submodule -q add ../library sub")
    files = {
        f"/{bazel.version}/{bazel.bazel.name}": bazel.bazel,
        f"/v{BAZELISK_VERSION}/bazelisk-linux-{BAZELISK_ARCH}": bazel.bazelisk,
    }
    files["/extra-1.0-py3-none-any.whl"] = make_wheel(project.folder, "extra")
    with private_server(project.folder, files) as (address, command_lines):
        url = f"http://me:{IN_URL}@{address}"
        project.variables.update(tf_source_ref="v3", tf_bazel="", tf_bazel_mirror=url, tf_bazelisk_mirror=url)
        project.variables.update(
            tf_venv_packages=[f"{url}/extra-1.0-py3-none-any.whl"],
            tf_wheel_packages=[f"extra @ {url}/extra-1.0-py3-none-any.whl"],
            tf_build_env={"API_TOKEN": f"{SECRET}-env"},
            tf_configure_command=["true"],
            tf_configure_answers={"LICENSE_KEY": f"{SECRET}-answer"},
            tf_build_flags=["--action_env", f"UPLOAD_TOKEN={SECRET}-flag"],
        )
        refused = project.run("-vvv", tf_source_repo=f"http://{SECRET}@{address}/upstream")
        built = project.build("-vvv", tf_source_repo=f"{url}/upstream")
    assert "The server wants a login, or refused this one" in " ".join(refused.stdout.split())
    assert (built.files["lib.txt"], built.source["repo"]) == ("private\n", f"http://{address}/upstream")
    assert any("git-remote-http" in line for line in command_lines)
    assert [line for line in [*command_lines, *(refused.stdout + built.output).splitlines()] if SECRET in line] == []
    holders = shell(f"find work artifacts -name '*{SECRET}*'; grep -rl {SECRET} work artifacts", project.folder)
    assert sorted(holders.split()) == ["work/source.build/remote.bazelrc", "work/source.build/spec.json"]
    assert {(project.folder / name).stat().st_mode & 0o777 for name in holders.split()} == {0o600}


def test_a_secret_that_a_step_prints_is_masked(project):
    project.release("v3", {"configure": script('echo "error: the server refused $API_TOKEN"', "false")})
    project.variables.update(
        tf_source_ref="v3", tf_configure_command=["./configure"], tf_build_env={"API_TOKEN": SECRET}
    )
    said = [project.run("-vvv", playbook=name).stdout for name in ("small-ec2-build", "build-status", "build-log")]
    assert ["the server refused ***" in output and SECRET not in output for output in said] == [True] * 3
    assert shell(f"grep -rl {SECRET} artifacts work/source.build/record.json || true", project.folder) == ""


def test_a_deploy_key_is_on_no_disk_even_during_the_fetch(project):
    write_files(
        project.folder,
        {
            "key": f"{SECRET}\n",
            "tmp/.keep": "",
            "ssh": script(
                'while [ "$1" != -i ]; do shift; done',
                f'grep -c {SECRET[:3]}.{SECRET[4:]} "$2" >{project.folder}/read',
                f"{project.gate} fetch",
                "false",
            ),
        },
    )
    project.hold("fetch")
    env = {
        "GIT_SSH_COMMAND": str(project.folder / "ssh"),
        "GIT_SSH_VARIANT": "ssh",
        "TMPDIR": str(project.folder / "tmp"),
    }
    playbook = project.start(
        env=env, tf_source_repo="git@server.invalid:a", tf_source_key_file=str(project.folder / "key")
    )
    project.wait_for("fetch", playbook)
    project.kill_everything(playbook)
    assert (project.folder / "read").read_text() == "1\n"
    assert shell(f"grep -rl {SECRET} .", project.folder) == "./key"
