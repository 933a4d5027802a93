"""Builds the wheel for pip, as PEP 517 has it. CMAKE_ARGS gives CMake further arguments."""

import base64
import csv
import hashlib
import io
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

METADATA = """Metadata-Version: 2.1
Name: flitcube
Version: {version}
Summary: {summary}
Requires-Python: >=3.10
Provides-Extra: tables
Requires-Dist: pandas; extra == "tables"
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: flitcube\nRoot-Is-Purelib: false\nTag: {tag}\n"
ENTRY_POINTS = "[console_scripts]\nflitcube = flitcube.__main__:main\n"


class UnsupportedOperation(Exception):
    pass


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("the repository is the source")


def _build(folder: str) -> None:
    subprocess.run(["cmake", "--preset", "release", "-B", folder, "-DFLITCUBE_TESTS=OFF",
                    "-DFLITCUBE_PYTHON=REQUIRED", f"-DPython3_EXECUTABLE={sys.executable}",
                    *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "flitcube_python"], check=True)


def _pack(package: Path, wheel_directory: str) -> str:
    project = re.search(r'project\(flitcube VERSION (\S+).*?DESCRIPTION "(.*?)"',
                        Path("CMakeLists.txt").read_text(), re.DOTALL)
    assert project
    version, summary = project.groups()
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    info = f"flitcube-{version}.dist-info"
    files = {f"flitcube/{file.name}": file.read_bytes()
             for file in sorted(package.iterdir()) if file.is_file()}
    files[f"{info}/METADATA"] = METADATA.format(version=version, summary=summary).encode()
    files[f"{info}/WHEEL"] = WHEEL.format(tag=tag).encode()
    files[f"{info}/entry_points.txt"] = ENTRY_POINTS.encode()

    record = io.StringIO()
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        csv.writer(record).writerow([name, f"sha256={digest}", len(content)])
    files[f"{info}/RECORD"] = f"{record.getvalue()}{info}/RECORD,,\r\n".encode()

    wheel = f"flitcube-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name == "flitcube/flitcube" else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    # Beside the sources, so that a compiler's cache sees the paths of any other build.
    with tempfile.TemporaryDirectory(prefix="build-wheel-", dir=".") as folder:
        _build(folder)
        return _pack(Path(folder) / "python/flitcube", wheel_directory)
