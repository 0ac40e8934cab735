"""Who is who: suggestions of duplicates, and the merges and splits that people decide on."""

from hbrain.curation.merges.duplicates import duplicates
from hbrain.curation.merges.records import Registrar

__all__ = ["Registrar", "duplicates"]
