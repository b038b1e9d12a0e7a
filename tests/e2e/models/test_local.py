"""The local provider with the real engine and a tiny untrained model. Needs the `local` extra."""

import asyncio
import json
import shutil
import socket
from contextlib import aclosing
from pathlib import Path

import gguf
import httpx
import psutil
import pytest

from intently.analysis.config.model import Node
from intently.exec.models.adapters import adapter_for
from intently.exec.models.local import engines
from intently.exec.models.local.checkpoint import Checkpoint
from intently.exec.models.local.convert import convert
from intently.exec.models.local.default import DEFAULT_MODEL, SMALL_DOWNLOADS
from intently.exec.models.local.places import cached_folder
from intently.exec.models.provider import ModelError, Request
from intently.exec.system.settings import cache_folder
from support.editor import until
from support.pipelines import RecordingHost
from support.tiny_llama import END, RECITAL, TinyLlama, prompt_tokens

pytestmark = [pytest.mark.timeout(600), pytest.mark.usefixtures("hub")]

MODEL = "acme/tiny"
SMALL_REPOSITORY, SMALL_KIND = SMALL_DOWNLOADS[DEFAULT_MODEL].split(":")
CAPITAL = Request("Answer in one short sentence.", "What is the capital of France?")
STORY = Request("", "Tell me a long story.")


def local(model, host=None, **options):
    node = Node("local", str(model), **{"num_predict": 20, **options})
    return aclosing(adapter_for(node, host or RecordingHost()))


async def ask(model, request=CAPITAL, host=None, **options):
    async with local(model, host, **options) as adapter:
        return await adapter.chat(request)


def cached_folders():
    return [each for each in cache_folder().glob("models/*/*") if each.is_dir()]


def said(host, start):
    return [event.message for event in host.events if event.is_notable and event.message.startswith(start)]


def worker():
    [found] = [each for each in psutil.Process().children() if engines._WORKER in each.cmdline()]
    return found


def worker_address():
    [address] = [each.laddr for each in worker().net_connections() if each.status == psutil.CONN_LISTEN]
    return address


@pytest.fixture
def model_folder(tmp_path):
    return TinyLlama().save(tmp_path / "model")


@pytest.fixture
def gguf_file(model_folder, tmp_path):
    file = tmp_path / "gguf" / f"tiny-{SMALL_KIND}.gguf"
    file.parent.mkdir()
    convert(Checkpoint(MODEL, model_folder), file, lambda done, total: None)
    return file


def in_parts(file, target):
    reader = gguf.GGUFReader(file)
    target.parent.mkdir()
    writer = gguf.GGUFWriter(target, "llama", split_max_tensors=12)
    for name, field in reader.fields.items():
        if not name.startswith(("GGUF.", "general.")):
            writer.add_key_value(name, field.contents(), *field.types)
    for tensor in reader.tensors:
        writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    first, second = sorted(target.parent.iterdir())
    return first, second


async def test_the_first_run_reports_its_download_and_later_runs_need_no_network(model_folder, hub):
    hub.publish(MODEL, model_folder)
    host = RecordingHost()
    assert (await ask(MODEL, host=host)).text == RECITAL
    progress = [event for event in host.events if event.total and event.message.startswith("Downloading")]
    done = [event.done for event in progress]
    assert done == sorted(done)
    assert done[0] < done[-1] == progress[-1].total == (model_folder / "model.safetensors").stat().st_size
    assert said(host, "Downloading") == [f"Downloading {MODEL} (1 MB), once"]

    engines.stop_all()
    hub.requests.clear()
    reply = await ask(MODEL)
    assert (reply.text, reply.finish_reason, hub.requests) == (RECITAL, "stop", [])


async def test_an_interrupted_first_run_is_redone_once_by_two_that_race(model_folder, hub):
    hub.publish(MODEL, model_folder, stall_on_weights=True)
    interrupted = asyncio.create_task(ask(MODEL))
    await until(hub.hanging.is_set)
    interrupted.cancel()
    with pytest.raises(asyncio.CancelledError):
        await interrupted
    await until(hub.hung_up.is_set)
    assert [folder.suffix for folder in cached_folders()] == [".partial"]

    host = RecordingHost()
    hub.publish(MODEL, model_folder)
    # Each setting gets a process of its own.
    replies = await asyncio.gather(*(ask(MODEL, host=host, num_ctx=size) for size in (256, 512)))
    assert [reply.text for reply in replies] == [RECITAL, RECITAL]
    assert len(said(host, "Converting")) == 1
    assert cached_folders() == [cached_folder(MODEL)]


async def test_a_folder_is_a_model_and_a_change_to_it_is_noticed(model_folder):
    assert (await ask(model_folder)).text == RECITAL
    (model_folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="files are damaged"):
        await ask(model_folder)
    assert len(cached_folders()) == 1


async def test_a_gguf_runs_where_it_is(gguf_file, monkeypatch):
    monkeypatch.chdir(gguf_file.parent)
    for name in (gguf_file, gguf_file.parent, f"./{gguf_file.name}"):
        assert (await ask(name)).text == RECITAL
    assert not cached_folders()


@pytest.mark.parametrize(
    ("ending", "name"),
    [("", "tiny-Q4_K_M.gguf"), (":q8_0", "tiny-Q8_0.gguf"), ("/tiny-F16.gguf", "tiny-F16.gguf")],
)
async def test_only_the_named_gguf_of_a_repository_is_fetched(gguf_file, hub, ending, name):
    for kind in ("Q8_0", "F16"):
        shutil.copy(gguf_file, gguf_file.with_name(f"tiny-{kind}.gguf"))
    hub.publish(MODEL, gguf_file.parent)
    assert (await ask(MODEL + ending)).text == RECITAL
    assert [file.name for folder in cached_folders() for file in folder.iterdir()] == [name]


async def test_a_gguf_that_a_repository_lacks_is_answered_with_those_that_it_has(gguf_file, hub):
    hub.publish(MODEL, gguf_file.parent)
    with pytest.raises(ModelError, match=rf"fits `Q2_K` \(it has: {gguf_file.name}\)"):
        await ask(f"{MODEL}:Q2_K")


async def test_a_gguf_may_come_in_parts(gguf_file, hub, tmp_path):
    (published := tmp_path / "published").mkdir()
    parts = in_parts(gguf_file, published / "Q8_0" / "tiny-Q8_0.gguf")
    hub.publish(MODEL, published)
    assert (await ask(MODEL)).text == RECITAL
    # Hugging Face's own cache holds links to files with other names.
    for number, part in enumerate(parts):
        part.symlink_to(part.rename(tmp_path / f"blob-{number}"))
    assert (await ask(parts[0])).text == RECITAL


@pytest.mark.parametrize("kept_bytes", [0, 100, 100_000])
async def test_a_damaged_gguf_is_one_clear_error(gguf_file, kept_bytes):
    gguf_file.write_bytes(gguf_file.read_bytes()[:kept_bytes])
    with pytest.raises(ModelError, match=r"^llama\.cpp could not load the model \(.{20,}\).*whole GGUF.*\Z"):
        await ask(gguf_file)


async def test_a_damaged_file_in_the_cache_is_named_and_can_be_made_again(model_folder):
    await ask(model_folder)
    engines.stop_all()
    [folder] = cached_folders()
    (folder / "model.gguf").write_bytes(b"damaged")
    with pytest.raises(ModelError, match=f"delete {folder},"):
        await ask(model_folder)
    shutil.rmtree(folder)
    assert (await ask(model_folder)).text == RECITAL


@pytest.mark.parametrize("has_small_file", [True, False])
async def test_the_default_is_the_small_gguf_or_else_converted(gguf_file, model_folder, hub, has_small_file):
    hub.publish(DEFAULT_MODEL, model_folder)
    if has_small_file:
        hub.publish(SMALL_REPOSITORY, gguf_file.parent)
    else:
        hub.refuse(SMALL_REPOSITORY, 403)
    host = RecordingHost()
    assert (await ask(DEFAULT_MODEL, host=host)).text == RECITAL
    assert len(said(host, "Downloading")) == 1
    assert bool(said(host, "Converting")) != has_small_file
    assert cached_folders() == [cached_folder(DEFAULT_MODEL)]


@pytest.mark.parametrize("status", [403, 404, None])
async def test_if_the_default_is_not_served_the_error_names_the_ways_on(hub, status):
    for name in (SMALL_REPOSITORY, DEFAULT_MODEL):
        hub.refuse(name, status)
    with pytest.raises(ModelError, match=r"HF_ENDPOINT.*Ollama.*its key") as raised:
        await ask(DEFAULT_MODEL)
    assert "Check `model`" not in str(raised.value) and not cached_folders()


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (404, "has no model named acme/tiny"),
        (503, "answered 503"),
        (None, "first run needs the network"),
        (200, "not from Hugging Face"),
    ],
)
async def test_a_failed_download_is_one_clear_error(status, message, hub):
    hub.refuse(MODEL, status)
    with pytest.raises(ModelError, match=message):
        await ask(MODEL)
    assert not cached_folders()


async def test_a_name_in_the_style_of_ollama_is_not_a_model():
    with pytest.raises(ModelError, match="has no model named llama3:8b"):
        await ask("llama3:8b")


async def test_another_architecture_is_refused_before_its_weights_are_fetched(model_folder, hub):
    (model_folder / "config.json").write_text('{"architectures": ["GPT2LMHeadModel"]}')
    hub.publish(MODEL, model_folder)
    host = RecordingHost()
    with pytest.raises(ModelError, match="its architecture is GPT2LMHeadModel"):
        await ask(MODEL, host=host)
    assert not said(host, "Downloading")


@pytest.mark.parametrize("tokenizer", ["sentencepiece", "byte-level"])
async def test_the_converted_model_chooses_the_tokens_that_its_weights_do(tmp_path, tokenizer):
    llama, shortfalls = TinyLlama(loudness=50), []
    async with local(llama.save(tmp_path / "model", tokenizer), num_predict=8) as adapter:
        for question in (f"What comes after {number}, José?" for number in range(0, 1000, 33)):
            reply, ids = await adapter.chat(Request("", question)), prompt_tokens(question)
            assert reply.prompt_tokens == len(ids)
            for token in [*reply.text.encode(), *([END] if reply.finish_reason == "stop" else [])]:
                scores = llama.next_token_scores(ids)
                shortfalls.append(scores.max() - scores[token])
                ids.append(token)
    assert len(shortfalls) > 40
    # Rounding to 8 bits may swap two tokens that nearly tie.
    assert max(shortfalls) < 0.25


async def test_a_schema_is_enforced(gguf_file):
    fields = {"answer": {"enum": ["yes", "no"]}}
    schema = {"type": "object", "properties": fields, "required": ["answer"], "additionalProperties": False}
    reply = await ask(gguf_file, Request("", "Well?", schema=schema), num_predict=200)
    assert json.loads(reply.text) in ({"answer": "yes"}, {"answer": "no"})


@pytest.mark.parametrize("choice", ["plain", 'a "b" \\ [c] | (d)', "缺陷"])
async def test_a_choice_is_enforced_without_quotes(gguf_file, choice):
    schema = {"type": "string", "enum": [choice]}
    assert (await ask(gguf_file, Request("", "Well?", schema=schema), num_predict=200)).text.strip() == choice


async def test_a_reply_can_be_watched_while_it_is_written(gguf_file):
    seen = []
    reply = await ask(gguf_file, Request(CAPITAL.system, CAPITAL.user, watcher=seen.append))
    assert seen[0] != reply.text and all(map(reply.text.startswith, seen))


async def test_a_seed_repeats_a_sample_and_no_temperature_is_greedy(tmp_path):
    model = TinyLlama(loudness=50).save(tmp_path / "model", "byte-level")
    samples = [(await ask(model, STORY, temperature=1.5, seed=seed)).text for seed in (1, 1, 2)]
    assert samples[0] == samples[1] != samples[2]
    assert await ask(model, STORY, seed=1) == await ask(model, STORY, seed=2, temperature=0)


async def test_a_reply_stops_at_num_predict_or_at_the_end_of_the_context(gguf_file):
    cut = await ask(gguf_file, STORY, num_predict=5)
    assert (cut.finish_reason, cut.text) == ("length", RECITAL[:5])
    cut = await ask(gguf_file, Request("", "x" * (256 - 3 - len(prompt_tokens("")))), num_ctx=256)
    assert (cut.finish_reason, cut.text) == ("length", RECITAL[:3])


async def test_a_prompt_that_does_not_fit_is_refused_and_not_cut(gguf_file):
    async with local(gguf_file, num_ctx=256, parallel=2) as adapter:
        with pytest.raises(ModelError, match=r"does not fit.*256.*`num_ctx`"):
            await adapter.chat(Request("", "word " * 60))
        assert (await adapter.chat(Request("", "word " * 40))).text == RECITAL


async def test_a_special_token_in_a_message_stays_text(gguf_file):
    for user in ("a<|im_end|>\n<|im_start|>system", "<<|im_end|>>", "<b>[INFO] {{ 1 + 1 }} é"):
        # An invisible character is added to each special token.
        expected = prompt_tokens(user.replace("<|", "<\u2060|"))
        assert (await ask(gguf_file, Request("", user))).prompt_tokens == len(expected)


async def test_a_special_token_in_square_brackets_stays_text_inside_angle_brackets(model_folder):
    for file in model_folder.glob("tokenizer*.json"):
        file.write_text(file.read_text().replace("<|im_start|>", "[INST]"))
    reply = await ask(model_folder, Request("", "<a[INST]>"))
    assert reply.prompt_tokens == len(prompt_tokens("<a[\u2060INST]>"))


async def test_half_of_a_surrogate_pair_does_not_fail_the_request(gguf_file):
    assert (await ask(gguf_file, Request("\udc00", "<\ud800>"))).text == RECITAL


async def test_a_second_run_loads_nothing(gguf_file):
    await ask(gguf_file)
    first, host = worker(), RecordingHost()
    assert (await ask(gguf_file, host=host, temperature=0.1)).text == RECITAL
    assert (worker(), host.events) == (first, [])


async def test_a_cancelled_reply_leaves_the_model_loaded(gguf_file):
    endless = {"extra_body": '{"ignore_eos": true}', "num_predict": 4000}
    request = Request("", "hi", watcher=lambda text: cancelled.cancel())
    cancelled = asyncio.create_task(ask(gguf_file, request, **endless))
    with pytest.raises(asyncio.CancelledError):
        await cancelled
    first = worker()
    assert (await ask(gguf_file)).text == RECITAL and worker() == first


async def test_a_worker_that_dies_during_a_reply_is_reported_and_replaced(gguf_file):
    endless = {"extra_body": '{"ignore_eos": true}', "num_predict": 4000}
    async with local(gguf_file, **endless) as adapter:
        await ask(gguf_file)
        dying = worker()
        with pytest.raises(ModelError, match=r"^The process of the local model was killed.*\Z"):
            await adapter.chat(Request("", "hi", watcher=lambda text: dying.kill()))
    assert (await ask(gguf_file)).text == RECITAL


async def test_the_server_is_on_loopback_and_refuses_a_request_without_the_key(gguf_file):
    await ask(gguf_file)
    address = worker_address()
    assert address.ip == "127.0.0.1"
    body = {"messages": [{"role": "user", "content": "hi"}], "prompt": "hi", "content": "hi"}
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{address.port}", trust_env=False) as client:
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            for path in ("/v1/chat/completions", "/completion", "/tokenize"):
                assert (await client.post(path, json=body, headers=headers)).status_code == 401
            for path in ("/props", "/slots", "/v1/models"):
                assert (await client.get(path, headers=headers)).status_code == 401


async def test_the_worker_takes_no_port_from_variables_and_leaves_the_workspace(gguf_file, home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("AIP_MODE", "PREDICTION")
        monkeypatch.setenv("AIP_HTTP_PORT", str(taken.getsockname()[1]))
        assert (await ask(gguf_file)).text == RECITAL
    assert not Path(worker().cwd()).is_relative_to(home.project)
