import * as vscode from "vscode";
import { notify } from "../notify";
import type { Server, ServerState } from "../server";

const INSTALLED = vscode.l10n.t("The intently server is installed.");

/** Changes when the user types, moves the caret or goes to another file. */
function editorState(): string {
  const editor = vscode.window.activeTextEditor;
  return JSON.stringify([editor?.document.uri.toString(), editor?.document.version, editor?.selections]);
}

/** Says when an install has ended, and goes on with the command that found the server missing. */
export class ResumeAfterInstall implements vscode.Disposable {
  private waiting: { command: () => unknown; editorState: string } | undefined;
  private hasInstalled = false;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscription = server.onDidChangeState((state) => this.follow(state));
  }

  /** Runs the command, and remembers it if it finds no server. */
  async run(command: () => unknown): Promise<void> {
    const waiting = { command, editorState: editorState() };
    const watcher = this.server.onDidChangeState((state) => {
      if (state === "missing") {
        this.waiting = waiting;
      }
    });
    try {
      await command();
    } finally {
      watcher.dispose();
    }
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private follow(state: ServerState): void {
    if (state === "running") {
      if (this.hasInstalled) {
        this.resume();
      }
      this.waiting = undefined;
    }
    this.hasInstalled = state === "installing" || (this.hasInstalled && state === "starting");
  }

  private resume(): void {
    const { waiting } = this;
    if (waiting && waiting.editorState !== editorState()) {
      // The user has gone on working, so a picker must not take the focus, and the selection is another one.
      notify(vscode.window.showInformationMessage, INSTALLED, {
        [vscode.l10n.t("Repeat my command")]: waiting.command,
      });
    } else {
      notify(vscode.window.showInformationMessage, INSTALLED);
      void waiting?.command();
    }
  }
}
