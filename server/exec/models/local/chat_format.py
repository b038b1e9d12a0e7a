"""Turning a system and a user message into the tokens that a model was trained on, and tokens into text."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NoReturn, Self

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import CompiledTokenizer, Tokenizer

from ....analysis.text import with_pairs_joined
from ..provider import ModelError
from .checkpoint import TOKENIZER

_SETTINGS = "chat.json"
# Private-use characters stand in for the messages while the template runs.
_SYSTEM, _USER = "\ue000", "\ue001"


@dataclass(frozen=True)
class ChatSettings:
    template: str
    bos_token: str
    eos_token: str
    end_token_ids: list[int]
    context_tokens: int

    def save(self, folder: Path) -> None:
        (folder / _SETTINGS).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _SETTINGS).read_bytes()))


class ChatFormat:
    def __init__(self, folder: Path) -> None:
        self.settings = ChatSettings.load(folder)
        self._tokenizer = read_tokenizer(folder)
        self._special_ids = {
            token.content: token_id
            for token_id, token in self._tokenizer.added_tokens.items()
            if token.special
        }
        longest_first = sorted(self._special_ids, key=len, reverse=True)
        self._special_token = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")

    def prompt(self, system: str, user: str) -> list[int]:
        """Returns the prompt's tokens.

        Only the template can add special tokens. If a message contains the spelling of one, it stays text.
        """
        messages = {ord(_SYSTEM): with_pairs_joined(system), ord(_USER): with_pairs_joined(user)}
        ids: list[int] = []
        for piece in self._special_token.split(self._frame(has_system=bool(system))):
            if piece in self._special_ids:
                ids.append(self._special_ids[piece])
            elif piece:
                ids += self._encode_as_text(piece.translate(messages))
        return ids

    def text(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids, skip_special_tokens=True)

    def _encode_as_text(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        )
        return list(encoding.ids)

    def _frame(self, *, has_system: bool) -> str:
        # The template is untrusted code.
        sandbox = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        messages = [{"role": "system", "content": _SYSTEM}] if has_system else []
        try:
            frame = sandbox.from_string(self.settings.template).render(
                messages=[*messages, {"role": "user", "content": _USER}],
                add_generation_prompt=True,
                bos_token=self.settings.bos_token,
                eos_token=self.settings.eos_token,
                raise_exception=_refuse,
            )
            if _USER not in frame or (has_system and _SYSTEM not in frame):
                _refuse("it leaves a message out")
        except TemplateError as error:
            raise ModelError(f"The model's chat template failed: {error}. Choose another model.") from error
        return frame


def read_tokenizer(folder: Path) -> CompiledTokenizer:
    return Tokenizer.from_str((folder / TOKENIZER).read_text(encoding="utf-8")).compile()


def _refuse(reason: str) -> NoReturn:
    raise TemplateError(reason)
