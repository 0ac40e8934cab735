"""The notation's signs and reserved words, which its parser and its printer share."""

from hbrain.language.gate_words import by_word, gate_words

SIGNS = '>＞:：()（）[]［］【】?？"＂“”'
EMPTY = "_"

_EN, _ZH = gate_words("en"), gate_words("zh")

NEGATORS = frozenset(_EN.negators + _ZH.negators)
PASSIVES = frozenset(_EN.passive + _ZH.passive)
QUANTIFIERS = by_word(_EN.quantifier, _ZH.quantifier)
MODALITIES = by_word(_EN.modality, _ZH.modality)
CONNECTORS = by_word(_EN.connector, _ZH.connector)
BACKWARD = _EN.backward

REPORTING = ("cognition", "speech")
"""A word of these classes is a connector only after a proposition. After a speaker it is a verb."""
