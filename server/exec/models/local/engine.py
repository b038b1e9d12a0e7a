"""Generating replies from a converted model."""

from collections.abc import Callable
from pathlib import Path

import ctranslate2

from ..provider import ModelError, Reply
from .chat_format import ChatFormat
from .messages import Job

_DEFAULT_CONTEXT_TOKENS = 4096
"""Memory use grows with the square of a prompt's length, so the user must ask for a longer context."""
_DEFAULT_REPLY_TOKENS = 1024
"""Small models can repeat themselves without end, and a CPU takes minutes to fill the context."""


class Engine:
    def __init__(self, model: str, folder: Path) -> None:
        self._model = model
        try:
            self._format = ChatFormat(folder)
            self._generator = ctranslate2.Generator(str(folder), device="cpu", compute_type="int8")
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(
                f"Cannot load {model} ({error}). Delete {folder}, and the next run makes it again."
            ) from error

    def reply(self, job: Job, watcher: Callable[[str], None]) -> Reply:
        written: list[int] = []

        def show(step: ctranslate2.GenerationStepResult) -> None:
            written.append(step.token_id)
            watcher(self._format.text(written))

        prompt = self._format.prompt(job.system, job.user)
        limit = min(job.num_predict or _DEFAULT_REPLY_TOKENS, self._room_after(prompt, job))
        end_ids = self._format.settings.end_token_ids
        if job.seed is not None:
            ctranslate2.set_random_seed(job.seed % 2**32)
        [result] = self._generator.generate_batch(
            [[str(token_id) for token_id in prompt]],
            include_prompt_in_result=False,
            max_length=limit,
            end_token=end_ids,
            return_end_token=True,
            sampling_topk=40 if job.temperature else 1,
            sampling_temperature=job.temperature or 1,
            callback=show if job.is_watched else None,
        )
        ids: list[int] = result.sequences_ids[0]
        has_ended = bool(ids) and ids[-1] in end_ids
        text = self._format.text(ids[:-1] if has_ended else ids)
        return Reply(
            text, "stop" if has_ended else "length", prompt_tokens=len(prompt), reply_tokens=len(ids)
        )

    def _room_after(self, prompt: list[int], job: Job) -> int:
        most = self._format.settings.context_tokens
        context = min(job.num_ctx or _DEFAULT_CONTEXT_TOKENS, most)
        if len(prompt) < context:
            return context - len(prompt)
        remedy = (
            f"raise `num_ctx` (up to {most})" if len(prompt) < most else ("use a model with a longer context")
        )
        raise ModelError(
            f"The prompt has {len(prompt)} tokens, and the context of {self._model} holds {context}. "
            f"Give it less text, split the text with `each`, or {remedy}."
        )
