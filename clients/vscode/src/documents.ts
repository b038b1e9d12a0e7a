import * as vscode from "vscode";
import type { Position } from "./protocol";

/** The documents that the server sees. Output channels, git views and results are left out. */
export const DOCUMENTS = ["file", "untitled", "vscode-remote"].map((scheme) => ({ scheme }));

/** The documents that may be in one of our languages. Other extensions give some YAML files another language id. */
export const SOURCES = DOCUMENTS.flatMap((filter) => [
  { ...filter, language: "yaml" },
  { ...filter, language: "ibci" },
  { ...filter, pattern: "**/*.{yaml,yml,ibci}" },
]);

export const REPLY_SCHEME = "intently-reply";

export function isShared(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

const OUR_PATHS = /\.ibci$|\.case\.yaml$|\/\.vibe-action\//i;
const OUR_ROOT_KEYS = /(?:^|^\s*\{.*?)["']?\b(?:actions|cluster)["']?\s*:/m;
const OUR_VERSION = /\bversion["']?\s*:\s*["']?0\.0\.\d\b/;
const KEYS_BESIDE_VERSION = /\b(?:about|api|args|actions?|cluster)["']?\s*:/;

/** Tells whether a document is worth starting the server for. The server then decides what it is. */
export function seemsOurs(document: vscode.TextDocument): boolean {
  if (!isSource(document)) {
    return false;
  }
  if (document.languageId === "ibci" || OUR_PATHS.test(document.uri.path)) {
    return true;
  }
  const text = document.getText();
  return OUR_ROOT_KEYS.test(text) || (OUR_VERSION.test(text) && KEYS_BESIDE_VERSION.test(text));
}

export function asPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}
