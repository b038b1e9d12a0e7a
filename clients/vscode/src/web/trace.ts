import { l10n } from "vscode";
import type { Trace, TraceEntry } from "../protocol";
import { duration, facts, modelCallCount, moment, numeral, tokenCount } from "../wording";
import { bookmark, connect } from "./connect";
import { bar, block, button, element, fill, withCode } from "./dom";
import { roleName } from "./roles";

const STATUSES = { ok: l10n.t("Finished"), failed: l10n.t("Failed"), cancelled: l10n.t("Cancelled") };
/** Other entries show the word that the source has, such as `cmd` or a role. */
const KINDS = new Map([
  ["read", l10n.t("read")],
  ["effect", l10n.t("effect")],
]);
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
    promptTokens !== null && l10n.t("{tokens} in", { tokens: tokenCount(promptTokens) }),
    replyTokens !== null && l10n.t("{count} out", { count: numeral(replyTokens) }),
  );
  return element(
    "div",
    { className: "details" },
    ...entry.messages.map(({ role, text }) => block(roleName(role), text)),
    ...entry.retries.map((reason) => errorBlock(l10n.t("retried"), reason)),
    reasoning && block(l10n.t("reasoning"), reasoning),
    reply !== null && Object.assign(block(l10n.t("reply"), reply), { className: "reply" }),
    value !== null && value !== reply && block(l10n.t("value"), value),
    error !== null && errorBlock(l10n.t("error"), error),
    element(
      "p",
      { className: "muted footer" },
      location && button(l10n.t("Go to source"), () => send({ kind: "reveal", location }), "link"),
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
      run && badge(KINDS.get(run) ?? run),
      error !== null && badge(l10n.t("failed"), "failed"),
      isReused && badge(l10n.t("reused")),
      isTyped && badge(l10n.t("typed reply"), "stale"),
      isStale && badge(l10n.t("source changed"), "stale"),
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
    calls > 0 && modelCallCount(calls),
    tokens > 0 && tokenCount(tokens),
  );
  fill(
    document.body,
    element(
      "header",
      { className: "toolbar" },
      element("h1", {}, title),
      button(l10n.t("Run again"), () => send({ kind: "runAgain", id, reuse: false }), "primary"),
      calls > 0 && button(l10n.t("Reuse replies"), () => send({ kind: "runAgain", id, reuse: true })),
      status === "failed" && button(l10n.t("Debug"), () => send({ kind: "debug", id })),
      status === "ok" && button(l10n.t("Save as test"), () => send({ kind: "saveCase", id })),
    ),
    element("p", { className: "muted" }, outline),
    query && block(l10n.t("input"), query),
    ...args,
    element(
      "section",
      { className: "timeline" },
      ...entries.map((entry, index) => rowOf(entry, index, seconds || 1)),
    ),
    omitted > 0 &&
      element(
        "p",
        { className: "note" },
        omitted === 1
          ? l10n.t("The size limit left out 1 step.")
          : l10n.t("The size limit left out {count} steps.", { count: numeral(omitted) }),
      ),
    error && !isErrorShown && errorBlock(l10n.t("error"), error),
    result && block(l10n.t("result"), result),
  );
}
