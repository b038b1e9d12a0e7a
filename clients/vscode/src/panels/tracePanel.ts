import * as vscode from "vscode";
import { debugRun } from "../debugging/launches";
import { type Run, RUN_AGAIN, SAVE_CASE } from "../protocol";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";
import type { Pages } from "./messages";
import { Panel, type Place } from "./panel";

/** Shows one run at a time as a timeline. */
export class TracePanel {
  private panel: Panel<"trace"> | undefined;
  private shownId: string | undefined;
  /** The runs that had ended when the shown run was opened. */
  private earlierIds = new Set<string>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
    private readonly working: WorkingEditor,
  ) {}

  /** Opens the run with this id, or the last run if there is no id. */
  async open(id: string | undefined): Promise<void> {
    await this.server.started();
    await this.noteEarlierRuns();
    const trace = await this.server.ask("intently/trace", { id });
    if (trace === null) {
      void vscode.window.showInformationMessage(
        id ? vscode.l10n.t("That run is no longer kept.") : vscode.l10n.t("No run has left a trace yet."),
      );
    }
    if (!trace) {
      return;
    }
    if (!this.panel || this.panel.isClosed) {
      this.panel = this.create(this.working.columnBeside);
    } else {
      this.panel.tab.reveal(undefined, true);
    }
    this.shownId = trace.id;
    this.panel.show(trace, vscode.l10n.t("Run of {title}", { title: trace.title }));
  }

  /** Takes over the tab from before a reload, or closes it if its run cannot be shown. */
  async restore(tab: vscode.WebviewPanel, id: string | undefined): Promise<void> {
    this.panel?.tab.dispose();
    const panel = (this.panel = this.create(tab));
    this.shownId = id;
    await this.server.started("view");
    await this.noteEarlierRuns();
    const trace = id && (await this.server.ask("intently/trace", { id }));
    if (this.shownId !== id) {
      return;
    }
    if (trace) {
      panel.show(trace);
    } else {
      tab.dispose();
    }
  }

  /** Moves on to a new run that repeats the shown one, so that the buttons act on what ran last. */
  async followRepeat(): Promise<void> {
    const runs = this.panel && !this.panel.isClosed ? await this.runs() : [];
    const repeat = runs.find(({ id, repeats }) => repeats === this.shownId && !this.earlierIds.has(id));
    const trace = repeat && (await this.server.ask("intently/trace", { id: repeat.id }));
    if (trace && trace.repeats === this.shownId) {
      this.shownId = trace.id;
      this.panel?.show(trace);
    }
  }

  private async noteEarlierRuns(): Promise<void> {
    this.earlierIds = new Set((await this.runs()).map(({ id }) => id));
  }

  private async runs(): Promise<Run[]> {
    return (await this.server.ask("intently/runs", {}))?.runs ?? [];
  }

  /** Loads the run again, because a step becomes out of date when its source changes. */
  async refresh(): Promise<void> {
    const trace = this.panel?.isVisible && (await this.server.ask("intently/trace", { id: this.shownId }));
    if (trace && trace.id === this.shownId) {
      this.panel?.show(trace);
    }
  }

  private create(place: Place): Panel<"trace"> {
    const panel = new Panel({
      page: "trace",
      title: vscode.l10n.t("Run"),
      extensionUri: this.extensionUri,
      place,
      onAction: (action) => this.perform(action),
    });
    panel.tab.onDidChangeViewState(() => this.refresh());
    return panel;
  }

  private perform(action: Pages["trace"]["action"]): Promise<void> {
    switch (action.kind) {
      case "reveal":
        return this.working.reveal(action.location);
      case "runAgain":
        return this.server.execute(RUN_AGAIN, { id: action.id, reuse: action.reuse });
      case "debug":
        return debugRun(this.server, action.id);
      case "saveCase":
        return this.server.execute(SAVE_CASE, { id: action.id });
    }
  }
}
