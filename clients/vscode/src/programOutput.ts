import * as vscode from "vscode";
import { notify } from "./notify";
import type { OutputParams } from "./protocol";

/** The server does not say when a run ends, so a run that printed within this time may still be going. */
const RECENT_MILLISECONDS = 5000;

function reveal(channel: vscode.OutputChannel, title: string, isLate = false): void {
  // The channel would cover a terminal or the debug console, and we cannot tell whether the user types there.
  if (isLate && (vscode.window.terminals.length || vscode.debug.activeDebugSession)) {
    notify(vscode.window.showInformationMessage, `${title} has printed something.`, {
      "Show output": () => channel.show(true),
    });
  } else {
    channel.show(true);
  }
}

/** Shows what programs print. Runs that overlap share the channel, each piece under its run's title. */
export class ProgramOutput implements vscode.Disposable {
  private channel: vscode.OutputChannel | undefined;
  private readonly knownRuns = new Set<string>();
  private last: { run: string; time: number; endsLine: boolean } | undefined;

  append({ run, title, text, isLate }: OutputParams): void {
    if (!text) {
      return;
    }
    // The default language would colour the text as a log.
    this.channel ??= vscode.window.createOutputChannel("intently: program", "plaintext");
    const { last } = this;
    const time = performance.now();
    const isNew = !this.knownRuns.has(run);
    const titled = `── ${title} ──\n${text}`;
    if (!last || (isNew && time - last.time > RECENT_MILLISECONDS)) {
      this.channel.replace(titled);
    } else if (run === last.run) {
      this.channel.append(text);
    } else {
      this.channel.append((last.endsLine ? "\n" : "\n\n") + titled);
    }
    if (isNew) {
      this.knownRuns.add(run);
      reveal(this.channel, title, isLate);
    }
    this.last = { run, time, endsLine: text.endsWith("\n") };
  }

  dispose(): void {
    this.channel?.dispose();
  }
}
