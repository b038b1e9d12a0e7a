import * as vscode from "vscode";

/** The runs in progress, as the server's progress messages report them. */
export class ActiveRuns {
  private readonly runs = new Set<{ title: string }>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  get titles(): string[] {
    return [...this.runs].map(({ title }) => title);
  }

  /** The run lasts until `end` settles. */
  async add(title: string, end: Promise<void>): Promise<void> {
    // Two runs may have the same title.
    const run = { title };
    this.runs.add(run);
    this.changes.fire();
    await end;
    this.runs.delete(run);
    this.changes.fire();
  }
}
