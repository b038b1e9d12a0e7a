import * as vscode from "vscode";
import type { ConfirmParams } from "./protocol";
import type { TextView } from "./textView";

// A native dialog does not scroll, and nobody should approve what they cannot read.
const DIALOG_LINES = 25;
const DIALOG_COLUMNS = 70;
const LINES_UNDER_PICKER = 5;
const READ = vscode.l10n.t("Read in editor");
const WIDE_CHARACTER = /[\u2e80-\ud7af\uff00-\uff60]/g;

function fitsInDialog(text: string): boolean {
  // A Chinese, Japanese or Korean character takes two columns.
  const lines = text.replaceAll(WIDE_CHARACTER, "  ").split("\n");
  const heights = lines.map((line) => Math.ceil(line.length / DIALOG_COLUMNS) || 1);
  return heights.reduce((sum, height) => sum + height) <= DIALOG_LINES;
}

export async function confirm(
  { message, detail, accept }: ConfirmParams,
  texts: TextView,
  token: vscode.CancellationToken,
): Promise<boolean> {
  if (fitsInDialog(detail)) {
    // Enter presses the first button, which must not accept. VS Code never puts its own Cancel button first.
    const choice = await vscode.window.showWarningMessage(message, { modal: true, detail }, READ, accept);
    if (choice !== READ || token.isCancellationRequested) {
      return choice === accept;
    }
  }
  await texts.show(vscode.l10n.t("Question"), "\n".repeat(LINES_UNDER_PICKER) + detail);
  // Unlike a modal dialog, this stays open while the user scrolls. Cancel is first, so a stray Enter declines.
  const options = {
    title: message,
    placeHolder: vscode.l10n.t("Read the details beside the editor, then choose"),
    ignoreFocusOut: true,
  };
  return (await vscode.window.showQuickPick([vscode.l10n.t("Cancel"), accept], options, token)) === accept;
}
