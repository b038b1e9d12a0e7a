// The server puts names in backticks. VS Code would show those as they are in all the places below.
import * as vscode from "vscode";
import {
  type LanguageClient,
  MessageType,
  type Middleware,
  ShowMessageNotification,
  ShowMessageRequest,
  type ShowMessageRequestParams,
  type StaticFeature,
} from "vscode-languageclient/node";
import { withQuotes } from "./plainText";
import { messageOf } from "./problem";

function show({ type, message, actions = [] }: ShowMessageRequestParams) {
  const text = withQuotes(message);
  switch (type) {
    case MessageType.Error:
      return vscode.window.showErrorMessage(text, ...actions);
    case MessageType.Warning:
      return vscode.window.showWarningMessage(text, ...actions);
    default:
      return vscode.window.showInformationMessage(text, ...actions);
  }
}

/** Replaces the library's handlers of the server's notifications. */
export function quotedNotifications(client: LanguageClient): StaticFeature {
  return {
    fillClientCapabilities: () => undefined,
    initialize() {
      client.onNotification(ShowMessageNotification.type, (params) => void show(params));
      client.onRequest(ShowMessageRequest.type, async (params) => (await show(params)) ?? null);
    },
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}

async function withQuotedRefusal<T>(answer: vscode.ProviderResult<T>): Promise<T | null | undefined> {
  try {
    return await answer;
  } catch (error) {
    throw error instanceof vscode.CancellationError ? error : new Error(withQuotes(messageOf(error)));
  }
}

export const QUOTED_ANSWERS: Middleware = {
  handleDiagnostics(uri, diagnostics, next) {
    diagnostics.forEach((diagnostic) => (diagnostic.message = withQuotes(diagnostic.message)));
    next(uri, diagnostics);
  },
  async provideCodeActions(document, range, context, token, next) {
    const actions = await next(document, range, context, token);
    for (const action of actions ?? []) {
      action.title = withQuotes(action.title);
      // VS Code finds the fixes of a diagnostic by its message.
      for (const diagnostic of ("diagnostics" in action && action.diagnostics) || []) {
        diagnostic.message = withQuotes(diagnostic.message);
      }
    }
    return actions;
  },
  prepareRename: (document, position, token, next) => withQuotedRefusal(next(document, position, token)),
  provideRenameEdits: (document, position, name, token, next) =>
    withQuotedRefusal(next(document, position, name, token)),
};
