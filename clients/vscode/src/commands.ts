import * as vscode from "vscode";
import { bindKey } from "./bindKey";
import { createPipeline } from "./createPipeline";
import type { PreviewPanel } from "./panels/previewPanel";
import type { TracePanel } from "./panels/tracePanel";
import { CANCEL, RUN_AGAIN, RUN_FILE, SAVE_CASE } from "./protocol";
import type { RecentPipelines } from "./recentPipelines";
import { RUN_ON_SELECTION, runOnSelection } from "./runOnSelection";
import { RUN_PROGRAM, runProgram } from "./runProgram";
import type { Server } from "./server";
import type { PipelineItem } from "./trees/pipelineTree";
import type { RunItem } from "./trees/runTree";
import type { WorkingEditor } from "./workingEditor";

interface Parts {
  server: Server;
  working: WorkingEditor;
  recents: RecentPipelines;
  preview: PreviewPanel;
  traces: TracePanel;
}

/** Registers our commands. Their ids differ from those of the server's commands, which exist only while it runs. */
export function registerCommands({ server, working, recents, preview, traces }: Parts): vscode.Disposable {
  /** Runs a pipeline from the side bar. If no other file is in view, it runs on its sample. */
  async function runListed({ pipeline }: PipelineItem): Promise<void> {
    const file = vscode.Uri.parse(pipeline.uri);
    const editor = working.current;
    if (editor && editor.document.uri.fsPath !== file.fsPath) {
      await runOnSelection(server, recents, editor, pipeline.name);
    } else {
      const { document } = editor ?? (await vscode.window.showTextDocument(file));
      await server.execute(RUN_FILE, { uri: document.uri.toString() });
    }
  }

  // From the command palette there is no item, and the server takes the last run.
  const commands: Record<string, (argument: never) => unknown> = {
    [RUN_ON_SELECTION]: (name: unknown) =>
      runOnSelection(
        server,
        recents,
        vscode.window.activeTextEditor ?? working.current,
        // The context menu passes the document's URI.
        typeof name === "string" ? name : undefined,
      ),
    [RUN_PROGRAM]: (uri: unknown) => runProgram(server, uri),
    "intently.runListed": runListed,
    "intently.bindKey": ({ pipeline }: PipelineItem) => bindKey(pipeline.name),
    "intently.createPipeline": () => createPipeline(server),
    "intently.openPreview": () => preview.open(),
    "intently.openTrace": (run?: RunItem) => traces.open(run?.id),
    "intently.repeatRun": (run?: RunItem) => server.execute(RUN_AGAIN, { id: run?.id, reuse: false }),
    "intently.repeatRunWithReuse": (run?: RunItem) => server.execute(RUN_AGAIN, { id: run?.id, reuse: true }),
    "intently.saveAsTest": (run?: RunItem) => server.execute(SAVE_CASE, { id: run?.id }),
    "intently.cancelRuns": () => server.isRunning && vscode.commands.executeCommand(CANCEL),
    "intently.installServer": () => server.state === "installing" || server.restart("install"),
    "intently.restartServer": () => server.restart(),
    "intently.showLog": () => server.log.show(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, handler]) => vscode.commands.registerCommand(id, handler)),
  );
}
