"""BuildGrid's own scheduler and storage, with a worker of ours: BuildGrid's is a C++ program that pip does not carry.

`python -m tests.fleet.grid ADDRESS FOLDER` is that worker. It runs one action at a time, with no sandbox.
"""

import io
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import grpc
import sqlalchemy
from buildgrid._protos.build.bazel.remote.execution.v2 import remote_execution_pb2 as execution
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2 as bots
from buildgrid._protos.google.devtools.remoteworkers.v1test2.bots_pb2_grpc import BotsStub
from buildgrid.server.client.cas import download, upload
from buildgrid.server.sql.models import Base

from tests.fleet.support import BIN, serving
from tests.lab import REPOSITORY
from tests.lab.guest import free_port
from tests.lab.process import Tethered

INSTANCE = "main"
CONFIGURATION = """
server:
  - !channel {{address: "{address}", insecure-mode: true}}
connections:
  - !sql-connection &sql {{connection-string: "sqlite:///{folder}/grid.db"}}
storages:
  - !lru-storage &storage {{size: 256M}}
caches:
  - !lru-action-cache &cache {{storage: *storage, max-cached-refs: 256}}
schedulers:
  - !sql-scheduler &scheduler
    sql: *sql
    storage: *storage
    action-cache: *cache
    poll-interval: 0.2
    property-set: !dynamic-property-set {{match-property-keys: [pool]}}
instances:
  - name: {instance}
    services:
      - !action-cache {{cache: *cache}}
      - !execution {{scheduler: *scheduler}}
      - !cas {{storage: *storage}}
      - !bytestream {{storage: *storage}}
thread-pool-size: 100
"""


@contextmanager
def buildgrid(folder):
    """Gives the URL. The worker, which is in the pool `lab`, lists what it makes in FOLDER/made."""
    port = free_port()
    address = f"127.0.0.1:{port}"
    (folder / "grid.yml").write_text(CONFIGURATION.format(address=address, folder=folder, instance=INSTANCE))
    Base.metadata.create_all(sqlalchemy.create_engine(f"sqlite:///{folder}/grid.db"))
    with serving([BIN / "bgd", "server", "start", folder / "grid.yml"], port, folder / "log"):
        command = ["env", f"--chdir={REPOSITORY}", sys.executable, "-m", __name__, address, str(folder)]
        worker = Tethered(command, folder / "worker.log")
        try:
            yield f"grpc://{address}"
        finally:
            worker.kill()


def _execute(channel, lease, root):
    action, digest = execution.Action(), execution.Digest()
    with download(channel, instance=INSTANCE) as storage:
        if not lease.payload.Unpack(action):
            lease.payload.Unpack(digest)
            storage.get_message(digest, action)
        command = storage.get_message(action.command_digest, execution.Command())
        storage.download_directory(action.input_root_digest, str(root))
    outputs = command.output_paths or command.output_files
    for name in outputs:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    environment = {variable.name: variable.value for variable in command.environment_variables}
    done = subprocess.run(command.arguments, cwd=root, env=environment, capture_output=True)
    result = execution.ActionResult(exit_code=done.returncode)
    with upload(channel, instance=INSTANCE) as storage:
        result.stderr_digest.CopyFrom(storage.put_blob(io.BytesIO(done.stdout + done.stderr)))
        for name in outputs if done.returncode == 0 else ():
            result.output_files.add(path=name, digest=storage.upload_file(str(root / name)), is_executable=True)
    return result


def work(address, folder):
    channel = grpc.insecure_channel(address)
    scheduler = BotsStub(channel)
    session = bots.BotSession(bot_id="worker", status=bots.OK)
    session.worker.devices.add(handle="cpu").properties.add(key="pool", value="lab")
    session = scheduler.CreateBotSession(bots.CreateBotSessionRequest(parent=INSTANCE, bot_session=session), timeout=5)
    while True:
        for lease in session.leases:
            if lease.state == bots.PENDING:
                lease.state = bots.ACTIVE
            elif lease.state == bots.ACTIVE:
                with tempfile.TemporaryDirectory(dir=folder) as root:
                    result = _execute(channel, lease, Path(root))
                with (folder / "made").open("a") as made:
                    made.writelines(f"{Path(file.path).name}\n" for file in result.output_files)
                lease.result.Pack(result)
                lease.state = bots.COMPLETED
        session = scheduler.UpdateBotSession(
            bots.UpdateBotSessionRequest(name=session.name, bot_session=session), timeout=5
        )
        time.sleep(0.1)


if __name__ == "__main__":
    work(sys.argv[1], Path(sys.argv[2]))
