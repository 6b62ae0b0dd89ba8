"""Verify what was built here, or install and verify a wheel or an archive from elsewhere."""

from __future__ import annotations

import os
import shutil
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, ContextManager, Mapping

from ..build.status import read_delivery
from ..errors import Refusal
from ..hashes import sha256_of
from ..host.cross import other_architecture
from ..host.gpu import has_gpu
from ..results.archive import unpacked_name
from ..results.check import CANNOT_CHECK, OutputsCheck, check_outputs
from ..results.fit import Needs, incompatibilities
from ..results.installing import install_at, is_installed_at
from ..results.loader import loadable
from ..settings.reading import read_settings
from ..settings.schema import Settings
from ..settings.secrets import revealed
from ..stored import from_stored
from ..tensorflow.checks import ON_THE_GPU, USUAL_CODE
from ..tensorflow.cuda import Cuda
from ..tensorflow.libraries import LIBRARIES
from ..tensorflow.official import choose_requirement
from ..venv.environment import Venv, ensure_venv
from ..venv.extras import install_packages, install_tensorboard, link_tools
from ..venv.install import Check, Verified, install_official
from ..venv.verdict import describe_check, failed_check, record_unchecked, recording, verify_wheel
from ..venv.wheel import Wheel
from ..workspace.claims import RECEIVED_WHEELS, claim
from ..workspace.store import Store
from ..workspace.turns import superseded
from . import planning
from .call import Call, Result

_KEPT_ON_THE_HOST = (
    *("tf_verify_import", "tf_verify_code", "tf_wheel_packages", "tf_extra_packages", "tf_tensorboard"),
    *("tf_build_tools", "tf_cuda", "tf_cuda_path", "tf_cudnn_path", "tf_allow_cleartext"),
    "tf_verify_command",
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
    """A refusal is part of the result, since the files are fetched all the same."""
    result: Result = {"changed": False, "told": []}
    try:
        manifest = _manifest_of(store, request)
        if manifest["wheel"]:
            result = _deliver_wheel(settings, store, manifest, dry_run)
        if manifest.get("outputs") and not dry_run:
            result["told"] += _deliver_outputs(settings, store, manifest)
        if not (dry_run or other_architecture(manifest["needs"]["architecture"])):
            result["changed"] = _add_extras(settings, store) or result["changed"]
    except Refusal as refusal:
        result["failure"] = refusal.as_failure()
    manifest = _manifest_of(store, request)
    return {**result, "manifest": manifest, "told": [] if failed_check(manifest) else result["told"]}


def _deliver_wheel(settings: Settings, store: Store, manifest: Mapping[str, Any], dry_run: bool) -> Result:
    wheel, request = store.wheels / manifest["wheel"]["file"], manifest.get("request", "")
    if other := other_architecture(manifest["needs"]["architecture"]):
        check = describe_check(_check(settings, Wheel.read(wheel).main_package()), settings.wheel_packages)
        if not dry_run:
            record_unchecked(store, request, check)
        return {
            "changed": False,
            "told": [f"Not verified: {wheel.name} is for {other}. install-wheel.yml checks it there."],
        }
    result = _verify(settings, wheel, request, dry_run)
    if settings.cuda and not dry_run and has_gpu():
        check_on_gpu, packages = _on_the_gpu(settings, wheel)
        verified = verify_wheel(wheel, settings.venv_dir, [check_on_gpu], packages, False, request, "gpu_check")
        result["told"].append(verified.output)
    return result


def _deliver_outputs(settings: Settings, store: Store, manifest: Mapping[str, Any]) -> list[str]:
    outputs, library = manifest["outputs"], LIBRARIES.get(settings.recipe)
    check = OutputsCheck(library.check, list(library.names)) if library else OutputsCheck()
    check, architecture = replace(check, command=settings.verify_command), outputs["needs"]["architecture"]
    if manifest["wheel"] and check == OutputsCheck():
        return []
    described = {**asdict(check), "emulated": bool(other_architecture(architecture))}
    return _checked(
        store.wheels / outputs["file"],
        check,
        architecture,
        recording(store, outputs["file"], manifest["request"], "outputs_check", described),
    )


def _checked(archive: Path, check: OutputsCheck, architecture: str, around: ContextManager[None]) -> list[str]:
    try:
        with around:
            output = check_outputs(archive, check, architecture)
    except Refusal as refusal:
        if refusal.reason != CANNOT_CHECK:
            raise
        return [f"Not verified: {archive.name}, since {refusal}"]
    how = f", under emulation of {architecture}" if other_architecture(architecture) else ""
    return [f"Verified {archive.name}{how}", output]


def _told(name: str, verified: Verified) -> Result:
    told = [f"Verified {name}, imported from {verified.origin}", verified.output] if verified.origin else []
    return {**asdict(verified), "name": name, "told": told}


def _manifest_of(store: Store, request: str) -> dict[str, Any]:
    manifest = store.read_manifest()
    if manifest is None or manifest.get("request", "") != request:
        raise superseded(store)
    return manifest


def _check(settings: Settings, usual_package: str) -> Check:
    package = settings.verify_import or usual_package
    return Check(package, USUAL_CODE.get(package, "") if settings.verify_code is None else settings.verify_code)


def _verify(settings: Settings, wheel: Path, request: str, dry_run: bool) -> Result:
    check = _check(settings, "" if settings.verify_import or not wheel.exists() else Wheel.read(wheel).main_package())
    return _told(wheel.name, verify_wheel(wheel, settings.venv_dir, [check], settings.wheel_packages, dry_run, request))


def _on_the_gpu(settings: Settings, wheel: Path) -> tuple[Check, list[str]]:
    """The check, and NVIDIA's libraries from pip unless the host has its own."""
    folders = Cuda(toolkit=settings.cuda_path, cudnn=settings.cudnn_path).library_folders
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(folders)
    return Check("tensorflow", ON_THE_GPU), [] if folders else [f"{wheel}[and-cuda]"]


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
    if "[and-cuda]" in requirement and has_gpu():
        check = replace(check, code=f"{check.code}\n{ON_THE_GPU}")
    verified = install_official(requirement, settings.wheel_packages, Venv(settings.venv_dir), check, call.dry_run)
    return _told(requirement, verified)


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
    """A wheel or an archive from the controller. The check that it passed when it was built runs first."""
    settings, sent = call.settings, call.options["wheel"]
    needs = Needs(**sent["needs"])
    libraries = loadable(needs.system_libraries, settings.python)
    if reasons := list(incompatibilities(needs, planning.look(call, count_usage=False), libraries)):
        raise Refusal("wheel_does_not_fit", f"{' '.join(reasons)} Nothing was changed.")
    return bare_venv(call) or _install_wheel(call, sent, needs) if needs.python else _install_archive(call, sent, needs)


def _install_wheel(call: Call, sent: Mapping[str, Any], needs: Needs) -> Result:
    settings = call.settings
    path, checks = _receive(call, sent), [_check(settings, needs.check.get("import") or sent["package"])]
    if needs.check:
        has_own = settings.verify_import or settings.verify_code is not None
        checks = list(dict.fromkeys([Check(needs.check["import"], needs.check["code"]), *(checks if has_own else ())]))
    packages = [*needs.check.get("packages", ()), *settings.venv_packages, *settings.wheel_packages]
    if needs.cuda and has_gpu():
        check_on_gpu, cudas_packages = _on_the_gpu(settings, path)
        checks, packages = [*checks, check_on_gpu], [*packages, *cudas_packages]
    if call.dry_run and not (path.is_file() and sha256_of(path) == sent["sha256"]):
        return {"changed": True, "name": path.name}
    return _told(path.name, verify_wheel(path, settings.venv_dir, checks, packages, call.dry_run))


def _install_archive(call: Call, sent: Mapping[str, Any], needs: Needs) -> Result:
    link = call.work / "installed" / unpacked_name(Path(sent["name"]))
    is_installed = is_installed_at(link, sent["sha256"])
    path, told = _receive(call, sent), []
    if not call.dry_run:
        check = from_stored(OutputsCheck, needs.check)
        check = replace(check, command=call.settings.verify_command or check.command)
        told = [*_checked(path, check, needs.architecture, nullcontext()), f"The files are in {link}"]
        install_at(link, path, sent["sha256"])
    return {"changed": not is_installed, "name": path.name, "told": told}


def _receive(call: Call, wheel: Mapping[str, Any]) -> Path:
    name = f"{RECEIVED_WHEELS}/{wheel['name']}"
    path = call.work / name
    claim(call.work, name, wheel["sha256"], call.store, call.dry_run)
    if not (call.dry_run or (path.is_file() and sha256_of(path) == wheel["sha256"])):
        staged = shutil.move(call.sent("wheel"), path.with_name(f".{path.name}.new"))
        os.replace(staged, path)
    return path


STEPS = (deliver, extras, verify, official, bare_venv, install)
