import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Editor } from "./client";
import { type Launch, locateServer, type Occasion } from "./locate";
import { notify, openSetting } from "./notify";
import { messageOf, Problem } from "./problem";
import type { Notifications, Requests } from "./protocol";

export type ServerState = "stopped" | "missing" | "installing" | "starting" | "running" | "failed";

/** Manages the server process. It starts the server when it is first needed, and reports a failed start. */
export class Server {
  wasWanted = false;
  state: ServerState = "stopped";
  private readonly stateChanges = new vscode.EventEmitter<ServerState>();
  readonly onDidChangeState = this.stateChanges.event;
  private client: LanguageClient | undefined;
  private channel: vscode.LogOutputChannel | undefined;
  private installation: AbortController | undefined;
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly editor: Editor,
  ) {}

  get isRunning(): boolean {
    return this.state === "running";
  }

  get canDebug(): boolean {
    const announced = this.client?.initializeResult?.capabilities.experimental as
      { intently?: { debug?: boolean } } | undefined;
    return announced?.intently?.debug === true;
  }

  get log(): vscode.LogOutputChannel {
    return (this.channel ??= vscode.window.createOutputChannel("intently", { log: true }));
  }

  /** Starts the server if necessary. Returns false if that failed, after telling the user. */
  started(occasion: Occasion = "command"): Promise<boolean> {
    this.wasWanted = true;
    return this.inTurn(async () => this.isRunning || this.start(occasion));
  }

  async restart(occasion: Occasion = "command"): Promise<void> {
    await this.stop();
    await this.started(occasion);
  }

  stop(): Promise<void> {
    this.installation?.abort();
    return this.inTurn(async () => {
      if (this.isRunning) {
        this.enter("stopped");
        // After a timeout the client kills the process, so there is nothing left to do.
        await this.client?.stop().catch((error: unknown) => this.log.warn(String(error)));
      }
    });
  }

  /** Sends a request without starting the server. Returns undefined if it is not running or stops first. */
  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method]["result"] | undefined> {
    const client = this.isRunning ? this.client : undefined;
    try {
      return await (token ? client?.sendRequest(method, params, token) : client?.sendRequest(method, params));
    } catch (error) {
      if (client?.isRunning() && !token?.isCancellationRequested) {
        throw error;
      }
      return undefined;
    }
  }

  /** Sends a notification, if the server runs. */
  tell<Method extends keyof Notifications>(method: Method, params: Notifications[Method]): void {
    if (this.isRunning) {
      this.client?.sendNotification(method, params).catch((error: unknown) => this.log.warn(String(error)));
    }
  }

  /** Runs one of the server's commands, and starts the server first if necessary. */
  async execute(command: string, argument: unknown): Promise<void> {
    if (await this.started()) {
      await vscode.commands.executeCommand(command, argument);
    }
  }

  /** Runs starts and stops one at a time. Two clients at once would both register the server's commands. */
  private inTurn<T>(change: () => Promise<T>): Promise<T> {
    const result = this.lastChange.then(change, change);
    this.lastChange = result;
    return result;
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.stateChanges.fire(state);
  }

  private async start(occasion: Occasion): Promise<boolean> {
    try {
      const launch = await locateServer(occasion, {
        context: this.context,
        log: this.log,
        beginInstall: () => {
          this.enter("installing");
          return (this.installation = new AbortController());
        },
        start: (next) => this.started(next),
      });
      if (launch) {
        await this.connect(launch);
      }
      this.enter(launch ? "running" : "missing");
    } catch (error) {
      this.fail(
        error instanceof Problem
          ? error
          : new Problem(vscode.l10n.t("intently could not start: {reason}", { reason: messageOf(error) })),
        occasion === "install" && this.state === "installing" ? "install" : "command",
      );
    }
    return this.isRunning;
  }

  private async connect(launch: Launch): Promise<void> {
    this.enter("starting");
    // This is loaded late, so that a window that never uses the server does not load the library.
    const { createClient } = await import("./client.js");
    const commandLine = [launch.command, ...launch.args].join(" ");
    this.log.info(`Starting ${commandLine}`);
    const client = createClient(launch, this.log, this.editor, () =>
      this.fail(
        new Problem(vscode.l10n.t("The intently server stopped unexpectedly, and so did its runs.")),
        "command",
      ),
    );
    await client.start().catch(() => {
      throw new Problem(
        vscode.l10n.t('"{commandLine}" did not start. The log has its output.', { commandLine }),
      );
    });
    this.client = client;
  }

  private fail({ message, setting }: Problem, nextOccasion: Occasion): void {
    this.enter("failed");
    this.log.error(message);
    notify(vscode.window.showErrorMessage, message, {
      [vscode.l10n.t("Open setting")]: () => openSetting(setting),
      [vscode.l10n.t("Show log")]: () => this.log.show(),
      [vscode.l10n.t("Try again")]: () => this.started(nextOccasion),
    });
  }
}
