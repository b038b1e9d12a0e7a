import * as vscode from "vscode";
import { notify } from "./notify";
import { RUN_ON_SELECTION } from "./runOnSelection";

/** Helps the user paste a key binding, because an extension cannot add one at run time. */
export async function bindKey(name: string): Promise<void> {
  const binding = { key: "", command: RUN_ON_SELECTION, args: name, when: "editorTextFocus" };
  await vscode.env.clipboard.writeText(JSON.stringify(binding, null, 2));
  await vscode.commands.executeCommand("workbench.action.openGlobalKeybindingsFile");
  notify(
    vscode.window.showInformationMessage,
    `A key binding for ${name} is on the clipboard. Paste it into this list, and fill in its key.`,
  );
}
