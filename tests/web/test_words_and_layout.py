import re
from itertools import combinations
from typing import get_args

from hbrain.domain.digest import LINK_WEIGHTS
from hbrain.domain.knowledge import RELATION_WEIGHTS, EntityType
from hbrain.language.lexicon import lexicon
from hbrain.recall.index.digest_rows import NODE_TYPES
from hbrain.server import web
from hbrain.server.web.atlas import Atlas
from hbrain.server.web.layout import lay_out

ENGLISH, CHINESE = (lexicon(web.__file__, language) for language in ("en", "zh"))


def blanks(words):
    """The same tree, with the names of its blanks in place of each text."""
    if isinstance(words, str):
        return sorted(re.findall(r"{(\w+)}", words))
    return {key: blanks(value) for key, value in words.items() if key != "reasons"}


def test_both_languages_have_the_same_words_and_blanks():
    assert blanks(ENGLISH) == blanks(CHINESE)


def test_every_type_of_node_and_link_has_a_name():
    assert {*NODE_TYPES, *get_args(EntityType)} <= CHINESE["types"].keys()
    assert {kind.lower() for kind in (*LINK_WEIGHTS, *RELATION_WEIGHTS)} == CHINESE["links"].keys()


def test_the_layout_leaves_room_for_every_caption():
    captions = {str(number): "sixteen letters." for number in range(30)}
    places = lay_out(captions, [(str(number), str(number // 5 * 5)) for number in range(30) if number % 5], {})
    assert all(abs(a[0] - b[0]) > 100 or abs(a[1] - b[1]) > 30 for a, b in combinations(places.values(), 2))


def test_the_map_of_many_documents_opens_small(memory):
    memory.add_texts([{"text": f"# Site {n}\n\nWe learned that pump {n} leaks in the cold."} for n in range(40)])
    assert 10 < len(Atlas.opening(memory).nodes) <= 35
