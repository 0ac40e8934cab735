"""Each pair of pairs.txt is judged on its own: some pairs' notes disagree with other pairs'."""

from pathlib import Path

import pytest

LINES = Path(__file__).with_name("pairs.txt").read_text("utf-8").splitlines()[1:]
PAIRS = [(line[0] == "+", *line[2:].split(" | ")) for line in LINES]


@pytest.mark.slow
def test_most_conflicts_are_found_and_few_are_false(holding):
    memory = holding(
        **{f"{at}{side}": text for at, pair in enumerate(PAIRS) for side, text in zip("ab", pair[1:], strict=True)}
    )
    found = {int(one.a.document[:-1]) for one in memory.conflicts() if one.a.document[:-1] == one.b.document[:-1]}
    true = {at for at, (is_conflict, _, _) in enumerate(PAIRS) if is_conflict}
    assert len(found & true) >= 0.9 * len(true), [PAIRS[at] for at in true - found]
    assert len(found - true) <= 0.02 * len(found), [PAIRS[at] for at in found - true]
