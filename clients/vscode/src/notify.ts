import * as vscode from "vscode";
import { withoutLinks, withQuotes } from "./plainText";

export function openSetting(query: string): Thenable<unknown> {
  // In a remote window, the User tab hides a machine's settings.
  const command = vscode.env.remoteName
    ? "workbench.action.openRemoteSettings"
    : "workbench.action.openSettings";
  return vscode.commands.executeCommand(command, { query });
}

/** Shows a notification, and runs the action of the chosen button. */
export function notify(
  show: (message: string, ...buttons: string[]) => Thenable<string | undefined>,
  message: string,
  buttons: Record<string, () => unknown> = {},
): void {
  void show(withoutLinks(withQuotes(message)), ...Object.keys(buttons)).then(
    (choice) => choice && buttons[choice]?.(),
  );
}
