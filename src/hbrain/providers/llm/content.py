"""Tell a reply's real content from the thinking and the code fence around it."""

import re

_OPENING = re.compile("<think(?:ing)?>")
_CLOSING = re.compile("</think(?:ing)?>")
_THOUGHT = re.compile(rf"{_OPENING.pattern}.*?(?:{_CLOSING.pattern}|\Z)|{_CLOSING.pattern}", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?\s*([\[{].*)```", re.DOTALL | re.IGNORECASE)
_FENCE = re.compile(r"\s*```\w*\n")
_UNDECIDED = re.compile(r"[\s`]*(?:</?[a-z]{0,8})?\Z")


def without_thoughts(reply: str) -> str:
    """Some chat templates write the opening tag themselves, so a closing tag alone ends a thought too."""
    opening, closing = _OPENING.search(reply), _CLOSING.search(reply)
    if closing and not (opening and opening.start() < closing.start()):
        reply = reply[closing.end() :]
    return _THOUGHT.sub("", reply).strip()


def json_in(reply: str) -> str:
    content = without_thoughts(reply)
    fenced = None if content.startswith(("{", "[")) else _FENCED.search(content)
    return fenced[1] if fenced else content


def one_line(text: str) -> str:
    """Without the control characters that a model may emit, and a terminal obey."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


class StreamedContent:
    """Passes on the real content of a reply that arrives in chunks.

    Text before a lone closing tag is a thought, yet looks like content until the tag comes. So nothing is passed on
    until the content is seen to begin with `opening`, or else until the reply ends.
    """

    def __init__(self, opening: re.Pattern[str]) -> None:
        self._opening = opening
        self.restart()

    def restart(self) -> None:
        self._held = ""
        self._begun = self._fenced = False

    def feed(self, chunk: str) -> str:
        self._held += chunk
        if not self._begun:
            if not self._opening.match(self._unfenced(without_thoughts(self._held))):
                return ""
            self._begin()
        return self._release()

    def finish(self) -> str:
        if not self._begun:
            self._begin()
        rest = _THOUGHT.sub("", self._held).rstrip()
        return rest.removesuffix("```").rstrip() if self._fenced else rest

    def _begin(self) -> None:
        if (closing := _CLOSING.search(self._held)) and not _OPENING.search(self._held, 0, closing.start()):
            self._held = self._held[closing.end() :]
        self._held = self._held.lstrip()
        while thought := _THOUGHT.match(self._held):
            self._held = self._held[thought.end() :].lstrip()
        self._begun, self._fenced = True, bool(_FENCE.match(self._held))
        self._held = self._unfenced(self._held)

    def _release(self) -> str:
        """All but an unfinished thought, and an ending that may become a tag or the closing fence."""
        text, unfinished = self._held, ""
        thoughts = list(_THOUGHT.finditer(text))
        if thoughts and not _CLOSING.search(thoughts[-1][0]):
            text, unfinished = text[: thoughts[-1].start()], thoughts[-1][0]
        text = _THOUGHT.sub("", text)
        decided = _UNDECIDED.sub("", text, count=1)
        self._held = text[len(decided) :] + unfinished
        return decided

    @staticmethod
    def _unfenced(text: str) -> str:
        fence = _FENCE.match(text)
        return text[fence.end() :].lstrip() if fence else text
