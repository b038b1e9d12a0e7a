"""Why a download failed and what to do, in the same words for `fetch` and for `net`."""

import httpx

from ...analysis.messages import tr


def of_status(response: httpx.Response) -> str:
    status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
    advice = tr("Try again later") if response.is_server_error else tr("Check the URL and your access to it")
    return tr("the server answered {status}. {advice}", status=status, advice=advice)


def of_error(error: httpx.HTTPError) -> str:
    cause = " ".join(str(error).split()).rstrip(".") or tr("the connection broke")
    return tr("{cause}. Check the URL and the network", cause=cause)


def of_size(max_bytes: int) -> str:
    return tr(
        "it is larger than {size:,g} MB. Raise INTENTLY_MAX_DOWNLOAD_MB to allow it",
        size=max_bytes / 10**6,
    )
