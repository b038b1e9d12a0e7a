import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Editor } from "./client";
import { type Launch, locateServer, type Occasion } from "./locate";
import { notify, openSetting } from "./notify";
import { messageOf, Problem } from "./problem";
import type { Requests } from "./protocol";

export type ServerState = "stopped" | "missing" | "installing" | "starting" | "running" | "failed";

/** The server's life: it starts when it is first wanted, and says why if it cannot. */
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

  get log(): vscode.LogOutputChannel {
    return (this.channel ??= vscode.window.createOutputChannel("intently", { log: true }));
  }

  /** False if it could not start, which the user has been told. */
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

  /** Never starts the server. Undefined if it does not run, or stops before it answers. */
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

  /** Starts the server for one of its commands. */
  async execute(command: string, argument: unknown): Promise<void> {
    if (await this.started()) {
      await vscode.commands.executeCommand(command, argument);
    }
  }

  /** Two clients at once would both register the server's commands. */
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
        error instanceof Problem ? error : new Problem(`intently could not start: ${messageOf(error)}`),
        occasion === "install" && this.state === "installing" ? "install" : "command",
      );
    }
    return this.isRunning;
  }

  private async connect(launch: Launch): Promise<void> {
    this.enter("starting");
    // Loaded late, so that a window with no use for the server pays for none of it.
    const { createClient } = await import("./client.js");
    const commandLine = [launch.command, ...launch.args].join(" ");
    this.log.info(`Starting ${commandLine}`);
    const client = createClient(launch, this.log, this.editor, () =>
      this.fail(new Problem("The intently server stopped unexpectedly, and its runs with it."), "command"),
    );
    await client.start().catch(() => {
      throw new Problem(`"${commandLine}" did not start. The log has its output.`);
    });
    this.client = client;
  }

  private fail({ message, setting }: Problem, nextOccasion: Occasion): void {
    this.enter("failed");
    this.log.error(message);
    notify(vscode.window.showErrorMessage, message, {
      "Open setting": () => openSetting(setting),
      "Show log": () => this.log.show(),
      "Try again": () => this.started(nextOccasion),
    });
  }
}
