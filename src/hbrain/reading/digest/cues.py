"""The classes of wording that mark a conclusion, a commitment or an open question."""

import re
from collections.abc import Mapping
from functools import cache, cached_property

from hbrain.domain.digest import StatementType
from hbrain.language.lexicon import lexicon
from hbrain.language.script import Language, fold

_TOKEN = re.compile(r"[\w']+|\S")
_QUOTED = re.compile(r'["“「][^"“”「」]{7,}["”」]')
_PART = re.compile(r"(?<!\?P)<(\w+)>")


class Cues:
    def __init__(self, language: Language) -> None:
        words = lexicon(__file__, f"cues_{language}")
        self._parts: dict[str, str] = words["parts"]
        self._gap = " " if language == "en" else ""
        self.pause = re.compile(words["cues"].pop("pause"))
        self.classes = {name: self._compiled(cue) for name, cue in words["cues"].items()}
        self.headings: dict[StatementType, re.Pattern[str]] = {
            kind: self._compiled(cue) for kind, cue in words["headings"].items()
        }

    def normal(self, text: str) -> str:
        """The form that cues match. In English each begins with a space, which a search skips to quickly."""
        own_words = _QUOTED.sub('"', fold(text).replace("’", "'"))
        return self._gap.join(["", "¶", *_TOKEN.findall(own_words), "§", ""])

    def _compiled(self, cue: str) -> re.Pattern[str]:
        return re.compile(f"{self._gap}{self._expanded(cue)}{self._gap}")

    def _expanded(self, cue: str) -> str:
        filled = _PART.sub(lambda part: self._expanded(self._parts[part[1]]), cue)
        return f"(?:{'|'.join(filled.splitlines())})"


cues = cache(Cues)


class Wording:
    """Some plain text, to be asked which classes of cue it holds."""

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        self._cues = cues(language)

    @cached_property
    def normal(self) -> str:
        return self._cues.normal(self.text)

    def has(self, name: str) -> bool:
        return self._cues.classes[name].search(self.normal) is not None

    def score(self, weights: Mapping[str, float]) -> float:
        return sum(weight for name, weight in weights.items() if self.has(name))

    def announces(self) -> StatementType | None:
        """What stands under it, if it is a heading such as "Next steps"."""
        for kind, cue in reversed(self._cues.headings.items()):
            if (found := cue.search(self.normal)) and 4 * len(found[0]) >= len(self.text):
                return kind
        return None
