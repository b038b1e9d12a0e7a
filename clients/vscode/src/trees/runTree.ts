import * as vscode from "vscode";
import { withQuotes } from "../plainText";
import type { Run } from "../protocol";
import type { Server } from "../server";
import { duration, facts, modelCallCount, moment, numeral, tokenCount } from "../wording";

const ICONS = {
  ok: new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed")),
  failed: new vscode.ThemeIcon("error", new vscode.ThemeColor("testing.iconFailed")),
  cancelled: new vscode.ThemeIcon("circle-slash"),
};
const STATUSES = {
  ok: vscode.l10n.t("ok"),
  failed: vscode.l10n.t("failed"),
  cancelled: vscode.l10n.t("cancelled"),
};

function callCount(count: number): string {
  return count === 1 ? vscode.l10n.t("1 call") : vscode.l10n.t("{count} calls", { count: numeral(count) });
}

export class RunItem extends vscode.TreeItem {
  constructor({ id, title, started, seconds, status, error, calls, tokens }: Run) {
    super(title);
    this.id = id;
    this.iconPath = ICONS[status];
    this.description = facts(moment(started), duration(seconds), calls > 0 && callCount(calls));
    this.tooltip = error
      ? withQuotes(error)
      : facts(STATUSES[status], modelCallCount(calls), tokenCount(tokens));
    this.accessibilityInformation = { label: facts(title, STATUSES[status], this.description) };
    this.contextValue = status;
    this.command = { title: vscode.l10n.t("Show run"), command: "intently.openTrace", arguments: [this] };
  }
}

export class RunTree implements vscode.TreeDataProvider<RunItem>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly view = vscode.window.createTreeView("intently.runs", { treeDataProvider: this });

  constructor(private readonly server: Server) {}

  refresh(): void {
    this.changes.fire(undefined);
  }

  getTreeItem(item: RunItem): RunItem {
    return item;
  }

  async getChildren(): Promise<RunItem[]> {
    return (await this.server.ask("intently/runs", {}))?.runs.map((run) => new RunItem(run)) ?? [];
  }

  dispose(): void {
    this.view.dispose();
  }
}
