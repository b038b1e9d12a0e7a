import * as vscode from "vscode";
import { notify } from "./notify";

/** Even the user's own pipelines wait for trust: `git diff` in a stranger's folder can run that folder's code. */
export function mayRun(): boolean {
  if (!vscode.workspace.isTrusted) {
    notify(vscode.window.showWarningMessage, "Pipelines, programs and tests do not run in Restricted Mode.", {
      "Manage Workspace Trust": () => vscode.commands.executeCommand("workbench.trust.manage"),
    });
  }
  return vscode.workspace.isTrusted;
}
