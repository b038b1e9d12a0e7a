import * as vscode from "vscode";
import { DOCUMENTS } from "./documents";
import { RUN_ON_SELECTION } from "./runOnSelection";
import type { Server } from "./server";

/** Offers one placeholder action until the server runs, because selecting text must not start a process. */
export function registerStandInAction(server: Server): vscode.Disposable {
  const kind = vscode.CodeActionKind.RefactorRewrite;
  const action = new vscode.CodeAction(vscode.l10n.t("intently: run a pipeline…"), kind);
  action.command = { command: RUN_ON_SELECTION, title: action.title };
  return vscode.languages.registerCodeActionsProvider(
    DOCUMENTS,
    {
      provideCodeActions(_document, range, { triggerKind }) {
        const isWanted = !range.isEmpty || triggerKind === vscode.CodeActionTriggerKind.Invoke;
        return isWanted && !server.isRunning ? [action] : [];
      },
    },
    { providedCodeActionKinds: [kind] },
  );
}
