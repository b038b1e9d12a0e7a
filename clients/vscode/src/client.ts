import { dirname } from "node:path";
import * as vscode from "vscode";
import {
  CloseAction,
  CodeActionRequest,
  DidChangeConfigurationNotification,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  type DynamicFeature,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import type { ActiveRuns } from "./activeRuns";
import { DOCUMENTS, SOURCES } from "./documents";
import type { Launch } from "./locate";
import { progressInNotifications } from "./progress";
import { COMMANDS_THAT_RUN, RUN } from "./protocol";
import type { RecentPipelines } from "./recentPipelines";
import { editorRequests, type Views } from "./requests";
import { QUOTED_ANSWERS, quotedNotifications } from "./serverMessages";
import { mayRun } from "./trust";

/** The parts of the extension that handle the server's messages and outlive a restart of the server. */
export interface Editor extends Views {
  activeRuns: ActiveRuns;
  recents: RecentPipelines;
}

const SECTION = "intently";

/** Pipelines run on any document, so these features apply to all files, not only those in our languages. */
const FOR_ALL_DOCUMENTS = new Set<string>([
  DidOpenTextDocumentNotification.method,
  DidChangeTextDocumentNotification.method,
  DidSaveTextDocumentNotification.method,
  DidCloseTextDocumentNotification.method,
  CodeActionRequest.method,
]);

class Client extends LanguageClient {
  /** Only logs the error. Otherwise one failed start shows three notifications, and none says what to do. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** Sets the document selector for each feature, because the library has one selector for all of them. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if ("registrationType" in feature && FOR_ALL_DOCUMENTS.has(feature.registrationType.method)) {
      const initialize = feature.initialize.bind(feature);
      feature.initialize = (capabilities) => initialize(capabilities, DOCUMENTS);
    }
    super.registerFeature(feature);
  }
}

/** The server asks for the settings when it hears that they have changed. */
function settingChanges(client: LanguageClient): StaticFeature {
  let subscription: vscode.Disposable | undefined;
  return {
    fillClientCapabilities: () => undefined,
    initialize() {
      subscription = vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration(SECTION)) {
          void client.sendNotification(DidChangeConfigurationNotification.type, { settings: {} });
        }
      });
    },
    getState: () => ({ kind: "static" }),
    clear: () => void subscription?.dispose(),
  };
}

export function createClient(
  launch: Launch,
  log: vscode.LogOutputChannel,
  editor: Editor,
  onCrash: () => void,
): LanguageClient {
  const client: LanguageClient = new Client(
    SECTION,
    // The default is the workspace, where a relative PATH or PYTHONPATH entry would find untrusted files.
    { ...launch, options: { cwd: dirname(launch.command) } },
    {
      documentSelector: SOURCES,
      outputChannel: log,
      initializationOptions: vscode.workspace.getConfiguration().get(SECTION),
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (client.state === State.Running) {
            onCrash();
          }
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        ...QUOTED_ANSWERS,
        executeCommand(command, args, next): unknown {
          if (COMMANDS_THAT_RUN.includes(command) && !mayRun()) {
            return null;
          }
          if (command === RUN) {
            editor.recents.add((args[0] as { name: string }).name);
          }
          return next(command, args);
        },
      },
    },
  );
  client.registerFeatures([
    editorRequests(client, editor),
    progressInNotifications(client, editor.activeRuns),
    quotedNotifications(client),
    settingChanges(client),
  ]);
  return client;
}
