"""Shows a run's events: as bars on a terminal, as occasional lines elsewhere, or as `json` records."""

import time
from typing import TYPE_CHECKING, NoReturn

from ..analysis.messages import english, joined, tr
from ..analysis.text import counted, printable
from ..exec.host import Event, Exchange, ItemDone, StepStarted
from ..exec.models.provider import Activity
from ..exec.pace import Pace
from . import streams
from .output import Output

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 2
_ITEMS_LAYOUT = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}{postfix}]"


def duration(seconds: float) -> str:
    return f"{seconds:.2f}s"


def _on_bar(text: str) -> str:
    """tqdm writes to the terminal itself."""
    return text and printable(streams.for_display(text))


class Progress:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._has_bars = (
            streams.is_terminal("stderr") and output.shows("info") and output.mode in ("cli", "plain")
        )
        self._bar: tqdm[NoReturn] | None = None
        self._step: StepStarted | None = None
        self._done = 0
        self._pace = Pace()
        self._pace_remarks: list[str] = []
        self._lasting_remark = ""
        self._is_downloading = False
        self._last_line_at = time.monotonic()

    def report(self, event: Event) -> None:
        if isinstance(event, Exchange):
            self._exchange(event)
        elif self._output.mode == "json":
            if isinstance(event, StepStarted):
                self._output.record(
                    "progress", {"tag": event.step, "run": "val" if event.run == "value" else event.run}
                )
        elif isinstance(event, StepStarted):
            self.clear()
            self._step, self._done, self._lasting_remark = event, 0, ""
            self._pace, self._pace_remarks = Pace(), []
            is_verbose = self._output.mode == "tracing"
            self._output.log(
                "info" if is_verbose else "debug",
                tr(
                    "{step}: {run}, {items}",
                    step=event.step,
                    run=event.run,
                    items=counted(event.items, "item"),
                ),
            )
            self._show_step()
        elif isinstance(event, ItemDone):
            self._done, self._pace_remarks = event.done, self._pace.remarks(event)
            self._show_step()
        elif isinstance(event, Activity):
            self._activity(event)

    def _exchange(self, event: Exchange) -> None:
        took = duration(event.seconds)
        if self._output.mode == "json":
            value = {"role": event.role, "model": event.model, "duration": took, "tokens": event.tokens or 0}
            self._output.record("progress", {**value, "image": event.has_image})
        if self._output.shows("debug"):
            self.clear()
            self._output.log(
                "debug",
                tr(
                    "{model} answered in {took}, {tokens} tokens"
                    if event.tokens
                    else "{model} answered in {took}, uncounted tokens",
                    model=event.model,
                    took=took,
                    tokens=event.tokens,
                ),
            )
            self._output.log(
                "trace",
                tr(
                    "--- prompt\n{prompt}\n--- reply\n{reply}",
                    prompt=english(event.prompt),
                    reply=event.reply,
                ),
            )

    def _show_step(self, remark: str = "") -> None:
        step = self._step
        if step is None or step.run == "value":
            return
        remarks = [*self._pace_remarks, *filter(None, [remark or self._lasting_remark])]
        if self._has_bars:
            if self._bar is None or self._is_downloading:
                layout = _ITEMS_LAYOUT if step.items > 1 else "{desc} [{elapsed}{postfix}]"
                self._open(step.label + f" ({step.run})", step.items, layout, is_download=False)
            assert self._bar is not None
            self._bar.set_postfix_str(_on_bar(joined(tr(", "), remarks)), refresh=bool(remark))
            self._bar.update(self._done - self._bar.n)
        elif step.items > 1:
            self._line(joined(tr(", "), [step.label + f": {self._done}/{step.items}", *remarks]))

    def _activity(self, activity: Activity) -> None:
        if activity.total and activity.done is not None and self._has_bars:
            if self._bar is None or not self._is_downloading or self._bar.total != activity.total:
                self._open(activity.message, activity.total, None, is_download=True)
            assert self._bar is not None
            self._bar.update(activity.done - self._bar.n)
        elif activity.total and activity.done is not None:
            self._line(activity.message + f": {activity.done * 100 // activity.total}%")
        elif activity.is_lasting:
            self._lasting_remark = activity.message
            self._show_step()
        elif activity.is_notable:
            self.clear()
            self._output.note(activity.message)
            self._show_step()
        elif self._has_bars:
            self._show_step(activity.message)

    def _open(self, title: str, total: int, layout: str | None, is_download: bool) -> None:
        from tqdm import tqdm

        self.clear()
        self._is_downloading = is_download
        unit = "B" if is_download else "item"
        self._bar = tqdm(
            desc=_on_bar(title),
            total=total,
            bar_format=layout,
            unit=unit,
            unit_scale=is_download,
            leave=False,
            dynamic_ncols=True,
        )

    def _line(self, text: str) -> None:
        if time.monotonic() - self._last_line_at >= _SECONDS_BETWEEN_LINES:
            self._last_line_at = time.monotonic()
            self._output.note(text)

    def clear(self) -> None:
        """Clears the bar from the terminal's line. The next event draws it again."""
        if self._bar is not None:
            self._bar.close()
        self._bar, self._is_downloading = None, False
