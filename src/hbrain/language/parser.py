"""Parse sentences of either language, loading each language's model when it is first needed."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hbrain.errors import ModelError
from hbrain.language import en, zh
from hbrain.language.script import Language, language_of
from hbrain.language.tree import Tree
from hbrain.providers.downloads import spacy_model
from hbrain.settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

_LANGUAGES = {"en": en.parse, "zh": zh.parse}
# The Chinese table of strings takes two thirds of its loading, and nothing here looks a string up in it.
_UNUSED = {"en": ("senter",), "zh": ("tokenizer", "parser", "senter", "strings")}
_loading = threading.Lock()


class Parser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def folder(self, language: Language) -> Path:
        """Where a language's model is, once it has been fetched."""
        settings = self._settings
        name = settings.parser_zh if language == "zh" else settings.parser_en
        return spacy_model(name, settings.models, settings.conda_channel)

    def parse(self, sentences: Sequence[str], *, named: bool = True) -> list[Tree]:
        """One tree for each sentence of plain text. Without `named` it skips named entities, in half the time."""
        languages = [language_of(sentence) for sentence in sentences]
        trees = {}
        for language in set(languages):
            with _loading:
                pipeline = _load(self.folder(language), _UNUSED[language])
            own = [sentence for sentence, its in zip(sentences, languages, strict=True) if its == language]
            trees[language] = iter(_LANGUAGES[language](pipeline, own, named=named))
        return [next(trees[language]) for language in languages]


@cache
def _load(folder: Path, unused: tuple[str, ...]) -> "Pipeline":
    import spacy

    try:
        return spacy.load(folder, exclude=unused)
    except OSError as error:
        raise ModelError(
            f"{folder} is not a spaCy pipeline. Check the setting, or delete it to fetch it again"
        ) from error
