import * as vscode from "vscode";

const NOTICE_MILLISECONDS = 3000;

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`$(check) ${vscode.l10n.t("Copied")}`, NOTICE_MILLISECONDS);
}
