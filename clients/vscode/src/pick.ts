import * as vscode from "vscode";
import type { PickParams } from "./protocol";

/** Answers `intently/pick` with the indexes of the picked options, or with null if the user cancels. */
export async function pick(
  { title, prompt, options, picked }: PickParams,
  token: vscode.CancellationToken,
): Promise<number[] | null> {
  const items = options.map((option, index) => ({
    // VS Code draws `$(name)` in a label as an icon.
    label: option.replaceAll("$(", "\\$("),
    picked: picked?.includes(index),
    index,
  }));
  const settings = { title, placeHolder: prompt, ignoreFocusOut: true, canPickMany: picked !== null };
  const answer = await vscode.window.showQuickPick(items, settings, token);
  return answer ? [answer].flat().map(({ index }) => index) : null;
}
