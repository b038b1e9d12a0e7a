import * as vscode from "vscode";
import type { ChatParams, ChatResult, LanguageModel } from "./protocol";

const JUSTIFICATION = vscode.l10n.t("intently sends the prompts of the pipelines and programs that you run.");

/** Passes the server's requests on to `vscode.lm`. The server chooses the model and words the errors. */
export class LanguageModels {
  private readonly open = new Set<vscode.CancellationTokenSource>();

  async list(): Promise<{ models: LanguageModel[] }> {
    const models = await vscode.lm.selectChatModels();
    return { models: models.map(({ vendor, id, family, name }) => ({ vendor, id, family, name })) };
  }

  async chat(
    params: ChatParams,
    token: vscode.CancellationToken,
    onText: (text: string) => Promise<void>,
  ): Promise<ChatResult> {
    const source = new vscode.CancellationTokenSource();
    const subscription = token.onCancellationRequested(() => source.cancel());
    this.open.add(source);
    try {
      return { text: await reply(params, source.token, onText) };
    } catch (error) {
      const code = error instanceof vscode.LanguageModelError ? error.code : "Unknown";
      return { error: { code, message: messageOf(error) } };
    } finally {
      this.open.delete(source);
      subscription.dispose();
      source.dispose();
    }
  }

  /** A server that has stopped cannot cancel its own requests. */
  cancelAll(): void {
    this.open.forEach((source) => source.cancel());
  }
}

async function reply(
  { vendor, model: id, messages, options }: ChatParams,
  token: vscode.CancellationToken,
  onText: (text: string) => Promise<void>,
): Promise<string> {
  const [model] = await vscode.lm.selectChatModels({ vendor, id });
  throwIfCancelled(token);
  if (!model) {
    throw vscode.LanguageModelError.NotFound();
  }
  const response = await model.sendRequest(
    messages.map((text) => vscode.LanguageModelChatMessage.User(text)),
    { justification: JUSTIFICATION, modelOptions: options },
    token,
  );
  let text = "";
  for await (const piece of response.text) {
    // Before 1.127, VS Code does not pass a cancellation on to a model that has started.
    throwIfCancelled(token);
    text += piece;
    await onText(piece);
  }
  // A cancelled stream may end without an error, and half a reply must not pass for a whole one.
  throwIfCancelled(token);
  return text;
}

function throwIfCancelled(token: vscode.CancellationToken): void {
  if (token.isCancellationRequested) {
    throw new vscode.CancellationError();
  }
}

/** VS Code puts the model's own error into `cause`. */
function messageOf(error: unknown): string {
  if (!(error instanceof Error)) {
    return String(error);
  }
  return error.cause instanceof Error ? `${error.message} ${error.cause.message}` : error.message;
}
