import * as vscode from "vscode";
import { notify } from "../notify";
import { type Evaluation, type EvaluationChange, RESUME_EVALUATION, type RowFilter } from "../protocol";
import type { Server } from "../server";
import type { WorkingEditor } from "../workingEditor";
import type { Pages } from "./messages";
import { Panel, type PanelOptions, showError } from "./panel";
import type { TracePanel } from "./tracePanel";

const PAGE_ROWS = 100;

/** Shows one evaluation. The server holds the rows, and the panel asks for the page that is in view. */
class EvaluationPanel {
  private readonly panel: Panel<"evaluation">;
  private filter: RowFilter = "all";
  private start = 0;
  private shown: Evaluation | undefined;
  private isLoading = false;
  private isOutdated = false;

  constructor(
    private readonly id: string,
    private readonly server: Server,
    private readonly traces: TracePanel,
    options: Pick<PanelOptions<"evaluation">, "title" | "extensionUri" | "place">,
  ) {
    this.panel = new Panel({ ...options, page: "evaluation", onAction: (action) => this.perform(action) });
    this.panel.tab.onDidChangeViewState(() => this.refresh());
    this.panel.tab.onDidDispose(() => server.ask("intently/closeEvaluation", { id }).catch(showError));
  }

  /** Sends one request at a time, so that a slow server gets no queue of them. */
  refresh(): void {
    this.isOutdated = true;
    if (!this.isLoading && !this.panel.isClosed && (this.panel.isVisible || !this.shown)) {
      this.isLoading = true;
      this.isOutdated = false;
      void this.load()
        .catch(showError)
        .finally(() => {
          this.isLoading = false;
          if (this.isOutdated) {
            this.refresh();
          }
        });
    }
  }

  private async load(): Promise<void> {
    const { id, filter, start } = this;
    const page = await this.server.ask("intently/evaluation", { id, filter, start, limit: PAGE_ROWS });
    this.shown = page ?? this.shown;
    if (this.shown) {
      this.panel.show({ ...this.shown, filter, isLost: !page });
    }
  }

  private async perform(action: Pages["evaluation"]["action"]): Promise<void> {
    const { id } = this;
    switch (action.kind) {
      case "cancel":
        await this.server.ask("intently/cancelEvaluation", { id });
        return;
      case "resume":
        return this.server.execute(RESUME_EVALUATION, { id });
      case "openTrace":
        return this.openTrace(action.row, action.column);
      case "filter":
        this.filter = action.filter;
        this.start = 0;
        this.refresh();
        return;
      case "earlier":
      case "later": {
        const start = this.start + (action.kind === "later" ? PAGE_ROWS : -PAGE_ROWS);
        if (start >= 0 && start < (this.shown?.matching ?? 0)) {
          this.start = start;
          this.refresh();
        }
      }
    }
  }

  private async openTrace(row: number, column: number): Promise<void> {
    const trace = await this.server.ask("intently/evaluationTrace", { id: this.id, row, column });
    if (trace?.id) {
      await this.traces.open(trace.id);
    } else if (trace?.reason) {
      notify(vscode.window.showInformationMessage, trace.reason);
    }
  }
}

/** Opens a grid for each evaluation that the server announces. */
export class EvaluationPanels {
  /** A closed panel stays here, so that a late change of its evaluation does not open another. */
  private readonly panels = new Map<string, EvaluationPanel>();

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
    private readonly working: WorkingEditor,
    private readonly traces: TracePanel,
  ) {}

  follow({ id, title }: EvaluationChange): void {
    if (!this.panels.has(id)) {
      const options = { title, extensionUri: this.extensionUri, place: this.working.columnBeside };
      this.panels.set(id, new EvaluationPanel(id, this.server, this.traces, options));
    }
    this.panels.get(id)?.refresh();
  }

  refreshAll(): void {
    this.panels.forEach((panel) => panel.refresh());
  }
}
