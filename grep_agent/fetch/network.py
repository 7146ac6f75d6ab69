"""HTTP clients that send nothing meant for this machine, or its network, through a proxy."""

import ipaddress
import ssl
from functools import cache

import httpx

_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


def is_local(url: str) -> bool:
    host = httpx.URL(url).host
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)


@cache
def _certificates() -> ssl.SSLContext:
    """Made apart, so that SSL_CERT_FILE still counts where proxy variables do not."""
    return httpx.create_ssl_context()


def http_client(url: str, timeout_s: float) -> httpx.Client:
    return httpx.Client(
        trust_env=not is_local(url),
        verify=_certificates(),
        timeout=httpx.Timeout(timeout_s, connect=10),
        limits=httpx.Limits(max_connections=None),
    )
