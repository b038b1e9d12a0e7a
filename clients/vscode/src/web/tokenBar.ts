import { l10n } from "vscode";
import type { Prompt } from "../protocol";
import { facts, numeral, tokenCount } from "../wording";
import { bar, element } from "./dom";

function windowNote(window: number | null, isOver: boolean): string {
  if (window === null) {
    return l10n.t("the config sets no window");
  }
  const size = numeral(window);
  return isOver ? l10n.t("over the window of {size}", { size }) : l10n.t("window of {size}", { size });
}

export function tokenBar({ tokens, replyTokens, window, messages }: Prompt): HTMLElement | null {
  if (tokens === null) {
    return null;
  }
  const hasHoles = messages.some(({ pieces }) => pieces.some(({ origin }) => origin === "hole"));
  const used = tokens + (replyTokens ?? 0);
  const isOver = window !== null && used > window;
  const estimate = { tokens: tokenCount(tokens) };
  const words = facts(
    hasHoles ? l10n.t("~{tokens} without the holes", estimate) : l10n.t("~{tokens}", estimate),
    replyTokens !== null && l10n.t("up to {count} for the reply", { count: numeral(replyTokens) }),
    windowNote(window, isOver),
  );
  const meter =
    window !== null &&
    element(
      "div",
      {
        className: "track",
        role: "meter",
        ariaLabel: l10n.t("Tokens against the window"),
        ariaValueMax: String(window),
        ariaValueNow: String(Math.min(used, window)),
        ariaValueText: words,
      },
      bar("filled", 0, tokens / window),
      bar("filled reserved", tokens / window, (replyTokens ?? 0) / window),
    );
  return element(
    "div",
    { className: isOver ? "tokens failed" : "tokens" },
    meter,
    element("p", { className: "muted" }, words),
  );
}
