import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { atEnd } from "./cleanup";

export interface Chat {
  prompt: string;
  reply: string;
  isClosed: boolean;
}

interface Message {
  content: string;
}

function replyIn(stream: string): string {
  const pieces = stream.trim().split("\n");
  return pieces.map((piece) => (JSON.parse(piece) as { message?: Message }).message?.content ?? "").join("");
}

/** A proxy in front of Ollama, so that a test can compare what the editor shows with the real reply. */
export class RecordingProxy {
  chats: Chat[] = [];
  /** While set, chats get no answer, which keeps a run going for as long as a test needs. */
  isHolding = false;
  /** While set, it answers the chats, for a test that needs replies which make sense. */
  script: ((prompt: string) => string) | undefined;

  async listen(target: string): Promise<string> {
    const server = createServer((incoming, outgoing) => {
      this.forward(target, incoming, outgoing).catch(() => outgoing.destroy());
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    atEnd(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  reset(): void {
    this.chats = [];
    this.isHolding = false;
    this.script = undefined;
  }

  private async forward(target: string, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const chat = incoming.url === "/api/chat" ? this.record(body, outgoing) : undefined;
    if (chat && this.isHolding) {
      return;
    }
    if (chat && this.script) {
      chat.reply = this.script(chat.prompt);
      const answer = { message: { role: "assistant", content: chat.reply }, done: true, done_reason: "stop" };
      outgoing.writeHead(200, { "content-type": "application/x-ndjson" }).end(`${JSON.stringify(answer)}\n`);
      return;
    }
    const forwarded = request(`${target}${incoming.url ?? ""}`, {
      method: incoming.method,
      agent: false,
    }).end(body);
    const [response] = (await once(forwarded, "response")) as [IncomingMessage];
    const answer = await buffer(response);
    if (chat) {
      chat.reply = replyIn(answer.toString());
    }
    outgoing
      .writeHead(response.statusCode ?? 502, { "content-type": response.headers["content-type"] })
      .end(answer);
  }

  private record(body: Buffer, outgoing: ServerResponse): Chat {
    const { messages } = JSON.parse(body.toString()) as { messages: Message[] };
    const chat = { prompt: messages.at(-1)?.content ?? "", reply: "", isClosed: false };
    outgoing.on("close", () => (chat.isClosed = true));
    this.chats.push(chat);
    return chat;
  }
}
