"""Convert SmolLM2 from safetensors to an 8-bit GGUF file for llama.cpp, with no torch."""

import json
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
import safetensors

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def convert(source: Path, target: Path) -> None:
    writer = gguf.GGUFWriter(target, "llama")
    config = _json(source / "config.json")
    _describe_shape(writer, config)
    _describe_tokenizer(writer, config, source)
    layer_names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _weights(source / "model.safetensors"):
        if ".q_proj." in name or ".k_proj." in name:
            weights = _interleaved(weights, config["hidden_size"] // config["num_attention_heads"])
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim > 1 else gguf.GGMLQuantizationType.F32
        stored_as = layer_names.get_name(name.removesuffix(".weight")) + ".weight"
        writer.add_tensor(stored_as, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _json(path: Path) -> dict:
    return json.loads(path.read_bytes())


def _describe_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    for key, add in {
        "num_hidden_layers": writer.add_block_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "max_position_embeddings": writer.add_context_length,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
    }.items():
        add(config[key])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict, source: Path) -> None:
    tokenizer = _json(source / "tokenizer.json")
    spelled = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(spelled)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([spelled[number] for number in range(len(spelled))])
    writer.add_token_types(kinds)
    gguf.SpecialVocab(source, load_merges=True, n_vocab=config["vocab_size"]).add_to_gguf(writer, quiet=True)


def _weights(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    for name, tensor in safetensors.deserialize(path.read_bytes()):
        raw = np.frombuffer(tensor["data"], np.uint8).reshape(*tensor["shape"][:-1], -1)
        yield name, gguf.dequantize(raw, gguf.GGMLQuantizationType.BF16)


def _interleaved(weights: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates a head's row i with row i + half. llama.cpp rotates neighbouring rows."""
    head, row = np.divmod(np.arange(len(weights)), head_size)
    return weights[head * head_size + row // 2 + row % 2 * (head_size // 2)]
