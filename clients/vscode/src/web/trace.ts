import type { Trace, TraceEntry } from "../protocol";
import { counted, duration, facts, moment } from "../wording";
import { bookmark, connect } from "./connect";
import { bar, block, button, element, fill, withCode } from "./dom";

const STATUSES = { ok: "Finished", failed: "Failed", cancelled: "Cancelled" };
/** A longer run starts with only its failures unfolded. */
const MOST_UNFOLDED = 3;

const send = connect<"trace">(draw);
let shownId = "";
let unfolded = new Set<number>();

function errorBlock(caption: string, text: string): HTMLElement {
  return Object.assign(block(caption, ...withCode(text)), { className: "failed" });
}

function detailsOf(entry: TraceEntry): HTMLElement {
  const { location, node, promptTokens, replyTokens, reasoning, reply, value, error } = entry;
  const cost = facts(
    node,
    promptTokens !== null && `${counted(promptTokens, "token")} in`,
    replyTokens !== null && `${replyTokens.toLocaleString("en")} out`,
  );
  return element(
    "div",
    { className: "details" },
    ...entry.messages.map(({ role, text }) => block(role, text)),
    ...entry.retries.map((reason) => errorBlock("retried", reason)),
    reasoning && block("reasoning", reasoning),
    reply !== null && Object.assign(block("reply", reply), { className: "reply" }),
    value !== null && value !== reply && block("value", value),
    error !== null && errorBlock("error", error),
    element(
      "p",
      { className: "muted footer" },
      location && button("Go to source", () => send({ kind: "reveal", location }), "link"),
      cost,
    ),
  );
}

function rowOf(entry: TraceEntry, index: number, total: number): HTMLElement {
  const { name, run, position, start, seconds, error, isReused, isTyped, isStale } = entry;
  const badge = (text: string, kind = "") => element("span", { className: `badge ${kind}` }, text);
  const summary = element(
    "summary",
    { className: error === null ? "" : "failed" },
    element(
      "span",
      { className: "label" },
      element("span", { className: "name", title: name }, name),
      badge(run),
      error !== null && badge("failed", "failed"),
      isReused && badge("reused"),
      isTyped && badge("typed reply", "stale"),
      isStale && badge("source changed", "stale"),
      position && element("span", { className: "muted" }, position),
    ),
    element("span", { className: "track" }, bar("filled", start / total, seconds / total)),
    element("span", { className: "muted time" }, duration(seconds)),
  );
  // A run may have thousands of entries, so each is drawn when it is unfolded.
  const isOpen = unfolded.has(index);
  const row = element("details", { open: isOpen }, summary, isOpen && detailsOf(entry));
  row.ontoggle = () => {
    unfolded[row.open ? "add" : "delete"](index);
    if (row.open && !row.querySelector(".details")) {
      row.append(detailsOf(entry));
    }
  };
  return row;
}

function draw(trace: Trace): void {
  const { id, title, status, started, seconds, calls, tokens, query, result, error, omitted, entries } =
    trace;
  if (id !== shownId) {
    shownId = id;
    bookmark(id);
    const isShort = entries.length <= MOST_UNFOLDED;
    unfolded = new Set(
      entries.flatMap((entry, index) =>
        entry.error !== null || (isShort && entry.reply !== null) ? [index] : [],
      ),
    );
    scrollTo(0, 0);
  }
  const args = Object.entries(trace.args).map(([name, value]) =>
    block(name, typeof value === "string" ? value : JSON.stringify(value)),
  );
  const isErrorShown = entries.some((entry) => entry.error && error?.includes(entry.error));
  const outline = facts(
    STATUSES[status],
    moment(started),
    duration(seconds),
    calls > 0 && counted(calls, "model call"),
    tokens > 0 && counted(tokens, "token"),
  );
  fill(
    document.body,
    element(
      "header",
      { className: "toolbar" },
      element("h1", {}, title),
      button("Run again", () => send({ kind: "runAgain", id, reuse: false }), "primary"),
      calls > 0 && button("Reuse replies", () => send({ kind: "runAgain", id, reuse: true })),
      status === "failed" && button("Debug", () => send({ kind: "debug", id })),
      status === "ok" && button("Save as test", () => send({ kind: "saveCase", id })),
    ),
    element("p", { className: "muted" }, outline),
    query && block("input", query),
    ...args,
    element(
      "section",
      { className: "timeline" },
      ...entries.map((entry, index) => rowOf(entry, index, seconds || 1)),
    ),
    omitted > 0 &&
      element("p", { className: "note" }, `The size limit left out ${counted(omitted, "step")}.`),
    error && !isErrorShown && errorBlock("error", error),
    result && block("result", result),
  );
}
