import * as vscode from "vscode";
import { notify } from "./notify";

/**
 * Whether runs are allowed. Even the user's own pipelines need a trusted workspace, because `git diff` in an
 * untrusted folder can run that folder's code.
 */
export function mayRun(): boolean {
  if (!vscode.workspace.isTrusted) {
    notify(
      vscode.window.showWarningMessage,
      vscode.l10n.t("Pipelines, programs and tests do not run in Restricted Mode."),
      {
        [vscode.l10n.t("Manage Workspace Trust")]: () =>
          vscode.commands.executeCommand("workbench.trust.manage"),
      },
    );
  }
  return vscode.workspace.isTrusted;
}
