import { l10n } from "vscode";
import type { Pages } from "../panels/messages";
import { connect } from "./connect";
import { button, element } from "./dom";
import { renderMarkdown } from "./markdown";

type State = Pages["result"]["state"];

const PHASES = {
  streaming: l10n.t("Writing…"),
  done: "",
  abandoned: l10n.t("The run ended without a result."),
};
const NEAR_END_PIXELS = 40;

let shown: State | undefined;
let showsSource = false;

const send = connect<"result">(draw);

/** A double click counts as one click, or the text would be written twice. */
function writeButton(label: string, kind: "insert" | "replace"): HTMLButtonElement {
  return element("button", { onclick: ({ detail }) => detail > 1 || send({ kind }) }, label);
}

const actions = [
  button(l10n.t("Copy"), () => send({ kind: "copy" }), "primary"),
  writeButton(l10n.t("Insert"), "insert"),
  writeButton(l10n.t("Replace selection"), "replace"),
];
const sourceToggle = button(l10n.t("Source"), () => {
  showsSource = !showsSource;
  if (shown) {
    draw(shown);
  }
});
const earlier = button(l10n.t("Earlier"), () => send({ kind: "earlier" }));
const later = button(l10n.t("Later"), () => send({ kind: "later" }));
const position = element("span", { className: "muted" });
const status = element("span", { className: "muted", role: "status" });
const body = element("article", {});

function draw(state: State): void {
  const { text, isMarkdown, phase, number, count } = state;
  const wasAtEnd = innerHeight + scrollY > document.documentElement.scrollHeight - NEAR_END_PIXELS;
  if (!shown) {
    document.body.append(
      element("header", { className: "toolbar" }, ...actions, sourceToggle, earlier, position, later, status),
      body,
    );
  }
  shown = state;
  actions.forEach((action) => (action.disabled = phase !== "done"));
  sourceToggle.hidden = !isMarkdown;
  sourceToggle.ariaPressed = String(showsSource);
  [earlier, position, later].forEach((part) => (part.hidden = count === 1));
  earlier.disabled = number === 1;
  later.disabled = number === count;
  position.textContent = l10n.t("{number} of {count}", { number, count });
  status.textContent = PHASES[phase];
  body.className = phase;
  body.ariaBusy = String(phase === "streaming");
  if (isMarkdown && !showsSource) {
    renderMarkdown(text, body);
  } else {
    body.replaceChildren(element("pre", {}, text));
  }
  if (phase === "streaming" && wasAtEnd) {
    scrollTo(0, document.documentElement.scrollHeight);
  }
}
