"""Convert a BERT-family model from safetensors to int8 CTranslate2, with no torch."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from hbrain.errors import ModelError
from hbrain.providers.downloads import cached, download_encoder

_HEAD = ("pooler.dense", "classifier")


class Recipe(msgspec.Struct, frozen=True):
    """How a model's authors turn its token states into one vector."""

    pooling: Literal["mean", "first"]
    max_tokens: int
    query_prefix: str
    text_prefix: str

    @classmethod
    def load(cls, converted: Path) -> "Recipe":
        return msgspec.json.decode((converted / "recipe.json").read_bytes(), type=cls)


def folder(name: str, models: Path) -> Path:
    """The converted model, from a Hugging Face name or the absolute path of a folder."""

    def fill(target: Path) -> None:
        source = Path(name)
        if not source.is_absolute():
            source = target.with_name("source")
            download_encoder(name, source)
        convert(name, source, target)

    return cached(models / re.sub(r"[^\w.-]+", "--", name), name, fill)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def convert(name: str, source: Path, target: Path) -> None:
    """Write to `target` all that is needed to run the sentence encoder or the cross-encoder in `source`."""
    from safetensors.numpy import load_file

    config = _json(source / "config.json")
    if config.get("model_type") != "bert" or not (source / "model.safetensors").exists():
        raise ModelError(f"The model {name} is not a BERT-family model with safetensors weights")
    weights = {key.removeprefix("bert."): array for key, array in load_file(source / "model.safetensors").items()}
    pairs = "classifier.weight" in weights
    _specification(config, weights, pairs=pairs).save(str(target))
    if pairs:
        np.savez(target / "head.npz", *(weights[f"{part}.{kind}"] for part in _HEAD for kind in ("weight", "bias")))
    shutil.copy(source / "tokenizer.json", target)
    (target / "recipe.json").write_bytes(msgspec.json.encode(_recipe(name, source, config)))


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _recipe(name: str, source: Path, config: dict[str, Any]) -> Recipe:
    # The E5 models need prefixes, but name them only in their model cards.
    prompts = {"query": "query: ", "passage": "passage: "} if "e5-" in Path(name).name else {}
    prompts |= _json(source / "config_sentence_transformers.json").get("prompts", {})
    return Recipe(
        pooling="first" if _json(source / "1_Pooling/config.json").get("pooling_mode_cls_token") else "mean",
        max_tokens=_json(source / "sentence_bert_config.json").get("max_seq_length", config["max_position_embeddings"]),
        query_prefix=prompts.get("query", ""),
        text_prefix=prompts.get("passage", prompts.get("document", "")),
    )


def _specification(config: dict[str, Any], weights: dict[str, Any], *, pairs: bool) -> Any:
    from ctranslate2.specs import common_spec, transformer_spec

    encoder = transformer_spec.TransformerEncoderSpec(
        num_layers=config["num_hidden_layers"],
        num_heads=config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2 if pairs else 1,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    positions, segments = (weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("position", "token_type"))
    if pairs:
        encoder.embeddings[1].weight = segments
    # In a lone text every token is of segment 0, so that segment's vector folds into the positions.
    encoder.position_encodings.encodings = positions if pairs else positions + segments[0]
    norms = {"embeddings.LayerNorm": encoder.layernorm_embedding}
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}."
        norms[f"{at}attention.output.LayerNorm"] = layer.self_attention.layer_norm
        norms[f"{at}output.LayerNorm"] = layer.ffn.layer_norm
        for linear, parts in (
            (layer.self_attention.linear[0], ["attention.self.query", "attention.self.key", "attention.self.value"]),
            (layer.self_attention.linear[1], ["attention.output.dense"]),
            (layer.ffn.linear_0, ["intermediate.dense"]),
            (layer.ffn.linear_1, ["output.dense"]),
        ):
            linear.weight, linear.bias = (
                np.concatenate([weights[f"{at}{part}.{kind}"] for part in parts]) for kind in ("weight", "bias")
            )
    for key, norm in norms.items():
        norm.gamma, norm.beta = weights[f"{key}.weight"], weights[f"{key}.bias"]

    model = transformer_spec.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    model.config.unk_token = "0"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    return model
