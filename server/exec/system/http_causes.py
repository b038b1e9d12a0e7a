"""Why a download failed and what to do, in the same words for `fetch` and for `net`."""

import httpx


def of_status(response: httpx.Response) -> str:
    status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
    advice = "Try again later" if response.is_server_error else "Check the URL and your access to it"
    return f"the server answered {status}. {advice}"


def of_error(error: httpx.HTTPError) -> str:
    cause = " ".join(str(error).split()).rstrip(".") or "the connection broke"
    return f"{cause}. Check the URL and the network"


def of_size(max_bytes: int) -> str:
    return f"it is larger than {max_bytes / 10**6:,g} MB. Raise INTENTLY_MAX_DOWNLOAD_MB to allow it"
