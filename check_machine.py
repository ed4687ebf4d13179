"""Says what this machine lacks, before `make install` downloads anything. It has to run on old Pythons too."""

from __future__ import annotations

import platform
import sys
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = 14
_LIBRARY_FOLDERS = ("/opt/homebrew/opt/libomp/lib", "/opt/local/lib/libomp", "/usr/local/lib", f"{sys.base_prefix}/lib")


def python_needs(version: str) -> list[str]:
    if version in PYTHONS:
        return []
    return [f"Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is {version}: run `make build PYTHON=python{PYTHONS[0]}`"]


def mac_needs(processor: str, macos: str, has_openmp: bool) -> list[str]:
    needs = {
        "Apple silicon and a Python built for it: TensorFlow has no build for Intel Macs": processor != "arm64",
        f"macOS {OLDEST_MACOS} or later": int(macos.partition(".")[0]) < OLDEST_MACOS,
        "OpenMP, for XGBoost: run `brew install libomp`": not has_openmp,
    }
    return [need for need, is_lacking in needs.items() if is_lacking]


if __name__ == "__main__":
    lacking = python_needs(".".join(platform.python_version_tuple()[:2]))
    if sys.platform == "darwin":
        has_openmp = any(Path(folder, "libomp.dylib").exists() for folder in _LIBRARY_FOLDERS)
        lacking += mac_needs(platform.machine(), platform.mac_ver()[0], has_openmp)
    if lacking:
        sys.exit("\n".join(f"nameatlas needs {need}" for need in lacking))
