"""Real, tiny wheels, with manifests."""

import base64
import hashlib
import json
import platform
import zipfile


def make_wheel(folder, name="parts", version="1.0", code="", package=None, requires=None, **needs):
    """Its script, `report`, prints the package's `value`. `needs` replaces what the manifest says of this machine."""
    package, info = package or name, f"{name}-{version}.dist-info"
    files = {
        f"{package}/__init__.py": f"{code}\ndef report():\n    print(value)\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        + (f"Requires-Dist: {requires}\n" if requires else ""),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\nreport = {package.replace('/', '.')}:report\n",
    }
    digests = {path: base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()) for path, text in files.items()}
    files[f"{info}/RECORD"] = "".join(f"{path},sha256={sum_.decode()[:-1]},0\n" for path, sum_ in digests.items())
    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    here = {"architecture": platform.machine(), "python": platform.python_version().rpartition(".")[0]}
    manifest = {
        "format": 1,
        "wheel": {"sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()},
        "needs": {**here, "glibc": None, "cpu_flags": [], **needs},
    }
    wheel.with_suffix(".whl.json").write_text(json.dumps(manifest))
    return wheel
