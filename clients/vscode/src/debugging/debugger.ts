import * as vscode from "vscode";
import { showError } from "../panels/panel";
import type { PreviewPanel } from "../panels/previewPanel";
import type { DebugCall, DebugNews } from "../protocol";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";
import { Adapter } from "./adapter";
import { configurationProvider, DEBUG_TYPE } from "./launches";
import { ReplyEditor } from "./replyEditor";

/** Registers the debugger, and what the window offers while a session is stopped at a model call. */
export function registerDebugger(
  server: Server,
  working: WorkingEditor,
  preview: PreviewPanel,
  onNews: vscode.Event<DebugNews>,
): vscode.Disposable {
  const adapters = new Map<string, Adapter>();
  const calls = new Map<string, DebugCall | null>();
  const replies = new ReplyEditor(working);

  function followActiveCall(): void {
    const call = calls.get(vscode.debug.activeDebugSession?.id ?? "");
    void vscode.commands.executeCommand("setContext", "intently.isAtCall", Boolean(call));
    void vscode.commands.executeCommand("setContext", "intently.canAskAgain", Boolean(call?.canAskAgain));
    preview.follow(call ?? undefined);
  }

  function withSession(id: string, act: (session: vscode.DebugSession) => Thenable<unknown>) {
    return vscode.commands.registerCommand(id, () => {
      const session = vscode.debug.activeDebugSession;
      return session?.type === DEBUG_TYPE && act(session).then(undefined, showError);
    });
  }

  return vscode.Disposable.from(
    replies,
    vscode.debug.registerDebugConfigurationProvider(DEBUG_TYPE, configurationProvider(server)),
    vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, {
      createDebugAdapterDescriptor({ id }) {
        const adapter = new Adapter(server, id, () => void replies.close(id).catch(showError));
        adapters.set(id, adapter);
        return new vscode.DebugAdapterInlineImplementation(adapter);
      },
    }),
    onNews((news) => {
      if ("message" in news) {
        adapters.get(news.session)?.receive(news.message);
      } else if (adapters.has(news.session)) {
        calls.set(news.session, news.call);
        replies.release(news.session);
        followActiveCall();
      }
    }),
    vscode.debug.onDidChangeActiveDebugSession(followActiveCall),
    vscode.debug.onDidTerminateDebugSession(({ id }) => {
      adapters.delete(id);
      calls.delete(id);
      replies.release(id);
      followActiveCall();
    }),
    withSession("intently.editReply", (session) => replies.show(session)),
    withSession("intently.askAgain", (session) => session.customRequest("restartFrame", {})),
  );
}
