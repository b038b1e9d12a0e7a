import { l10n } from "vscode";
import type { Pages } from "../panels/messages";
import type { RowFilter } from "../protocol";
import { numeral } from "../wording";
import { connect } from "./connect";
import { button, element, fill, withCode } from "./dom";
import { Grid } from "./grid";

type State = Pages["evaluation"]["state"];

const STATUSES = { running: l10n.t("Running"), done: l10n.t("Finished"), stopped: l10n.t("Stopped") };
const FILTERS: [RowFilter, string][] = [
  ["all", l10n.t("All rows")],
  ["failures", l10n.t("Failures")],
  ["differences", l10n.t("Differences")],
];
const LOST = l10n.t("The server has ended, so only this page is left. Evaluate again to see the rest.");

const send = connect<"evaluation">(draw);
let isRunning = true;

// The controls are made once, because the page is drawn several times a second.
const heading = element("h1", {});
const stopOrGoOn = button(l10n.t("Cancel"), () => send({ kind: isRunning ? "cancel" : "resume" }), "primary");
const phase = element("span", { role: "status" });
const progress = element("span", {});
const note = element("p", { className: "note" });
const scores = element("table", { className: "scores", ariaLabel: l10n.t("Scores") });
const filters = new Map(
  FILTERS.map(([filter, label]) => [filter, button(label, () => send({ kind: "filter", filter }))]),
);
const range = element("span", { className: "muted" });
const earlier = button(l10n.t("Previous"), () => send({ kind: "earlier" }));
const later = button(l10n.t("Next"), () => send({ kind: "later" }));
const pages = element("span", { className: "pages" }, range, earlier, later);
const controls = element("nav", { className: "toolbar" }, ...filters.values(), pages);
const grid = new Grid((row, column) => send({ kind: "openTrace", row, column }));

function setText(place: HTMLElement, text: string): void {
  if (place.textContent !== text) {
    place.textContent = text;
  }
}

function drawScores({ columns, figures }: State): void {
  fill(
    scores,
    element("tr", {}, element("td", {}), ...columns.map((name) => element("th", { scope: "col" }, name))),
    ...figures.map(({ label, values }) =>
      element(
        "tr",
        {},
        element("th", { scope: "row", className: "muted" }, label),
        ...values.map((value) => element("td", {}, value)),
      ),
    ),
  );
}

function drawControls({ filter, columns, start, rows, matching, isLost }: State): void {
  const [first, last, all] = [start + 1, start + rows.length, matching].map(numeral);
  const hasPages = rows.length < matching;
  controls.hidden = isLost;
  for (const [name, control] of filters) {
    control.ariaPressed = String(name === filter);
    control.hidden = name === "differences" && columns.length < 2;
  }
  const rowCount = matching === 1 ? l10n.t("1 row") : l10n.t("{count} rows", { count: all });
  setText(range, hasPages ? l10n.t("{first} to {last} of {all}", { first, last, all }) : rowCount);
  earlier.hidden = later.hidden = !hasPages;
  // A disabled button would lose the focus.
  earlier.ariaDisabled = String(start === 0);
  later.ariaDisabled = String(start + rows.length >= matching);
}

function draw(state: State): void {
  const { title, status, done, total, message, isLost } = state;
  if (!heading.isConnected) {
    document.body.append(
      element("header", { className: "toolbar" }, heading, stopOrGoOn),
      element("p", { className: "muted" }, phase, progress),
      scores,
      note,
      controls,
      grid.table,
    );
  }
  isRunning = status === "running" && !isLost;
  setText(heading, title);
  setText(stopOrGoOn, isRunning ? l10n.t("Cancel") : l10n.t("Go on"));
  stopOrGoOn.hidden = status === "done" || isLost;
  setText(phase, STATUSES[isLost && status === "running" ? "stopped" : status]);
  const runs =
    total === 1
      ? l10n.t("{done} of 1 run", { done })
      : l10n.t("{done} of {total} runs", { done: numeral(done), total: numeral(total) });
  setText(progress, ` · ${runs}`);
  note.hidden = !message && !isLost;
  fill(note, ...withCode(message), isLost && ` ${LOST}`);
  drawScores(state);
  drawControls(state);
  grid.draw(state.columns, state.rows);
}
