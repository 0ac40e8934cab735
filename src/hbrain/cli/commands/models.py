"""models."""

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import fields
from hbrain.providers.downloads import spacy_model


def models(*, options: Options = DEFAULTS) -> None:
    from hbrain.providers import bert

    settings = options.settings()
    folders = {}
    if not settings.embeddings.configured:
        folders["embedder"] = bert.folder(settings.embedder, settings.models)
    folders["reranker"] = bert.folder(settings.reranker, settings.models)
    for role, name in (("parser_en", settings.parser_en), ("parser_zh", settings.parser_zh)):
        folders[role] = spacy_model(name, settings.models, settings.conda_channel)
    advice = f"\nAll are ready. For a machine with no network, copy {settings.models} and name it in HBRAIN_MODELS."
    options.show({role: str(folder) for role, folder in folders.items()}, lambda found: [fields(found), advice])
