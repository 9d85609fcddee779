"""What the comparisons of compiled and plain Python share."""

from typing import Any

from ..episodes import Episode, PolicySearch
from ..policies.base import Array
from ._suite import Failure, brief, same

TOLERANCE = 1e-6
NOT_COMPILED = "It runs as plain Python, as not every class is marked @sl.compiled."


def disagreement(what: str, plain: Any, compiled: Any) -> Failure:
    return Failure(
        f"{what} gives {brief(plain)} as plain Python, but {brief(compiled)} compiled.\nLook for"
        " whole numbers beyond 2**63, and for arrays that are read before they are filled. Until"
        " you find it, remove @sl.compiled."
    )


def require_equal_scores(task: PolicySearch, candidates: Array, episodes: list[Episode]) -> None:
    """Fail unless candidates score in a population what they did alone, in these episodes."""
    alone, together = [each.total_reward for each in episodes], list(task.scores(candidates))
    if not same(alone, together, TOLERANCE):
        raise Failure(
            f"Some candidates score {brief(alone)} alone, but {brief(together)} in a population."
            "\nLook for a state whose numbers change type. Until you find it, remove @sl.compiled."
        )
