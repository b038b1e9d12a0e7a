"""Which files make a local model, and which models are refused before their weights are read."""

import json

import pytest

from intently.exec.models.local.checkpoint import Checkpoint
from intently.exec.models.local.gguf_names import chosen_files, split_name
from intently.exec.models.local.places import cached_folder, written_path
from intently.exec.models.provider import ModelError

PARTS = ["Q6_K/m-Q6_K-00001-of-00002.gguf", "Q6_K/m-Q6_K-00002-of-00002.gguf"]
FILES = [
    *reversed(PARTS),
    "README.md",
    "a-mmproj-Q4_K_M.gguf",
    "imatrix.gguf",
    "big-m-Q8_0.gguf",
    "m-BF16.gguf",
    "m-F16.gguf",
    "m-IQ3_S-imatrix.gguf",
    "m-Q4_K_M.gguf",
    "m-Q6_K_L.gguf",
    "m-Q8_0.gguf",
]


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        ("acme/m", ["m-Q4_K_M.gguf"]),
        ("acme/m:f16", ["m-F16.gguf"]),
        ("acme/m:Q6_K", PARTS),
        ("acme/m:IQ3_S", ["m-IQ3_S-imatrix.gguf"]),
        ("acme/m/m-Q8_0.gguf", ["m-Q8_0.gguf"]),
        (f"acme/m/{PARTS[1]}", PARTS),
        ("acme/m:Q4", []),
        ("acme/m:(", []),
    ],
)
def test_a_name_chooses_the_files_of_one_model(name, chosen):
    repository, wanted = split_name(name)
    assert (repository, chosen_files(FILES, wanted)) == ("acme/m", chosen)


def test_a_file_with_no_known_mark_is_chosen_last():
    assert chosen_files(["imatrix.gguf", "mmproj.gguf", "model.gguf"], "") == ["model.gguf"]


def test_a_folder_of_the_workspace_cannot_replace_a_named_model(home):
    folder = home.file("acme/model/model.gguf", "").parent
    assert (written_path("acme/model"), written_path("./acme/model")) == (None, folder)


def test_a_path_that_cannot_be_read_is_a_clear_error(tmp_path):
    with pytest.raises(ModelError, match="no file or folder"):
        cached_folder(str(tmp_path / "absent.gguf"))
    (tmp_path / "model.gguf").symlink_to("absent.gguf")
    with pytest.raises(ModelError, match=r"Cannot read .*model\.gguf"):
        cached_folder(str(tmp_path))


def checkpoint_in(folder, config=(), files=()):
    contents = {
        "config.json": {"architectures": ["LlamaForCausalLM"], "eos_token_id": 2, **dict(config)},
        "tokenizer_config.json": {"chat_template": "inline", "eos_token": {"content": "</s>"}},
        "tokenizer.json": {},
        **dict(files),
    }
    for name, content in contents.items():
        if content is not None:
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return Checkpoint("acme/model", folder)


@pytest.mark.parametrize(
    ("config", "files", "reason"),
    [
        ({"architectures": ["GPT2LMHeadModel"]}, {}, "its architecture is GPT2LMHeadModel"),
        ({"quantization_config": {"bits": 4}}, {}, "already quantised"),
        ({"attention_bias": True}, {}, "biases"),
        ({"hidden_act": "gelu"}, {}, "activation is gelu"),
        ({"rope_scaling": {"type": "yarn"}}, {}, "yarn"),
        ({}, {"config.json": None}, "no config.json"),
        ({}, {"config.json": "{"}, "not valid JSON"),
        ({}, {"config.json": []}, "not a JSON object"),
        ({}, {"tokenizer.json": None}, "no tokenizer.json"),
        ({}, {"tokenizer_config.json": {}}, "no chat template"),
    ],
)
def test_a_model_that_cannot_run_is_refused_from_its_settings(tmp_path, config, files, reason):
    with pytest.raises(ModelError, match=rf"cannot convert acme/model: .*{reason}.*GGUF"):
        checkpoint_in(tmp_path, config, files)


def test_settings_are_read_from_the_newer_layout_too(tmp_path):
    shards = {"a": "2.safetensors", "b": "1.safetensors", "c": "2.safetensors"}
    checkpoint = checkpoint_in(
        tmp_path,
        {"rope_parameters": {"rope_type": "default", "rope_theta": 500}},
        {
            "chat_template.jinja": "separate",
            "generation_config.json": {"eos_token_id": [3, 4]},
            "model.safetensors.index.json": {"weight_map": shards},
        },
    )
    assert checkpoint.chat_template == "separate"
    assert checkpoint.rope["rope_theta"] == 500
    assert checkpoint.end_token_ids == {2, 3, 4}
    assert checkpoint.special_token("eos_token") == "</s>"
    assert checkpoint.weight_files == ["1.safetensors", "2.safetensors"]


@pytest.mark.parametrize("shard", ["../other.safetensors", "pytorch_model.bin"])
def test_an_index_may_name_only_safetensors_files_beside_it(tmp_path, shard):
    checkpoint = checkpoint_in(tmp_path, files={"model.safetensors.index.json": {"weight_map": {"a": shard}}})
    with pytest.raises(ModelError, match="other than safetensors"):
        _ = checkpoint.weight_files
