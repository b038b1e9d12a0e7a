"""Decides what a replay compares when it looks for a request in a case."""

from typing import Any

from ..traces import version1
from ..traces.marks import fits
from ..traces.records import Record

Identity = dict[str, Any]


def identity_of(record: Record) -> Identity:
    """It leaves out our own sentences, which we may reword. The schema follows from the authored parts."""
    if record.authored is None:
        return record.asked
    if record.authored.get("probe"):
        return record.authored
    return {
        **record.authored,
        **{name: record.asked[name] for name in ("user", "images") if name in record.asked},
    }


def _in_version1(request: Record) -> list[Identity]:
    """Only a program's calls had sentences of ours in version 1. A step's authored parts have `attempt`."""
    if request.authored is None or "attempt" in request.authored:
        return []
    return version1.possible_messages(request.authored, request.asked["user"])


def identities_for(request: Record, stored: Record) -> list[Identity]:
    """Returns the identities that the stored record may have if it is the same request."""
    return (_in_version1(request) if stored.is_version1 else []) or [identity_of(request)]


def all_identities(request: Record) -> list[Identity]:
    """Returns the identities that a record of this request has in any version of the format."""
    return [identity_of(request), *_in_version1(request)]


def matches(stored: Record, request: Record) -> bool:
    return any(fits(identity_of(stored), identity) for identity in identities_for(request, stored))
