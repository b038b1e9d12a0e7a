// What docs/protocol.md adds to LSP.
import type { Location, Position, Range } from "vscode-languageclient";

export type { Location, Position };

export const RUN = "intently.run";
export const RUN_FILE = "intently.runFile";
export const CANCEL = "intently.cancel";
export const CLONE = "intently.clone";
export const RUN_AGAIN = "intently.runAgain";
export const SAVE_CASE = "intently.saveCase";
export const SET_SAMPLE = "intently.setSample";
export const NEW_PIPELINE = "intently.newPipeline";
export const EVALUATE = "intently.evaluate";
export const RESUME_EVALUATION = "intently.resumeEvaluation";
export const COMMANDS_THAT_RUN = [RUN, RUN_FILE, RUN_AGAIN, CLONE, EVALUATE, RESUME_EVALUATION];

export interface Requests {
  "intently/pipelines": { params: { uri?: string }; result: Listing };
  "intently/preview": { params: { uri: string; position: Position }; result: Preview | null };
  "intently/runs": { params: object; result: { runs: Run[] } };
  "intently/trace": { params: { id?: string }; result: Trace | null };
  "intently/cases": { params: object; result: { cases: Case[] } };
  "intently/test": { params: { uri: string; update: boolean }; result: TestOutcome };
  "intently/evaluation": {
    params: { id: string; filter: RowFilter; start: number; limit: number };
    result: Evaluation | null;
  };
  "intently/evaluationTrace": {
    params: { id: string; row: number; column: number };
    result: { id: string | null; reason: string | null };
  };
  "intently/cancelEvaluation": { params: { id: string }; result: null };
  "intently/closeEvaluation": { params: { id: string }; result: null };
}

export interface Notifications {
  "intently/debug": { session: string; message: string };
  "intently/endDebug": { session: string };
}

export interface DebugCall {
  uri: string;
  line: number;
  canAskAgain: boolean;
}

/** What the server sends about a debug session. */
export type DebugNews = Notifications["intently/debug"] | { session: string; call: DebugCall | null };

export interface Selections {
  uri: string;
  version: number;
  ranges: Range[];
}

export interface Pipeline {
  name: string;
  about: string;
  origin: "user" | "workspace" | "group" | "starter";
  group: string | null;
  /** Null for an IBC-Inter program, and for a pipeline that has an error. */
  output: "replace" | "clipboard" | "dialog" | null;
  uri: string;
  error: string | null;
}

export interface Group {
  name: string;
  about: string;
}

export interface Listing {
  pipelines: Pipeline[];
  unclonedGroups: Group[];
}

export interface InputParams {
  title: string;
  prompt: string;
  value: string;
}

export interface PickParams {
  title: string;
  prompt: string;
  options: string[];
  /** The options that start as picked, or null if only one may be picked. */
  picked: number[] | null;
}

export interface ConfirmParams {
  message: string;
  detail: string;
  accept: string;
}

export interface OutputLink {
  text: string;
  uri: string;
  /** Lines count from 1. */
  line: number;
}

export interface OutputParams {
  /** The user may be typing somewhere by now. */
  isLate?: boolean;
  run: string;
  title: string;
  text: string;
  /** An older server sends neither of these. */
  links?: OutputLink[];
  isLast?: boolean;
}

export interface ShowResultParams {
  title: string;
  text: string;
  format: "markdown" | "text";
  plain: string;
  run: string | null;
}

export interface StreamParams {
  run: string;
  title: string;
  /** All of the text so far, or null if the run has ended without a result. */
  text: string | null;
}

export interface ReviewEditParams {
  title: string;
  uri: string;
  before: string;
  after: string;
  /** The user may be typing somewhere by now. */
  isLate?: boolean;
}

export type Topic = "runs" | "samples" | "pipelines";

export interface Step {
  name: string;
  run: string;
  range: Range;
  reads: string[];
  isCurrent: boolean;
  skip: "sample" | "unneeded" | null;
}

export interface Piece {
  text: string;
  origin: "literal" | "value" | "hole" | "intent" | "config" | "builtIn";
  label: string;
  location: Location | null;
}

export interface Prompt {
  name: string;
  run: string;
  models: string[];
  position: string;
  messages: { role: string; pieces: Piece[] }[];
  notes: string[];
  tokens: number | null;
  replyTokens: number | null;
  window: number | null;
  text: string;
  curl: string | null;
  copyWarning: string | null;
}

export interface Sample {
  name: string;
  label: string;
  text: string | null;
}

export interface Preview {
  title: string;
  steps: Step[];
  current: Prompt | null;
  samples: Sample[];
}

export interface Run {
  id: string;
  repeats: string | null;
  title: string;
  uri: string;
  started: string;
  seconds: number;
  status: "ok" | "failed" | "cancelled";
  error: string | null;
  calls: number;
  tokens: number;
}

export interface TraceEntry {
  name: string;
  run: string;
  position: string;
  location: Location | null;
  isStale: boolean;
  start: number;
  seconds: number;
  messages: { role: string; text: string }[];
  reply: string | null;
  reasoning: string;
  value: string | null;
  error: string | null;
  node: string | null;
  promptTokens: number | null;
  replyTokens: number | null;
  retries: string[];
  isReused: boolean;
  isTyped?: boolean;
}

export interface Trace extends Run {
  query: string | null;
  args: Record<string, unknown>;
  result: string | null;
  omitted: number;
  entries: TraceEntry[];
}

export interface Case {
  uri: string;
  name: string;
}

export interface TestOutcome {
  status: "passed" | "failed" | "error";
  message: string;
  expected: string | null;
  actual: string | null;
  seconds: number;
}

export type RowFilter = "all" | "failures" | "differences";

export interface EvaluationChange {
  id: string;
  title: string;
}

export interface EvaluationCell {
  verdict: "right" | "wrong" | "failed";
  text: string;
}

export interface EvaluationRow {
  /** Rows count from 0. */
  row: number;
  input: string;
  expected: string;
  cells: (EvaluationCell | null)[];
}

export interface Evaluation {
  title: string;
  status: "running" | "done" | "stopped";
  done: number;
  total: number;
  message: string;
  columns: string[];
  figures: { label: string; values: string[] }[];
  matching: number;
  start: number;
  rows: EvaluationRow[];
}

export interface LanguageModel {
  vendor: string;
  id: string;
  family: string;
  name: string;
}

export interface ChatParams {
  chat: string;
  vendor: string;
  model: string;
  messages: string[];
  options: Record<string, unknown>;
}

export type ChatResult = { text: string } | { error: { code: string; message: string } };
