"""Debian's tools for building for another architecture, and for running what they build."""

from __future__ import annotations

import platform


def other_architecture(wanted: str, builders: str = "") -> str:
    """Empty where tf_target_arch asks for the builder's own."""
    return "" if wanted in ("auto", builders or platform.machine()) else wanted


def tool(architecture: str, name: str) -> str:
    return f"{architecture}-linux-gnu-{name}"


def emulator(architecture: str) -> list[str]:
    return [f"qemu-{architecture}", "-L", f"/usr/{architecture}-linux-gnu"]


def packages(architecture: str) -> tuple[str, str]:
    return f"g++-{architecture.replace('_', '-')}-linux-gnu", "qemu-user"
