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

export function isShared(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

export function asPosition({ line, character }: vscode.Position): Position {
  return { line, character };
}
