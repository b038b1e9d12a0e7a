import * as vscode from "vscode";
import { withQuotes } from "../plainText";
import type { Server } from "../server";

/** The fields of a Debug Adapter Protocol message that we look at. */
interface Message {
  type: "request" | "response" | "event";
  seq: number;
  command?: string;
  request_seq?: number;
  message?: string;
  body?: { description?: string };
}

const MOVES = ["continue", "next", "stepIn", "stepOut"];
const NO_SERVER = vscode.l10n.t("The intently server has stopped.");

/** Passes one debug session's messages to the language server, where the debugger runs, and back. */
export class Adapter extends vscode.Disposable implements vscode.DebugAdapter {
  private readonly outgoing = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
  readonly onDidSendMessage = this.outgoing.event;
  private readonly unanswered = new Map<number | undefined, Message>();
  private readonly subscription: vscode.Disposable;
  private hasLostServer = false;

  constructor(
    private readonly server: Server,
    private readonly session: string,
    private readonly onMove: () => void,
  ) {
    super(() => {
      this.subscription.dispose();
      server.tell("intently/endDebug", { session });
    });
    this.subscription = server.onDidChangeState(() => this.endWithoutServer());
  }

  handleMessage(message: vscode.DebugProtocolMessage): void {
    const request = message as Message;
    if (this.hasLostServer || !this.server.isRunning) {
      this.answerWithoutServer(request);
      return;
    }
    if (MOVES.includes(request.command ?? "")) {
      this.onMove();
    }
    this.unanswered.set(request.seq, request);
    this.server.tell("intently/debug", { session: this.session, message: JSON.stringify(request) });
  }

  receive(text: string): void {
    const message = JSON.parse(text) as Message;
    this.unanswered.delete(message.request_seq);
    message.message &&= withQuotes(message.message);
    if (message.body?.description) {
      message.body.description = withQuotes(message.body.description);
    }
    this.outgoing.fire(message);
  }

  private endWithoutServer(): void {
    this.hasLostServer = true;
    this.subscription.dispose();
    this.unanswered.forEach((request) => this.answerWithoutServer(request));
    this.outgoing.fire({ type: "event", seq: 0, event: "terminated" });
  }

  private answerWithoutServer({ seq, command }: Message): void {
    const success = command === "disconnect" || command === "terminate";
    this.outgoing.fire({ type: "response", seq: 0, request_seq: seq, command, success, message: NO_SERVER });
  }
}
