import * as vscode from "vscode";
import { isSource } from "./documents";
import type { Server } from "./server";

/** Shows the preview button only for our own YAML files. Only the server can tell which those are. */
export function registerPreviewButton(server: Server): vscode.Disposable {
  async function update(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document && isSource(document)) {
      const params = { uri: document.uri.toString(), position: { line: 0, character: 0 } };
      const preview = await server.ask("intently/preview", params);
      if (document === vscode.window.activeTextEditor?.document) {
        await vscode.commands.executeCommand("setContext", "intently.hasPreview", Boolean(preview));
      }
    }
  }

  return vscode.Disposable.from(
    server.onDidChangeState(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidSaveTextDocument(async (document) => isSource(document) && update()),
  );
}
