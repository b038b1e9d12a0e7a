// Supplies models to `vscode.lm`. Each request goes on to the test's scripted model, which gives the reply.
const vscode = require("vscode");
const { createInterface } = require("node:readline");
const { Readable } = require("node:stream");

const MODELS = ["large", "tiny-mini", "forbidden", "blocked"];
const ERRORS = { forbidden: "NoPermissions", blocked: "Blocked" };

async function respond(model, messages, options, progress) {
  if (model.id in ERRORS) {
    throw vscode.LanguageModelError[ERRORS[model.id]]("The test model refuses.");
  }
  const content = messages
    .map(({ role, content }) => `${vscode.LanguageModelChatMessageRole[role]}: ${content[0].value}`)
    .join("\n");
  const response = await fetch(`${process.env.SCRIPTED_MODEL}/api/chat`, {
    method: "POST",
    body: JSON.stringify({ messages: [{ content }] }),
  });
  for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
    progress.report(new vscode.LanguageModelTextPart(JSON.parse(line).message.content));
  }
}

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("test", {
    provideLanguageModelChatInformation: () =>
      MODELS.map((id) => ({
        id,
        name: id,
        family: id,
        version: "1",
        maxInputTokens: 4096,
        maxOutputTokens: 1024,
        capabilities: {},
      })),
    provideLanguageModelChatResponse: respond,
    provideTokenCount: async () => 1,
  });
};
