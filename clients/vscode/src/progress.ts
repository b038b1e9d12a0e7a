import * as vscode from "vscode";
import {
  type LanguageClient,
  type ProgressToken,
  type StaticFeature,
  WorkDoneProgress,
  type WorkDoneProgressBegin,
  WorkDoneProgressCancelNotification,
  WorkDoneProgressCreateRequest,
  type WorkDoneProgressReport,
} from "vscode-languageclient/node";
import type { ActiveRuns } from "./activeRuns";
import { withQuotes } from "./plainText";

class ProgressNotification {
  private bar: vscode.Progress<{ message?: string; increment?: number }> | undefined;
  private percentage = 0;
  private close: (() => void) | undefined;

  constructor(private readonly activeRuns: ActiveRuns) {}

  begin({ title, cancellable }: WorkDoneProgressBegin, onCancel: () => void): void {
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    void this.activeRuns.add(title, closed);
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable };
    void vscode.window.withProgress(options, (bar, cancellation) => {
      this.bar = bar;
      cancellation.onCancellationRequested(onCancel);
      return closed;
    });
  }

  report({ message, percentage = 0 }: WorkDoneProgressReport): void {
    // VS Code takes increments, and its bar cannot go back when the next step counts from 0.
    const increment = Math.max(percentage - this.percentage, 0);
    this.percentage += increment;
    this.bar?.report({ message: message && withQuotes(message), increment: increment || undefined });
  }

  end(): void {
    this.close?.();
  }
}

/** Shows progress in notifications. The library uses the status bar, where Cancel needs an extra click. */
export function progressInNotifications(client: LanguageClient, activeRuns: ActiveRuns): StaticFeature {
  const open = new Set<() => void>();

  function follow(token: ProgressToken): void {
    const notification = new ProgressNotification(activeRuns);
    const cancel = () => void client.sendNotification(WorkDoneProgressCancelNotification.type, { token });
    const subscription = client.onProgress(WorkDoneProgress.type, token, (value) => {
      if (value.kind === "begin") {
        notification.begin(value, cancel);
      } else if (value.kind === "report") {
        notification.report(value);
      } else {
        end();
      }
    });
    function end(): void {
      notification.end();
      subscription.dispose();
      open.delete(end);
    }
    open.add(end);
  }

  return {
    fillClientCapabilities: () => undefined,
    // The last handler of a request wins, and features are initialized in the order of their registration.
    initialize: () => void client.onRequest(WorkDoneProgressCreateRequest.type, ({ token }) => follow(token)),
    getState: () => ({ kind: "static" }),
    clear: () => open.forEach((end) => end()),
  };
}
