import * as vscode from "vscode";
import { DOCUMENTS } from "./documents";
import { RUN_FILE } from "./protocol";
import type { Server } from "./server";
import { mayRun } from "./trust";

export const RUN_PROGRAM = "intently.runProgram";
const PROGRAMS = DOCUMENTS.map((filter) => ({ ...filter, language: "ibci" }));

/** Runs a program. The title bar's button passes its own editor's URI, which may not be the active editor. */
export async function runProgram(server: Server, uri: unknown): Promise<void> {
  const document =
    uri instanceof vscode.Uri
      ? await vscode.workspace.openTextDocument(uri)
      : vscode.window.activeTextEditor?.document;
  if (!document || !vscode.languages.match(PROGRAMS, document)) {
    void vscode.window.showInformationMessage(vscode.l10n.t("Click into an IBC-Inter (.ibci) file first."));
  } else if (mayRun()) {
    await server.execute(RUN_FILE, { uri: document.uri.toString() });
  }
}
