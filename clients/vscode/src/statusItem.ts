import * as vscode from "vscode";
import type { ActiveRuns } from "./activeRuns";
import { seemsOurs } from "./documents";
import { withoutIcons } from "./plainText";
import type { Server, ServerState } from "./server";

const SHOW_MENU = "intently.showMenu";
const LOOKS: Record<ServerState, { text: string; tooltip: string }> = {
  stopped: { text: "$(circle-slash) intently", tooltip: vscode.l10n.t("The server is stopped") },
  missing: { text: "$(cloud-download) intently", tooltip: vscode.l10n.t("The server is not installed") },
  installing: {
    text: `$(loading~spin) ${vscode.l10n.t("intently: installing")}`,
    tooltip: vscode.l10n.t("The server is being installed"),
  },
  starting: { text: "$(loading~spin) intently", tooltip: vscode.l10n.t("The server is starting") },
  running: { text: "$(check) intently", tooltip: vscode.l10n.t("The server is ready") },
  failed: { text: "$(error) intently", tooltip: vscode.l10n.t("The server has failed") },
};

async function showMenu(server: Server, activeRuns: ActiveRuns): Promise<void> {
  const items = [
    ...(activeRuns.titles.length
      ? [{ label: vscode.l10n.t("Cancel runs"), command: "intently.cancelRuns" }]
      : []),
    ...(server.isRunning
      ? [
          { label: vscode.l10n.t("Open live preview"), command: "intently.openPreview" },
          { label: vscode.l10n.t("Show last run"), command: "intently.openTrace" },
        ]
      : [{ label: vscode.l10n.t("Install server"), command: "intently.installServer" }]),
    { label: vscode.l10n.t("Restart server"), command: "intently.restartServer" },
    { label: vscode.l10n.t("Show log"), command: "intently.showLog" },
  ];
  const choice = await vscode.window.showQuickPick(items, { placeHolder: LOOKS[server.state].tooltip });
  if (choice) {
    await vscode.commands.executeCommand(choice.command);
  }
}

/** Shows the server's state in pipelines, configs and programs, and its work everywhere. */
export function registerStatusItem(server: Server, activeRuns: ActiveRuns): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "intently";
  item.command = SHOW_MENU;

  function update(): void {
    const [first, ...others] = activeRuns.titles;
    const { text, tooltip } = LOOKS[server.state];
    const more = others.length ? ` +${others.length}` : "";
    item.text = first ? `$(loading~spin) ${withoutIcons(first)}${more}` : text;
    item.tooltip = first
      ? vscode.l10n.t("Running {titles}", { titles: activeRuns.titles.join(", ") })
      : tooltip;
    item.accessibilityInformation = { label: `intently: ${item.tooltip}`, role: "button" };
    item.backgroundColor =
      server.state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    const isInSource = vscode.window.visibleTextEditors.some(({ document }) => seemsOurs(document));
    if (first || server.state === "installing" || isInSource) {
      item.show();
    } else {
      item.hide();
    }
  }

  return vscode.Disposable.from(
    item,
    server.onDidChangeState(update),
    activeRuns.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.commands.registerCommand(SHOW_MENU, () => showMenu(server, activeRuns)),
  );
}
