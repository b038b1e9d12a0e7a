"""Decides what a replay compares when it looks for a request in a case."""

from typing import Any

from ..traces import version1
from ..traces.marks import fits
from ..traces.records import Record

Identity = dict[str, Any]


def identity_of(record: Record) -> Identity:
    """For a program's model call, it leaves out our own sentences, which we may reword."""
    if record.authored is None:
        return record.asked
    return (
        record.authored if record.authored.get("probe") else {**record.authored, "user": record.asked["user"]}
    )


def identities_for(request: Record, stored: Record) -> list[Identity]:
    """Returns the identities that the stored record may have if it is the same request."""
    if request.authored is not None and stored.authored is None:
        return version1.possible_messages(request.authored, request.asked["user"])
    return [identity_of(request)]


def all_identities(request: Record) -> list[Identity]:
    """Returns the identities that a record of this request has in any version of the format."""
    if request.authored is None:
        return [request.asked]
    return [identity_of(request), *version1.possible_messages(request.authored, request.asked["user"])]


def matches(stored: Record, request: Record) -> bool:
    return any(fits(identity_of(stored), identity) for identity in identities_for(request, stored))
