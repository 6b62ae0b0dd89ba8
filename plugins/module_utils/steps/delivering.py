"""Install a wheel and verify it: one that was built here, one from the controller, or the official one."""

from __future__ import annotations

import os
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any, Mapping

from ..build.status import read_delivery
from ..errors import Refusal
from ..hashes import sha256_of
from ..host.gpu import read_gpus
from ..plan.asked import cuda_of
from ..settings.reading import read_settings
from ..settings.schema import Settings
from ..settings.secrets import revealed
from ..tensorflow.checks import ON_THE_GPU, USUAL_CODE
from ..tensorflow.official import choose_requirement
from ..venv.environment import Venv, ensure_venv
from ..venv.extras import install_packages, install_tensorboard, link_tools
from ..venv.fit import Needs, incompatibilities, main_package
from ..venv.install import Check, install_official
from ..venv.verdict import verify_wheel
from ..venv.wheel import Wheel
from ..workspace.claims import RECEIVED_WHEELS, claim
from ..workspace.store import Store
from ..workspace.turns import superseded
from . import planning
from .call import Call, Result

_KEPT_ON_THE_HOST = (
    *("tf_verify_import", "tf_verify_code", "tf_wheel_packages", "tf_extra_packages", "tf_tensorboard"),
    *("tf_build_tools", "tf_cuda", "tf_cuda_path", "tf_cudnn_path", "tf_allow_cleartext"),
)


def stored_variables(settings: Settings) -> dict[str, Any]:
    """With these, any controller can finish the build."""
    return {name: settings.given[name] for name in _KEPT_ON_THE_HOST if name in settings.given}


def deliver(call: Call) -> Result:
    settings, store = call.settings, call.store
    if call.options.get("as_stored"):
        environment = store.read_spec().recipe.environment if store.spec.exists() else {}
        stored = read_delivery(store, store.read_manifest() or {})
        settings = read_settings({**stored, "tf_build_env": environment, **call.options["overrides"]})
    return {"delivered": deliver_build(settings, store, call.options["request"], call.dry_run)}


def deliver_build(settings: Settings, store: Store, request: str, dry_run: bool) -> Result:
    """A refusal is part of the result, since the wheel is fetched all the same."""
    result: Result = {"changed": False}
    try:
        wheel = store.wheels / _manifest_of(store, request)["wheel"]["file"]
        result = _verify(settings, wheel, request, dry_run)
        if settings.cuda and not dry_run and read_gpus():
            result["output"] += f"\n{_verify_on_gpu(settings, wheel, request)}"
        result["changed"] = (not dry_run and _add_extras(settings, store)) or result["changed"]
    except Refusal as refusal:
        result["failure"] = refusal.as_failure()
    return {**result, "manifest": _manifest_of(store, request)}


def _manifest_of(store: Store, request: str) -> dict[str, Any]:
    manifest = store.read_manifest()
    if manifest is None or manifest.get("request", "") != request:
        raise superseded(store)
    return manifest


def _check(settings: Settings, usual_package: str) -> Check:
    package = settings.verify_import or usual_package
    return Check(package, USUAL_CODE.get(package, "") if settings.verify_code is None else settings.verify_code)


def _verify(settings: Settings, wheel: Path, request: str, dry_run: bool) -> Result:
    check = _check(settings, "" if settings.verify_import or not wheel.exists() else main_package(Wheel.read(wheel)))
    verified = verify_wheel(wheel, settings.venv_dir, [check], settings.wheel_packages, dry_run, request)
    return {**asdict(verified), "name": wheel.name}


def _verify_on_gpu(settings: Settings, wheel: Path, request: str) -> str:
    """With NVIDIA's libraries from pip, unless the host has its own."""
    cuda = cuda_of(settings, (gpu.compute_capability for gpu in read_gpus()))
    folders = cuda.library_folders if cuda else []
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(folders)
    packages, check = [] if folders else [f"{wheel}[and-cuda]"], Check("tensorflow", ON_THE_GPU)
    return verify_wheel(wheel, settings.venv_dir, [check], packages, False, request, record_as="gpu_check").output


def _add_extras(settings: Settings, store: Store) -> bool:
    if not (settings.extra_packages or settings.build_tools or settings.tensorboard):
        return False
    os.environ.update(revealed(settings.build_env))
    venv = Venv(settings.venv_dir, delivering=store)
    changes = [install_packages(venv, settings.extra_packages), link_tools(venv, store, settings.build_tools)]
    return (settings.tensorboard and install_tensorboard(venv)[0]) or any(changes)


def extras(call: Call) -> Result:
    return {"changed": not call.dry_run and _add_extras(call.settings, call.store)}


def verify(call: Call) -> Result:
    """The role tf_wheel."""
    settings, built = call.settings, call.options["built"]
    if settings.wheel_official:
        return _official(call, settings.wheel_official)
    path = settings.wheel_path or built.get("wheel")
    if not path:
        raise Refusal("which_wheel", "This play has built no wheel. Name one on the host with tf_wheel_path.")
    request = built.get("request", "") if path == built.get("wheel") else ""
    return _verify(settings, Path(path).expanduser(), request, call.dry_run)


def official(call: Call) -> Result:
    requirement = choose_requirement(
        planning.look(call, count_usage=False), call.settings.official_version, call.settings.official_gpu
    )
    return bare_venv(call) or _official(call, requirement)


def _official(call: Call, requirement: str) -> Result:
    settings, check = call.settings, _check(call.settings, "tensorflow")
    verified = install_official(requirement, settings.wheel_packages, Venv(settings.venv_dir), check, call.dry_run)
    return {**asdict(verified), "name": requirement}


def bare_venv(call: Call) -> Result:
    """Root and apt are used only if Python cannot make a venv without them."""
    try:
        ensure_venv(call.settings.venv_dir, call.settings.python, [], call.dry_run)
    except Refusal as refusal:
        if refusal.reason != "venv_failed" or call.options.get("met") or not call.settings.become:
            raise
        return {"needs": {"packages": {"names": ["python3-venv"], "compilers": []}}}
    return {}


def install(call: Call) -> Result:
    """A wheel from the controller. The check that it passed when it was built runs first."""
    settings, wheel = call.settings, call.options["wheel"]
    needs = Needs(**wheel["needs"])
    if reasons := list(incompatibilities(needs, planning.look(call, count_usage=False))):
        raise Refusal("wheel_does_not_fit", f"{' '.join(reasons)} Nothing was changed.")
    if waiting_for_root := bare_venv(call):
        return waiting_for_root
    path, checks = _receive(call, wheel), [_check(settings, needs.check.get("import") or wheel["package"])]
    if needs.check:
        has_own = settings.verify_import or settings.verify_code is not None
        checks = list(dict.fromkeys([Check(needs.check["import"], needs.check["code"]), *(checks if has_own else ())]))
    packages = [*needs.check.get("packages", ()), *settings.venv_packages, *settings.wheel_packages]
    if call.dry_run and not (path.is_file() and sha256_of(path) == wheel["sha256"]):
        return {"changed": True, "name": path.name}
    return {**asdict(verify_wheel(path, settings.venv_dir, checks, packages, call.dry_run)), "name": path.name}


def _receive(call: Call, wheel: Mapping[str, Any]) -> Path:
    name = f"{RECEIVED_WHEELS}/{wheel['name']}"
    path = call.work / name
    claim(call.work, name, wheel["sha256"], call.store, call.dry_run)
    if not (call.dry_run or (path.is_file() and sha256_of(path) == wheel["sha256"])):
        staged = shutil.move(call.sent("wheel"), path.with_name(f".{path.name}.new"))
        os.replace(staged, path)
    return path


STEPS = (deliver, extras, verify, official, bare_venv, install)
