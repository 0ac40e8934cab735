"""What a `Memory` reports about its use of an LLM."""

from hbrain.domain.results import Result


class Estimate(Result):
    """What reading some documents with the LLM would cost, without retries or the tokens that a model thinks in."""

    documents: int = 0
    passages: int = 0
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
