import { l10n } from "vscode";

const ROLES = new Map([
  ["system", l10n.t("system")],
  ["user", l10n.t("user")],
  ["assistant", l10n.t("assistant")],
  ["retry", l10n.t("retry")],
  ["schema", l10n.t("schema")],
  ["command", l10n.t("command")],
  ["value", l10n.t("value")],
]);

/** The caption of a message. A role that we do not know is shown as it is. */
export function roleName(role: string): string {
  return ROLES.get(role) ?? role;
}
