import type * as vscode from "vscode";

const KEY = "recentPipelines";
const MOST_KEPT = 5;

export class RecentPipelines {
  constructor(private readonly memory: vscode.Memento) {}

  /** The names, with the most recent first. */
  get names(): string[] {
    return this.memory.get(KEY, []);
  }

  add(name: string): void {
    void this.memory.update(KEY, [...new Set([name, ...this.names])].slice(0, MOST_KEPT));
  }
}
