import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { atEnd } from "./cleanup";
import { eventually } from "./eventually";

/** One request, which gets its reply piece by piece, when the test says. */
export class OpenChat {
  constructor(
    readonly prompt: string,
    private readonly response: ServerResponse,
  ) {
    response.writeHead(200, { "content-type": "application/x-ndjson" });
  }

  get isClosed(): boolean {
    return this.response.closed;
  }

  say(content: string, thinking?: string): void {
    this.response.write(
      `${JSON.stringify({ message: { role: "assistant", content, thinking }, done: false })}\n`,
    );
  }

  end(content = ""): void {
    this.say(content);
    const last = { done: true, done_reason: "stop", prompt_eval_count: 40, eval_count: 7 };
    this.response.end(`${JSON.stringify({ message: { role: "assistant", content: "" }, ...last })}\n`);
  }
}

/** Speaks Ollama's protocol, for replies that no real model would give on cue. */
export class ScriptedModel {
  chats: OpenChat[] = [];

  async listen(): Promise<string> {
    const server = createServer((request, response) => {
      this.receive(request, response).catch(() => response.destroy());
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    atEnd(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  firstChat(): Promise<OpenChat> {
    return this.chat(0);
  }

  /** Waits for a request. They count from 0, in the order of their arrival. */
  chat(index: number): Promise<OpenChat> {
    return eventually(
      () => this.chats[index] ?? assert.fail(`The model has had only ${this.chats.length} requests.`),
    );
  }

  private async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === "/api/chat") {
      const { messages } = (await json(request)) as { messages: { content: string }[] };
      this.chats.push(new OpenChat(messages.at(-1)?.content ?? "", response));
    } else {
      response.writeHead(404).end();
    }
  }
}
