"""moto's EC2 on loopback. The addresses that it hands out are invented, and nothing may connect to them."""

import json
import os
import urllib.parse
import urllib.request
from base64 import b64decode
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import boto3

from tests.fleet.support import BIN, serving
from tests.lab import REPOSITORY
from tests.lab.guest import free_port

REGION = "eu-west-1"
CANONICAL = "099720109477"
# ID: the name after ubuntu/images/, and the owner.
IMAGES = {
    "ami-0a2204": ("hvm-ssd/ubuntu-jammy-22.04-amd64-server-20261101", CANONICAL),
    "ami-0a2404": ("hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20261101", CANONICAL),
    "ami-0b2404": ("hvm-ssd-gp3/ubuntu-noble-24.04-arm64-server-20261101", CANONICAL),
    "ami-0a2604": ("hvm-ssd-gp3/ubuntu-resolute-26.04-amd64-server-20261102", CANONICAL),
    "ami-0old": ("hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20250101", CANONICAL),
    "ami-0impostor": ("hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20261201", "111122223333"),
}


@dataclass(frozen=True)
class Aws:
    url: str
    folder: Path

    @property
    def environment(self):
        return {
            "AWS_URL": self.url,
            "AWS_ENDPOINT_URL": self.url,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": "dummy-id",
            "AWS_SECRET_ACCESS_KEY": "dummy-secret",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }

    def client(self, service="ec2", region=REGION):
        return boto3.client(service, region, endpoint_url=self.url, aws_access_key_id="x", aws_secret_access_key="x")

    def reset(self):
        for path in ("reset", "recorder/reset-recording", "recorder/start-recording"):
            urllib.request.urlopen(f"{self.url}/moto-api/{path}", b"").close()

    def calls(self):
        """Each request as it arrived, since moto ignores some parameters that EC2 heeds."""
        rows = map(json.loads, (self.folder / "recording").read_text().splitlines())
        bodies = (b64decode(row["body"]).decode() if row["body_encoded"] else row["body"] for row in rows)
        return [call for body in bodies if "Action" in (call := dict(urllib.parse.parse_qsl(body or "")))]


def allowed_actions():
    policy = json.loads((REPOSITORY / "examples/iam-policy.json").read_text())
    return {action for statement in policy["Statement"] for action in statement["Action"]}


@contextmanager
def moto(folder):
    images = [
        {
            "ami_id": image,
            "name": f"ubuntu/images/{name}",
            "owner_id": owner,
            "public": True,
            "architecture": "arm64" if "arm64" in name else "x86_64",
            "creation_date": f"{name[-8:-4]}-{name[-4:-2]}-{name[-2:]}T00:00:00.000Z",
        }
        for image, (name, owner) in IMAGES.items()
    ]
    (folder / "images.json").write_text(json.dumps(images))
    port = free_port()
    settings = [f"MOTO_AMIS_PATH={folder}/images.json", f"MOTO_RECORDER_FILEPATH={folder}/recording"]
    with serving(["env", *settings, BIN / "moto_server", "-H", "127.0.0.1", "-p", port], port, folder / "log"):
        yield Aws(f"http://127.0.0.1:{port}", folder)
