import * as vscode from "vscode";
import { isShared, REPLY_SCHEME } from "./documents";
import type { Location } from "./protocol";

/** The editor that the user last worked in. VS Code's active one is undefined while a web view has the focus. */
export class WorkingEditor implements vscode.Disposable {
  private last: vscode.TextEditor | undefined;
  private readonly subscription = vscode.window.onDidChangeActiveTextEditor((editor) => this.note(editor));

  constructor() {
    this.note(vscode.window.activeTextEditor);
  }

  /** The editor, or undefined if it is not visible. We must not change text that the user cannot see. */
  get current(): vscode.TextEditor | undefined {
    const showing = vscode.window.visibleTextEditors.filter(
      ({ document }) => document === this.last?.document,
    );
    return showing.find((editor) => editor === this.last) ?? showing[0];
  }

  /** The column where our views open. It is the one that has our other views, and never the user's own. */
  get columnBeside(): vscode.ViewColumn {
    const working = this.current?.viewColumn;
    const ours = vscode.window.tabGroups.all.find(
      ({ viewColumn, tabs }) => viewColumn !== working && tabs.some(isOurs) && !tabs.some(mayBeTypedIn),
    );
    if (ours) {
      return ours.viewColumn;
    }
    return vscode.window.tabGroups.activeTabGroup.tabs.length
      ? vscode.ViewColumn.Beside
      : vscode.ViewColumn.Active;
  }

  async reveal({ uri, range: { start, end } }: Location): Promise<void> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    const showing = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn: (showing ?? this.current)?.viewColumn ?? vscode.ViewColumn.Beside,
    });
    // The caret goes to the start, as the end of a step may be the start of the next.
    editor.selection = new vscode.Selection(end.line, end.character, start.line, start.character);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private note(editor: vscode.TextEditor | undefined): void {
    if (editor && isShared(editor.document)) {
      this.last = editor;
    }
  }
}

function isOurs({ input }: vscode.Tab): boolean {
  if (input instanceof vscode.TabInputTextDiff) {
    return input.modified.scheme.startsWith("intently-");
  }
  return input instanceof vscode.TabInputWebview
    ? input.viewType.includes("intently.")
    : input instanceof vscode.TabInputText && input.uri.scheme.startsWith("intently-");
}

/** A new tab covers the active tab of its group, even if it does not take the focus. */
function mayBeTypedIn(tab: vscode.Tab): boolean {
  const { input } = tab;
  const takesKeys =
    input instanceof vscode.TabInputWebview
      ? /intently\.(preview|evaluation)$/.test(input.viewType)
      : input instanceof vscode.TabInputText && input.uri.scheme === REPLY_SCHEME;
  return tab.isActive && tab.group.isActive && (takesKeys || !isOurs(tab));
}
