import * as vscode from "vscode";
import { ActiveRuns } from "./activeRuns";
import type { Editor } from "./client";
import { registerCommands } from "./commands";
import { registerDebugger } from "./debugging/debugger";
import { isSource, seemsOurs } from "./documents";
import { EditReview } from "./editReview";
import { EvaluationPanels } from "./panels/evaluationPanels";
import { restoreAfterReload } from "./panels/panel";
import { PreviewPanel } from "./panels/previewPanel";
import { ResultPanels } from "./panels/resultPanels";
import { TracePanel } from "./panels/tracePanel";
import { registerPreviewButton } from "./previewButton";
import { SERVER_PATH_SETTING } from "./problem";
import { ProgramOutput } from "./programOutput";
import { RecentPipelines } from "./recentPipelines";
import { RecordedTests } from "./recordedTests";
import { Server } from "./server";
import { registerStandInAction } from "./standInAction";
import { registerStatusItem } from "./statusItem";
import { TextView } from "./textView";
import { registerSideBar } from "./trees/sideBar";
import { WorkingEditor } from "./workingEditor";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const working = new WorkingEditor();
  const editor: Editor = {
    texts: new TextView(working),
    results: new ResultPanels(context.extensionUri, working),
    review: new EditReview(working),
    output: new ProgramOutput(),
    changes: new vscode.EventEmitter(),
    evaluations: new vscode.EventEmitter(),
    debugNews: new vscode.EventEmitter(),
    activeRuns: new ActiveRuns(),
    recents: new RecentPipelines(context.globalState),
  };
  const server = (activeServer = new Server(context, editor));
  const preview = new PreviewPanel(context.extensionUri, server, working);
  const traces = new TracePanel(context.extensionUri, server, working);
  const evaluations = new EvaluationPanels(context.extensionUri, server, working, traces);
  const tests = new RecordedTests(server);

  function startIfOurs(document: vscode.TextDocument): void {
    if (!server.wasWanted && seemsOurs(document)) {
      void server.started("view");
    }
  }

  context.subscriptions.push(
    working,
    editor.texts,
    editor.review,
    editor.output,
    preview,
    tests,
    restoreAfterReload("preview", (tab) => preview.restore(tab)),
    restoreAfterReload("trace", (tab, id) => traces.restore(tab, id)),
    registerCommands({ server, working, recents: editor.recents, preview, traces }),
    registerDebugger(server, working, preview, editor.debugNews.event),
    registerSideBar(server, working, editor.changes.event),
    registerStatusItem(server, editor.activeRuns),
    registerPreviewButton(server),
    registerStandInAction(server),
    editor.evaluations.event((change) => evaluations.follow(change)),
    server.onDidChangeState(() => evaluations.refreshAll()),
    editor.changes.event(() => preview.refresh()),
    editor.changes.event(async (topic) => topic === "runs" && traces.followRepeat()),
    vscode.workspace.onDidSaveTextDocument(async (document) => isSource(document) && traces.refresh()),
    vscode.workspace.onDidOpenTextDocument(startIfOurs),
    vscode.workspace.onDidChangeTextDocument(({ document }) => startIfOurs(document)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SERVER_PATH_SETTING) && server.wasWanted) {
        void server.restart();
      }
    }),
  );
  vscode.workspace.textDocuments.forEach(startIfOurs);
  void tests.discover();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
