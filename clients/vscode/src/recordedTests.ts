import { posix } from "node:path";
import * as vscode from "vscode";
import { debugCase } from "./debugging/launches";
import { withQuotes } from "./plainText";
import { messageOf } from "./problem";
import type { Case, TestOutcome } from "./protocol";
import type { Server } from "./server";
import { mayRun } from "./trust";

const SUFFIX = ".case.yaml";
const SKIPPED = "**/{node_modules,.git,.venv}/**";
const MILLISECONDS_A_SECOND = 1000;
const STATUSES = {
  passed: vscode.l10n.t("passed"),
  failed: vscode.l10n.t("failed"),
  error: vscode.l10n.t("error"),
};

function report(run: vscode.TestRun, item: vscode.TestItem, outcome: TestOutcome): void {
  const { status, expected, actual, seconds } = outcome;
  const message = withQuotes(outcome.message);
  const milliseconds = seconds * MILLISECONDS_A_SECOND;
  // The output is a terminal, which would obey control characters.
  const lines = `${STATUSES[status]} ${item.label}\n${message}`.trimEnd().split("\n");
  run.appendOutput(lines.map((line) => `${line.replaceAll(/\p{Cc}/gu, " ")}\r\n`).join(""), undefined, item);
  if (status === "passed") {
    run.passed(item, milliseconds);
    return;
  }
  const shown =
    expected !== null && actual !== null
      ? vscode.TestMessage.diff(message, expected, actual)
      : new vscode.TestMessage(message);
  shown.location = item.uri && new vscode.Location(item.uri, new vscode.Position(0, 0));
  run[status === "failed" ? "failed" : "errored"](item, shown, milliseconds);
}

/** Lists the recorded cases in the Test Explorer while the server runs. */
export class RecordedTests implements vscode.Disposable {
  /** This is created only when there is a case, because it adds the Testing view to the activity bar. */
  private controller: vscode.TestController | undefined;
  private watcher: vscode.FileSystemWatcher | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChangeState(() => this.refresh()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      // The watcher misses a file that is created together with its folder, as the first saved case is.
      vscode.workspace.onDidOpenTextDocument(async ({ uri }) => uri.path.endsWith(SUFFIX) && this.refresh()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.watcher?.dispose();
    this.controller?.dispose();
  }

  /** Starts the server if the workspace has a case, so that the tests are listed before any file is opened. */
  async discover(): Promise<void> {
    const found = await vscode.workspace.findFiles(`**/*${SUFFIX}`, SKIPPED, 1);
    if (found.length && !this.server.wasWanted) {
      await this.server.started("view");
    }
  }

  async refresh(): Promise<void> {
    if (!this.server.isRunning) {
      return;
    }
    this.watcher ??= this.watch();
    const found = await this.server.ask("intently/cases", {});
    if (found && (found.cases.length || this.controller)) {
      const controller = (this.controller ??= this.createController());
      controller.items.replace(found.cases.map((recorded) => this.itemOf(controller, recorded)));
    }
  }

  private watch(): vscode.FileSystemWatcher {
    const watcher = vscode.workspace.createFileSystemWatcher(`**/*${SUFFIX}`, false, true);
    watcher.onDidCreate(() => this.refresh());
    watcher.onDidDelete(() => this.refresh());
    return watcher;
  }

  private itemOf(controller: vscode.TestController, { uri, name }: Case): vscode.TestItem {
    const file = vscode.Uri.parse(uri);
    const item = controller.items.get(uri) ?? controller.createTestItem(uri, name, file);
    item.description = posix.dirname(vscode.workspace.asRelativePath(file)).replace(/^\.$/, "");
    item.range = new vscode.Range(0, 0, 0, 0);
    return item;
  }

  private createController(): vscode.TestController {
    const controller = vscode.tests.createTestController("intently", "intently");
    controller.refreshHandler = () => this.refresh();
    const { Run, Debug } = vscode.TestRunProfileKind;
    for (const [label, kind, update] of [
      [vscode.l10n.t("Replay offline"), Run, false],
      [vscode.l10n.t("Run for real and record again"), Run, true],
      [vscode.l10n.t("Debug the replay"), Debug, false],
    ] as const) {
      const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
        this.run(controller, request, update, token);
      controller.createRunProfile(label, kind, run, !update);
    }
    return controller;
  }

  private async run(
    controller: vscode.TestController,
    request: vscode.TestRunRequest,
    update: boolean,
    token: vscode.CancellationToken,
  ): Promise<void> {
    if (!mayRun() || !(await this.server.started())) {
      return;
    }
    const asked = request.include ?? Array.from(controller.items, ([, item]) => item);
    const items = asked.filter((item) => !request.exclude?.includes(item));
    const run = controller.createTestRun(request);
    items.forEach((item) => run.enqueued(item));
    for (const item of items) {
      if (token.isCancellationRequested) {
        break;
      }
      run.started(item);
      try {
        // The verdict comes from a plain replay, so that a typed reply cannot make a test pass.
        if (request.profile?.kind === vscode.TestRunProfileKind.Debug) {
          await debugCase(vscode.Uri.parse(item.id), run, token);
        }
        const outcome = await this.server.ask("intently/test", { uri: item.id, update }, token);
        if (outcome) {
          report(run, item, outcome);
        } else {
          run.skipped(item);
        }
      } catch (error) {
        run.errored(item, new vscode.TestMessage(messageOf(error)));
      }
    }
    run.end();
  }
}
