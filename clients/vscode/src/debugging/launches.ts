// The ways to start a debug session.
import { posix } from "node:path";
import * as vscode from "vscode";
import { isSource } from "../documents";
import type { Selections } from "../protocol";
import type { Server } from "../server";
import { mayRun } from "../trust";

export const DEBUG_TYPE = "intently";

/** Without a breakpoint the run would not stop at all, and VS Code lists our filters only once a session has begun. */
function hasNoBreakpoint(): boolean {
  return !vscode.debug.breakpoints.some(
    (one) =>
      one.enabled && one instanceof vscode.SourceBreakpoint && /\.(ya?ml|ibci)$/i.test(one.location.uri.path),
  );
}

function configuration(name: string, keys: object): vscode.DebugConfiguration {
  return { type: DEBUG_TYPE, request: "launch", name, ...keys };
}

function ofFile(uri: vscode.Uri): vscode.DebugConfiguration | undefined {
  if (uri.scheme === "untitled") {
    void vscode.window.showInformationMessage(
      vscode.l10n.t("Save the file first, so that it has a project to run in."),
    );
    return undefined;
  }
  const stopOnEntry = hasNoBreakpoint() && !uri.path.endsWith(".case.yaml");
  return configuration(posix.basename(uri.path), { program: uri.fsPath, stopOnEntry });
}

function ofActiveFile(): vscode.DebugConfiguration | undefined {
  const document = vscode.window.activeTextEditor?.document;
  if (document && isSource(document)) {
    return ofFile(document.uri);
  }
  void vscode.window.showInformationMessage(
    vscode.l10n.t("Click into a pipeline or an IBC-Inter program first."),
  );
  return undefined;
}

/** Our own commands save nothing first, because a run uses the unsaved text. */
async function start(
  launch: vscode.DebugConfiguration | undefined,
  near?: vscode.Uri,
  testRun?: vscode.TestRun,
): Promise<boolean> {
  const folder = near && vscode.workspace.getWorkspaceFolder(near);
  const options = { suppressSaveBeforeStart: true, testRun };
  return launch !== undefined && mayRun() && vscode.debug.startDebugging(folder, launch, options);
}

/** A lens passes `{uri}`, the title bar a URI, and the command palette nothing. */
export function debugFile(given: vscode.Uri | { uri: string } | undefined): Promise<boolean> {
  const uri = given instanceof vscode.Uri ? given : given && vscode.Uri.parse(given.uri);
  return start(uri ? ofFile(uri) : ofActiveFile(), uri);
}

export function debugOnSelection(name: string, selection: Selections): Promise<boolean> {
  const launch = configuration(name, { program: name, selection, stopOnEntry: hasNoBreakpoint() });
  return start(launch, vscode.Uri.parse(selection.uri));
}

/** Without an id, it takes the last run. A run that has not failed would replay without a stop. */
export async function debugRun(server: Server, id: string | undefined): Promise<void> {
  if (await server.started()) {
    const runs = (await server.ask("intently/runs", {}))?.runs;
    const run = runs?.find((one) => id === undefined || one.id === id);
    const stopOnEntry = run?.status !== "failed" && hasNoBreakpoint();
    const name = vscode.l10n.t("Run of {title}", { title: run?.title ?? "intently" });
    const launch = configuration(name, { trace: id ?? "last", stopOnEntry });
    await start(launch, run && vscode.Uri.parse(run.uri));
  }
}

/** Returns when the session has ended. */
export async function debugCase(
  file: vscode.Uri,
  run: vscode.TestRun,
  token: vscode.CancellationToken,
): Promise<void> {
  const isOurs = ({ configuration }: vscode.DebugSession) => configuration.program === file.fsPath;
  const subscriptions: vscode.Disposable[] = [];
  const ended = new Promise<void>((resolve) => {
    subscriptions.push(
      vscode.debug.onDidStartDebugSession((session) => {
        if (isOurs(session)) {
          subscriptions.push(token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
        }
      }),
      vscode.debug.onDidTerminateDebugSession((session) => isOurs(session) && resolve()),
    );
  });
  try {
    if (await start(ofFile(file), file, run)) {
      await ended;
    }
  } finally {
    vscode.Disposable.from(...subscriptions).dispose();
  }
}

export function configurationProvider(server: Server): vscode.DebugConfigurationProvider {
  return {
    async resolveDebugConfiguration(folder, given) {
      // F5 without a launch.json gives a configuration that has no type.
      const launch = given.type ? given : ofActiveFile();
      if (!launch || !mayRun() || !(await server.started())) {
        return undefined;
      }
      if (!server.canDebug) {
        void vscode.window.showErrorMessage(
          vscode.l10n.t("This intently server is too old to debug. Install a newer one."),
        );
        return undefined;
      }
      return { ...given, ...launch, folder: folder?.uri.toString() };
    },
  };
}
