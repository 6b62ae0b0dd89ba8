"""The host's certificate authorities as a Java key store. Bazel's JVM has its own list, which lacks a proxy's."""

from __future__ import annotations

import hashlib
import ssl
import struct
from typing import Mapping, Sequence

_MAGIC, _VERSION, _TRUSTED_CERTIFICATE = 0xFEEDFEED, 2, 2
# The format ends with a checksum over a password and this phrase. Java's default password protects nothing.
_CHECKSUM_PREFIX = "changeit".encode("utf-16-be") + b"Mighty Aphrodite"


def host_authorities(environment: Mapping[str, str]) -> list[bytes]:
    context = ssl.create_default_context()
    if "SSL_CERT_FILE" in environment:
        context.load_verify_locations(environment["SSL_CERT_FILE"])
    return context.get_ca_certs(binary_form=True)


def java_key_store(certificates: Sequence[bytes]) -> bytes:
    """In the JKS format, which every JVM reads. Writing it with keytool would take a JDK on the host."""
    store = struct.pack(">III", _MAGIC, _VERSION, len(certificates))
    for number, certificate in enumerate(certificates):
        store += struct.pack(">I", _TRUSTED_CERTIFICATE) + _java_string(f"host-{number}") + struct.pack(">Q", 0)
        store += _java_string("X.509") + struct.pack(">I", len(certificate)) + certificate
    return store + hashlib.sha1(_CHECKSUM_PREFIX + store).digest()


def _java_string(text: str) -> bytes:
    return struct.pack(">H", len(text)) + text.encode()
