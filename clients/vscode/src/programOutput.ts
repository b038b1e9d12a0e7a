import * as vscode from "vscode";
import { notify } from "./notify";
import type { OutputLink, OutputParams } from "./protocol";

const CHANNEL = vscode.l10n.t("intently: program");
/** A link starts after a space, or after Chinese punctuation, which no space follows. */
const AFTER_BREAK = "(?<![^\\s，。：；、（“])";

function reveal(channel: vscode.OutputChannel, title: string, isLate = false): void {
  // The channel would cover a terminal or the debug console, and we cannot tell whether the user types there.
  if (isLate && (vscode.window.terminals.length || vscode.debug.activeDebugSession)) {
    notify(vscode.window.showInformationMessage, vscode.l10n.t("{title} has printed something.", { title }), {
      [vscode.l10n.t("Show output")]: () => channel.show(true),
    });
  } else {
    channel.show(true);
  }
}

/** Shows what programs print, and why they fail. Runs that overlap share the channel, each under its title. */
export class ProgramOutput implements vscode.Disposable {
  private channel: vscode.OutputChannel | undefined;
  private readonly activeRuns = new Set<string>();
  private readonly revealedRuns = new Set<string>();
  private readonly links = new Map<string, OutputLink>();
  private last: { run: string; endsLine: boolean } | undefined;
  // VS Code itself links only absolute paths inside the workspace.
  private readonly linkProvider = vscode.languages.registerDocumentLinkProvider(
    { scheme: "output" },
    { provideDocumentLinks: (document) => this.linksIn(document) },
  );

  append({ run, title, text, links = [], isLast, isLate }: OutputParams): void {
    if (this.activeRuns.size === 0) {
      this.clear();
    }
    this.activeRuns.add(run);
    links.forEach((link) => this.links.set(link.text, link));
    if (text) {
      this.write(run, title, text, isLate);
    }
    if (isLast) {
      this.activeRuns.delete(run);
    }
  }

  endRuns(): void {
    this.activeRuns.clear();
  }

  dispose(): void {
    this.channel?.dispose();
    this.linkProvider.dispose();
  }

  private clear(): void {
    this.channel?.replace("");
    this.revealedRuns.clear();
    this.links.clear();
    this.last = undefined;
  }

  private write(run: string, title: string, text: string, isLate?: boolean): void {
    // The default language would colour the text as a log.
    this.channel ??= vscode.window.createOutputChannel(CHANNEL, "plaintext");
    const { last } = this;
    const titled = `── ${title} ──\n${text}`;
    if (!last) {
      this.channel.replace(titled);
    } else if (run === last.run) {
      this.channel.append(text);
    } else {
      this.channel.append((last.endsLine ? "\n" : "\n\n") + titled);
    }
    if (!this.revealedRuns.has(run)) {
      this.revealedRuns.add(run);
      reveal(this.channel, title, isLate);
    }
    this.last = { run, endsLine: text.endsWith("\n") };
  }

  private linksIn(document: vscode.TextDocument): vscode.DocumentLink[] {
    if (!document.uri.path.includes(CHANNEL)) {
      return [];
    }
    const whole = document.getText();
    return [...this.links.values()].flatMap(({ text, uri, line }) => {
      const target = vscode.Uri.parse(uri).with({ fragment: `L${line}` });
      const literal = text.replaceAll(/[^\w\s]/g, "\\$&");
      return [...whole.matchAll(new RegExp(`${AFTER_BREAK}${literal}(?!\\d)`, "g"))].map(({ index }) => {
        const range = new vscode.Range(document.positionAt(index), document.positionAt(index + text.length));
        return new vscode.DocumentLink(range, target);
      });
    });
  }
}
