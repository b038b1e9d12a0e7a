import * as vscode from "vscode";
import { notify } from "../notify";
import { messageOf } from "../problem";
import { type Pages, READY } from "./messages";

export interface PanelOptions<Name extends keyof Pages> {
  page: Name;
  title: string;
  extensionUri: vscode.Uri;
  viewColumn: vscode.ViewColumn;
  onAction: (action: Pages[Name]["action"]) => Promise<void>;
}

/**
 * Returns the page's HTML, which can load only our own script and style. It holds no data, because data reaches the
 * page only in messages.
 */
function shell(webview: vscode.Webview, folder: vscode.Uri, page: string): string {
  const url = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${url("style.css")}">
  </head>
  <body class="${page}"><script src="${url(`${page}.js`)}"></script></body>
</html>`;
}

/** A web view that shows one of the pages in src/web. It opens without taking the focus. */
export class Panel<Name extends keyof Pages> {
  readonly tab: vscode.WebviewPanel;
  isClosed = false;
  private state: Pages[Name]["state"] | undefined;

  constructor({ page, title, extensionUri, viewColumn, onAction }: PanelOptions<Name>) {
    const folder = vscode.Uri.joinPath(extensionUri, "dist", "web");
    this.tab = vscode.window.createWebviewPanel(
      `intently.${page}`,
      title,
      { viewColumn, preserveFocus: true },
      { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [folder] },
    );
    this.tab.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.svg");
    this.tab.onDidDispose(() => (this.isClosed = true));
    this.tab.webview.onDidReceiveMessage((message: Pages[Name]["action"] | typeof READY) => {
      if (message === READY) {
        this.send();
      } else {
        onAction(message).catch((error: unknown) => notify(vscode.window.showErrorMessage, messageOf(error)));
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
