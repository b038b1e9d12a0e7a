// Wording that the extension and its pages share.
import { env, l10n } from "vscode";

/** The language of our texts. It is undefined if they are in English, which is also the case without a translation. */
export const LANGUAGE = l10n.bundle && env.language;

export function numeral(count: number): string {
  return count.toLocaleString(LANGUAGE ?? "en");
}

export function tokenCount(count: number): string {
  return count === 1 ? l10n.t("1 token") : l10n.t("{count} tokens", { count: numeral(count) });
}

export function modelCallCount(count: number): string {
  return count === 1 ? l10n.t("1 model call") : l10n.t("{count} model calls", { count: numeral(count) });
}

export function duration(seconds: number): string {
  return seconds < 1
    ? l10n.t("{count} ms", { count: Math.round(seconds * 1000) })
    : l10n.t("{count} s", { count: seconds.toFixed(1) });
}

/** Formats a timestamp. The date is left out if it is today. */
export function moment(timestamp: string): string {
  const date = new Date(timestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(LANGUAGE, { timeStyle: "short", dateStyle: isToday ? undefined : "medium" });
}

/** Joins the facts that are known. */
export function facts(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
