"""One verb for correcting whatever was read."""

from hbrain.domain.digest_results import Digest
from hbrain.domain.rule_results import RuleResult
from hbrain.errors import InputError
from hbrain.memory.digests import Digests
from hbrain.memory.rules import Rules


class Corrections(Digests, Rules):
    def correct(self, key: str, /, **fields: object) -> Digest | RuleResult:
        """Change fields of a summary, a digest's node or a rule. The change survives rereading, until `undo=True`."""
        if key.startswith(("node-", "summary-")):
            return self._correct_digest(key, **fields)
        if not key.startswith("rule-"):
            raise InputError(f"The key must be one that `digest` or `rules` shows, not {key[:80]!r}")
        return self._correct_rule(key, **fields)
