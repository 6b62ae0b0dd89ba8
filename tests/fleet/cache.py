"""A remote cache for Bazel: nginx with WebDAV, behind a password."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.fleet.support import serving
from tests.lab import host
from tests.lab.guest import free_port

USER, PASSWORD = "bazel", "canary 'pass\" \\ #$HOME"
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  log_format short '$request_method $status $http_x_team';
  access_log access.log short;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {
    listen 127.0.0.1:PORT;
    root store;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
    auth_basic cache;
    auth_basic_user_file users;
  }
}
"""


@dataclass(frozen=True)
class Cache:
    port: int
    folder: Path

    def variables(self, address):
        return {
            "tf_remote_cache": f"http://{address}:{self.port}",
            "tf_remote_user": USER,
            "tf_remote_password": PASSWORD,
        }

    def requests(self):
        return (self.folder / "access.log").read_text().splitlines()


def _nginx():
    """Unpacked, not installed: the package would start a server of its own on port 80."""

    def unpack(folder):
        host.say("unpacking the system's nginx package into the lab's cache")
        host.run("apt-get", "update", as_root=True)
        host.run("apt-get", "download", "nginx", cwd=folder)
        host.run("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder)

    return shutil.which("nginx", path=host.SYSTEM_PATH) or host.cached("nginx", unpack) / "usr/sbin/nginx"


@contextmanager
def webdav(folder):
    port = free_port()
    (folder / "nginx.conf").write_text(CONFIGURATION.replace("PORT", str(port)))
    (folder / "users").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n")
    with serving([_nginx(), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, folder / "log"):
        yield Cache(port, folder)
