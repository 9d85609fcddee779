"""A recipe, packed for the journey to a worker."""

import contextlib
import pickle
import sys
import uuid
import weakref
from typing import Any, NamedTuple

import gymnasium

from ._fingerprint import Fingerprint
from ._job import Recipe

_at_home: weakref.WeakValueDictionary[str, Recipe] = weakref.WeakValueDictionary()


class Parcel(NamedTuple):
    """A pickled recipe. Its content is empty if the recipe cannot be pickled."""

    token: str
    content: bytes

    @classmethod
    def of(cls, recipe: Recipe) -> "Parcel":
        """Pack a recipe, with what a worker would otherwise lack."""
        met, token = Fingerprint(recipe), uuid.uuid4().hex
        _at_home[token] = recipe
        return cls(token, _pickled((recipe, met.registered), met.modules))

    def open(self) -> Recipe:
        """Return the recipe."""
        # In a thread of the sender's own process, unpickling would rewrite the user's classes.
        if (original := _at_home.get(self.token)) is not None:
            return original
        recipe, registered = pickle.loads(self.content)
        gymnasium.registry.update(registered)
        return recipe


def _pickled(thing: Any, modules: set[str]) -> bytes:
    """Pickle with the user's own code, which a worker may lack or hold an older version of."""
    import cloudpickle

    names = modules - cloudpickle.list_registry_pickle_by_value()
    with contextlib.suppress(Exception), contextlib.ExitStack() as stack:
        for module in [sys.modules[name] for name in names if name in sys.modules]:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(thing))
    with contextlib.suppress(Exception):  # a module that holds a lock, say, can still be imported
        return bytes(cloudpickle.dumps(thing))
    return b""
