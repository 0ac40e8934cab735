"""The facade. Each file holds one family of `Memory`'s methods, and each method hands over to one part."""

from hbrain.memory.corrections import Corrections
from hbrain.memory.curating import Curating
from hbrain.memory.exchange import Exchange
from hbrain.memory.knowledge import Entities
from hbrain.memory.learning import Learns
from hbrain.memory.library import Library
from hbrain.memory.mirror import Mirrored
from hbrain.memory.originals import Originals
from hbrain.memory.propositions import Propositions, parse
from hbrain.memory.questions import Questions

__all__ = ["Memory", "parse"]


class Memory(Library, Originals, Questions, Propositions, Entities, Curating, Corrections, Learns, Exchange, Mirrored):
    """One space of a store. Threads may share a `Memory`, and processes may share a store.

    `store` is a folder, made if it is missing. Settings come from `settings`, else from `HBRAIN_*` variables and
    the file `config`, which by default is the config.yaml in the user's config folder.
    """
