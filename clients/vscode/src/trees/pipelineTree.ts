import * as vscode from "vscode";
import { effectOf } from "../effects";
import { withQuotes } from "../plainText";
import { CLONE, type Group, type Pipeline } from "../protocol";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";

export class PipelineItem extends vscode.TreeItem {
  constructor(readonly pipeline: Pipeline) {
    const { name, group, about } = pipeline;
    const error = pipeline.error && withQuotes(pipeline.error);
    super(group && name.startsWith(`${group} `) ? name.slice(group.length + 1) : name);
    const { icon, sentence } = effectOf(pipeline);
    this.iconPath = new vscode.ThemeIcon(
      icon,
      error ? new vscode.ThemeColor("list.errorForeground") : undefined,
    );
    this.description = error ?? about;
    this.tooltip = error ?? `${about}\n${sentence}`;
    this.accessibilityInformation = { label: `${name}: ${this.description}` };
    this.contextValue = error ? "broken" : "pipeline";
    this.command = { title: vscode.l10n.t("Open"), command: "intently.openListed", arguments: [this] };
  }
}

class Section extends vscode.TreeItem {
  constructor(
    label: string,
    readonly children: PipelineItem[],
  ) {
    super(label, vscode.TreeItemCollapsibleState.Expanded);
  }
}

class UnclonedGroup extends vscode.TreeItem {
  constructor({ name, about }: Group) {
    super(name);
    this.description = vscode.l10n.t("click to clone");
    this.tooltip = about;
    this.iconPath = new vscode.ThemeIcon("repo-clone");
    this.command = { title: vscode.l10n.t("Clone"), command: CLONE, arguments: [name] };
  }
}

const ORIGINS = {
  workspace: vscode.l10n.t("Workspace"),
  user: vscode.l10n.t("Mine"),
  group: vscode.l10n.t("Groups"),
  starter: vscode.l10n.t("Starters"),
};

function sectionsOf(pipelines: Pipeline[]): Section[] {
  const order = Object.keys(ORIGINS);
  const labelOf = ({ group, origin }: Pipeline) => group ?? ORIGINS[origin];
  const sorted = pipelines.toSorted((a, b) => order.indexOf(a.origin) - order.indexOf(b.origin));
  return [...new Set(sorted.map(labelOf))].map((label) => {
    const members = sorted.filter((pipeline) => labelOf(pipeline) === label);
    return new Section(
      label,
      members.map((pipeline) => new PipelineItem(pipeline)),
    );
  });
}

/** The pipelines that can run on the file in the editor, whose workspace folder decides which those are. */
export class PipelineTree implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly view = vscode.window.createTreeView("intently.pipelines", { treeDataProvider: this });
  private listedFolder: vscode.WorkspaceFolder | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    this.view,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
    vscode.window.onDidChangeActiveTextEditor(() => {
      if (this.folder !== this.listedFolder) {
        this.refresh();
      }
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly working: WorkingEditor,
  ) {}

  refresh(): void {
    this.changes.fire(undefined);
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  async getChildren(parent?: vscode.TreeItem): Promise<vscode.TreeItem[]> {
    if (parent instanceof Section) {
      return parent.children;
    }
    const folder = (this.listedFolder = this.folder);
    this.view.description = (vscode.workspace.workspaceFolders?.length ?? 0) > 1 ? folder?.name : undefined;
    const listing = await this.server.ask("intently/pipelines", { uri: folder?.uri.toString() });
    return listing
      ? [...sectionsOf(listing.pipelines), ...listing.unclonedGroups.map((group) => new UnclonedGroup(group))]
      : [];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private get folder(): vscode.WorkspaceFolder | undefined {
    const uri = this.working.current?.document.uri;
    return (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
  }
}
