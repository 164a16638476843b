"""The chain of service calls that decided a run's length. Their sum is its time if Redraft itself took none.

A job is made when another's result is saved, so each link's predecessor is the job that ended last before it was made.
Whatever else lies between their ends is Redraft's own: its code, its database, and waits for a thread or a model slot.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    key: str
    made: float
    ended: float
    seconds: float  # what the service is specified to take, not what it was seen to take


def longest_chain(links):
    chain, earlier = [], links
    while earlier:
        chain.insert(0, max(earlier, key=lambda link: link.ended))
        earlier = [link for link in earlier if link.ended <= chain[0].made and link is not chain[0]]
    return chain


def seconds_of(chain):
    return sum(link.seconds for link in chain)
