"""Whether to send a request again, and after how long."""

import random
import re
import time
from email.utils import parsedate_to_datetime

import httpx

_LOADING_DELAYS_S = (5.0,) * 24


def delay_s(response: httpx.Response, attempt: int, usual: tuple[float, ...]) -> float | None:
    """How long to wait before sending the same again, if that can help."""
    status = response.status_code
    delays: tuple[float, ...] = ()
    if status == 503 and "loading model" in response.text.lower():
        delays = usual + _LOADING_DELAYS_S
    elif status in (429, 502, 503, 504, 529):
        delays = usual
    # A 500 can be one unlucky sample, but a history that the server cannot parse stays so.
    elif status == 500 and "parse tool call arguments" not in response.text:
        delays = usual[:1]
    wait_s = backoff_s(delays, attempt)
    return None if wait_s is None else max(wait_s, retry_after_s(response))


def backoff_s(delays: tuple[float, ...], attempt: int) -> float | None:
    return delays[attempt] * random.uniform(0.5, 1) if attempt < len(delays) else None


def retry_after_s(response: httpx.Response) -> float:
    """The header has a number of seconds, or a date."""
    asked = response.headers.get("Retry-After", "")
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    try:
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0)
    except ValueError:
        return 0
