import * as vscode from "vscode";
import { bindKey } from "./bindKey";
import { createPipeline } from "./createPipeline";
import { debugFile, debugOnSelection, debugRun } from "./debugging/launches";
import { ResumeAfterInstall } from "./install/resume";
import type { PreviewPanel } from "./panels/previewPanel";
import type { TracePanel } from "./panels/tracePanel";
import { CANCEL, RUN_AGAIN, SAVE_CASE } from "./protocol";
import type { RecentPipelines } from "./recentPipelines";
import { RUN_ON_SELECTION, runOnSelection, type Starter } from "./runOnSelection";
import { RUN_PROGRAM, runProgram } from "./runProgram";
import type { Server } from "./server";
import { openListed, runListed } from "./trees/listedPipeline";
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
  function onSelection(name: unknown, start?: Starter): Promise<void> {
    const editor = vscode.window.activeTextEditor ?? working.current;
    // The context menu passes the document's URI.
    return runOnSelection(server, recents, editor, typeof name === "string" ? name : undefined, start);
  }

  // From the command palette there is no item, and the server takes the last run.
  const commands: Record<string, (argument: never) => unknown> = {
    [RUN_ON_SELECTION]: (name: unknown) => onSelection(name),
    "intently.debugOnSelection": (name: unknown) => onSelection(name, debugOnSelection),
    "intently.debugFile": debugFile,
    "intently.debugRun": (run?: RunItem) => debugRun(server, run?.id),
    [RUN_PROGRAM]: (uri: unknown) => runProgram(server, uri),
    "intently.openListed": ({ pipeline }: PipelineItem) => openListed(working, pipeline),
    "intently.runListed": ({ pipeline }: PipelineItem) => runListed(server, recents, working, pipeline),
    "intently.bindKey": ({ pipeline }: PipelineItem) => bindKey(pipeline.name),
    "intently.createPipeline": () => createPipeline(server),
    "intently.openPreview": () => preview.open(),
    "intently.openTrace": (run?: RunItem) => traces.open(run?.id),
    "intently.repeatRun": (run?: RunItem) => server.execute(RUN_AGAIN, { id: run?.id, reuse: false }),
    "intently.repeatRunWithReuse": (run?: RunItem) => server.execute(RUN_AGAIN, { id: run?.id, reuse: true }),
    "intently.saveAsTest": (run?: RunItem) => server.execute(SAVE_CASE, { id: run?.id }),
    "intently.cancelRuns": () => server.isRunning && vscode.commands.executeCommand(CANCEL),
  };
  const serverCommands = {
    "intently.installServer": () => server.state === "installing" || server.restart("install"),
    "intently.restartServer": () => server.restart(),
    "intently.showLog": () => server.log.show(),
  };
  const resumer = new ResumeAfterInstall(server);
  return vscode.Disposable.from(
    resumer,
    ...Object.entries(commands).map(([id, handler]) =>
      vscode.commands.registerCommand(id, (argument: never) => resumer.run(() => handler(argument))),
    ),
    ...Object.entries(serverCommands).map(([id, handler]) => vscode.commands.registerCommand(id, handler)),
  );
}
