import { l10n } from "vscode";
import type { Pages } from "../panels/messages";
import type { Piece, Prompt } from "../protocol";
import { facts } from "../wording";
import { connect } from "./connect";
import { block, button, element, fill, withCode } from "./dom";
import { graph } from "./graph";
import { roleName } from "./roles";
import { SampleFields } from "./sampleFields";
import { tokenBar } from "./tokenBar";

const ORIGINS: Record<Piece["origin"], string> = {
  literal: l10n.t("written here"),
  value: l10n.t("value"),
  hole: l10n.t("not known yet"),
  intent: l10n.t("intent"),
  config: l10n.t("config"),
  builtIn: l10n.t("built in"),
};

const send = connect<"preview">(draw);
const header = element("header", { className: "toolbar" });
const steps = element("nav", { className: "graph", ariaLabel: l10n.t("Steps") });
const summary = element("section", {});
const samples = new SampleFields((uri, name, text) => send({ kind: "setSample", uri, name, text }));
const messages = element("section", { className: "messages" });
document.body.append(header, steps, summary, samples.view, messages);

function pieceOf({ text, origin, label, location }: Piece): HTMLElement {
  const piece = element("span", { className: `piece ${origin}`, title: facts(label, ORIGINS[origin]) }, text);
  if (location && text.trim()) {
    const reveal = () => send({ kind: "reveal", location });
    piece.role = "link";
    piece.tabIndex = 0;
    // Dragging over the text to select it ends in a click too.
    piece.onclick = () => getSelection()?.isCollapsed !== false && reveal();
    piece.addEventListener("keydown", ({ key }) => key === "Enter" && reveal());
  }
  return piece;
}

function legendOf(prompt: Prompt): HTMLElement {
  const origins = new Set(prompt.messages.flatMap(({ pieces }) => pieces.map(({ origin }) => origin)));
  const keys = [...origins].map((origin) => element("span", { className: `key ${origin}` }, ORIGINS[origin]));
  return element("p", { className: "legend muted" }, ...keys);
}

function drawPrompt(prompt: Prompt): void {
  const { name, run, models, position, notes } = prompt;
  fill(
    summary,
    element("h2", {}, name, element("span", { className: "muted" }, facts(run, models.join(", "), position))),
    tokenBar(prompt),
    ...notes.map((note) => element("p", { className: "note" }, ...withCode(note))),
  );
  fill(
    messages,
    ...prompt.messages.map(({ role, pieces }) => block(roleName(role), ...pieces.map(pieceOf))),
    legendOf(prompt),
  );
}

function drawNotice(notice: string): void {
  fill(summary, element("p", { className: "muted" }, ...withCode(notice)));
  fill(messages);
}

function scrollToCurrentStep(): void {
  const current = steps.querySelector<HTMLElement>("[aria-current]");
  if (current) {
    steps.scrollTop = current.offsetTop - (steps.clientHeight - current.offsetHeight) / 2;
  }
}

function draw(state: Pages["preview"]["state"]): void {
  header.hidden = steps.hidden = samples.view.hidden = "notice" in state;
  if ("notice" in state) {
    drawNotice(state.notice);
    return;
  }
  const { uri, preview } = state;
  const { current } = preview;
  const copier = (label: string, text?: string | null) =>
    text && button(label, () => send({ kind: "copy", text, warning: current?.copyWarning ?? null }));
  fill(
    header,
    element("h1", {}, preview.title),
    copier(l10n.t("Copy text"), current?.text),
    copier(l10n.t("Copy curl"), current?.curl),
    button(l10n.t("Run"), () => send({ kind: "run", uri }), "primary"),
  );
  fill(steps, ...graph(preview.steps, ({ range }) => send({ kind: "reveal", location: { uri, range } })));
  scrollToCurrentStep();
  samples.draw(uri, preview.samples);
  if (current) {
    drawPrompt(current);
  } else {
    drawNotice(l10n.t("There is no prompt in this file yet."));
  }
}
