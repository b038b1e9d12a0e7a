import * as vscode from "vscode";
import type { LanguageClient, StaticFeature } from "vscode-languageclient/node";
import { confirm } from "./confirm";
import type { EditReview } from "./editReview";
import { LanguageModels } from "./languageModels";
import type { ResultPanels } from "./panels/resultPanels";
import { pick } from "./pick";
import { withQuotes } from "./plainText";
import type { ProgramOutput } from "./programOutput";
import type {
  ChatParams,
  ConfirmParams,
  DebugNews,
  EvaluationChange,
  InputParams,
  OutputParams,
  PickParams,
  ReviewEditParams,
  ShowResultParams,
  StreamParams,
  Topic,
} from "./protocol";
import type { TextView } from "./textView";

export interface Views {
  texts: TextView;
  results: ResultPanels;
  review: EditReview;
  output: ProgramOutput;
  changes: vscode.EventEmitter<Topic>;
  evaluations: vscode.EventEmitter<EvaluationChange>;
  debugNews: vscode.EventEmitter<DebugNews>;
}

const CAPABILITIES = [
  "input",
  "confirm",
  "clipboard",
  "showResult",
  "reviewEdit",
  "output",
  "stream",
  "changed",
  "errorButtons",
  "quietMessages",
  "quietReview",
  "languageModels",
  "pick",
  "evaluation",
  "debug",
];

/** Announces and answers the requests that the server makes of an editor. */
export function editorRequests(
  client: LanguageClient,
  { texts, results, review, output, changes, evaluations, debugNews }: Views,
): StaticFeature {
  const models = new LanguageModels();
  return {
    fillClientCapabilities(capabilities) {
      capabilities.experimental = {
        intently: Object.fromEntries(CAPABILITIES.map((name) => [name, true])),
      };
    },
    initialize() {
      client.onRequest(
        "intently/input",
        async ({ title, prompt, value }: InputParams, token: vscode.CancellationToken) => {
          const options = { title, prompt: withQuotes(prompt), value, ignoreFocusOut: true };
          return (await vscode.window.showInputBox(options, token)) ?? null;
        },
      );
      client.onRequest("intently/confirm", (params: ConfirmParams, token: vscode.CancellationToken) =>
        confirm({ ...params, message: withQuotes(params.message) }, texts, token),
      );
      client.onRequest("intently/pick", (params: PickParams, token: vscode.CancellationToken) =>
        pick(params, token),
      );
      client.onRequest("intently/readClipboard", async () => vscode.env.clipboard.readText());
      client.onRequest("intently/writeClipboard", async ({ text }: { text: string }) => {
        await vscode.env.clipboard.writeText(text);
      });
      client.onRequest("intently/showResult", async (params: ShowResultParams) => {
        if (params.format === "markdown" || results.isStreaming(params.run)) {
          results.show(params);
        } else {
          await texts.show(params.title, params.text);
        }
      });
      client.onRequest("intently/reviewEdit", (params: ReviewEditParams, token: vscode.CancellationToken) =>
        review.ask(params, token),
      );
      client.onRequest("intently/languageModels", () => models.list());
      client.onRequest("intently/chat", (params: ChatParams, token: vscode.CancellationToken) =>
        models.chat(params, token, (text) =>
          client.sendNotification("intently/chatText", { chat: params.chat, text }),
        ),
      );
      client.onNotification("intently/openTrace", (run: { id: string }) => {
        void vscode.commands.executeCommand("intently.openTrace", run);
      });
      client.onNotification("intently/debugTrace", (run: { id: string }) => {
        void vscode.commands.executeCommand("intently.debugRun", run);
      });
      for (const method of ["intently/debug", "intently/debugCall"]) {
        client.onNotification(method, (news: DebugNews) => debugNews.fire(news));
      }
      client.onNotification("intently/stream", (params: StreamParams) =>
        results.stream(params, () => void client.sendNotification("intently/cancelRun", { run: params.run })),
      );
      client.onNotification("intently/changed", ({ what }: { what: Topic }) => changes.fire(what));
      client.onNotification("intently/evaluationChanged", (change: EvaluationChange) =>
        evaluations.fire(change),
      );
      client.onNotification("intently/output", (params: OutputParams) => output.append(params));
    },
    getState: () => ({ kind: "static" }),
    clear() {
      results.endStreams();
      output.endRuns();
      review.discardAll();
      models.cancelAll();
    },
  };
}
