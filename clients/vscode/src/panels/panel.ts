import * as vscode from "vscode";
import { notify } from "../notify";
import { messageOf } from "../problem";
import { LANGUAGE } from "../wording";
import { type Pages, READY } from "./messages";

export type Place = vscode.ViewColumn | vscode.WebviewPanel;

export interface PanelOptions<Name extends keyof Pages> {
  page: Name;
  title: string;
  extensionUri: vscode.Uri;
  /** The column for a new tab, or the tab that VS Code has kept over a reload. */
  place: Place;
  onAction: (action: Pages[Name]["action"]) => Promise<void>;
}

/**
 * Returns the page's HTML, which can load only our own script and style. It holds our translations but no data,
 * because data reaches the page only in messages.
 */
function shell(webview: vscode.Webview, folder: vscode.Uri, page: string): string {
  const url = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  const bundle = encodeURIComponent(JSON.stringify(vscode.l10n.bundle ?? null));
  return `<!DOCTYPE html>
<html lang="${LANGUAGE ?? "en"}" data-bundle="${bundle}">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${url("style.css")}">
  </head>
  <body class="${page}"><script src="${url(`${page}.js`)}"></script></body>
</html>`;
}

/** Keeps the page's tab over a reload. `restore` runs when the tab comes into view, with what the page bookmarked. */
export function restoreAfterReload(
  page: keyof Pages,
  restore: (tab: vscode.WebviewPanel, bookmark: string | undefined) => Promise<void>,
): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(`intently.${page}`, {
    deserializeWebviewPanel(tab, bookmark: unknown) {
      // VS Code draws the page only once this has returned, and the server may take long to start.
      restore(tab, typeof bookmark === "string" ? bookmark : undefined).catch(showError);
      return Promise.resolve();
    },
  });
}

export function showError(error: unknown): void {
  notify(vscode.window.showErrorMessage, messageOf(error));
}

/** A web view that shows one of the pages in src/web. It opens without taking the focus. */
export class Panel<Name extends keyof Pages> {
  readonly tab: vscode.WebviewPanel;
  isClosed = false;
  private state: Pages[Name]["state"] | undefined;

  constructor({ page, title, extensionUri, place, onAction }: PanelOptions<Name>) {
    const folder = vscode.Uri.joinPath(extensionUri, "dist", "web");
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    if (typeof place === "number") {
      this.tab = vscode.window.createWebviewPanel(
        `intently.${page}`,
        title,
        { viewColumn: place, preserveFocus: true },
        { ...options, enableFindWidget: true },
      );
    } else {
      this.tab = place;
      // After an update of the extension, the stored options name the old version's folder.
      this.tab.webview.options = options;
    }
    this.tab.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.svg");
    this.tab.onDidDispose(() => (this.isClosed = true));
    this.tab.webview.onDidReceiveMessage((message: Pages[Name]["action"] | typeof READY) => {
      if (message === READY) {
        this.send();
      } else {
        onAction(message).catch(showError);
      }
    });
    this.tab.webview.html = shell(this.tab.webview, folder, page);
  }

  get isVisible(): boolean {
    return !this.isClosed && this.tab.visible;
  }

  show(state: Pages[Name]["state"], title?: string): void {
    this.state = state;
    if (title && !this.isClosed) {
      this.tab.title = title;
    }
    this.send();
  }

  private send(): void {
    if (this.state && this.isVisible) {
      void this.tab.webview.postMessage(this.state);
    }
  }
}
