"""Writes a checkpoint's tokenizer and chat template into a GGUF file."""

import json
import re
from typing import Any

import gguf

from ....analysis.messages import tr
from .checkpoint import TOKENIZER, Checkpoint

_Type = gguf.TokenType
# llama.cpp knows each way of splitting text by a name. A part of the settings tells them apart.
_SPLITTERS = {r"\\p{N}{1,3}": "smaug-bpe", '"Digits"': "smollm", r"\\p{N}|": "qwen2"}


def _type_of(token: str, added: dict[str, bool], has_byte_tokens: bool) -> _Type:
    if token in added:
        return _Type.CONTROL if added[token] else _Type.USER_DEFINED
    return _Type.BYTE if has_byte_tokens and re.fullmatch(r"<0x[0-9A-F]{2}>", token) else _Type.NORMAL


def add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    tokenizer: dict[str, Any] = checkpoint.read_json(TOKENIZER)
    model, added_tokens = tokenizer["model"], tokenizer.get("added_tokens", [])
    if model.get("type", "BPE") != "BPE":
        raise checkpoint.unusable(tr("its tokenizer is of the kind {kind}", kind=model["type"]))
    ids = model["vocab"] | {token["content"]: token["id"] for token in added_tokens}
    added = {token["content"]: token["special"] for token in added_tokens}
    by_id = {token_id: token for token, token_id in ids.items()}
    tokens = [by_id.get(number, f"[PAD{number}]") for number in range(checkpoint.config["vocab_size"])]
    merges = [merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"]]
    has_byte_tokens = bool(model.get("byte_fallback"))
    writer.add_token_list(tokens)
    writer.add_token_types(
        [_type_of(one, added, has_byte_tokens) if one in ids else _Type.UNUSED for one in tokens]
    )
    if has_byte_tokens:
        # SentencePiece makes the merge with the highest score first.
        ranks = {"".join(merge): rank for rank, merge in reversed(list(enumerate(merges)))}
        writer.add_tokenizer_model("llama")
        writer.add_token_scores([-float(ranks.get(token, len(merges))) for token in tokens])
        writer.add_add_space_prefix(bool(tokenizer.get("normalizer") or tokenizer.get("pre_tokenizer")))
    else:
        splitting = json.dumps(tokenizer.get("pre_tokenizer"))
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(
            next((name for part, name in _SPLITTERS.items() if part in splitting), "gpt-2")
        )
        writer.add_token_merges([" ".join(merge) for merge in merges])
    start, end = (ids.get(checkpoint.special_token(name)) for name in ("bos_token", "eos_token"))
    ends = list(dict.fromkeys([*([] if end is None else [end]), *sorted(checkpoint.end_token_ids)]))
    if not ends:
        raise checkpoint.unusable(tr("it names no token that ends a reply"))
    for add, token_id in zip(
        (writer.add_eos_token_id, writer.add_eot_token_id, writer.add_eom_token_id), ends, strict=False
    ):
        add(token_id)
    writer.add_bos_token_id(ends[0] if start is None else start)
    # The chat template writes the first token itself, if the model wants one.
    writer.add_add_bos_token(False)
    writer.add_chat_template(checkpoint.chat_template)
