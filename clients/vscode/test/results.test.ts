import assert from "node:assert/strict";
import { before, test } from "node:test";
import type { Locator } from "playwright-core";
import { startCodeServer } from "./support/codeServer";
import { Sandbox } from "./support/sandbox";
import { type OpenChat, ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const QUESTION = "What is the capital of France?";
const notesWith = (line: string) => `before\n${line}\nafter\n`;

const sandbox = new Sandbox();
const model = new ScriptedModel();
let host: string;
let editor: Workbench;

before(async () => {
  host = await model.listen();
  sandbox.configure({ provider: "ollama", host, model: "scripted" });
  // A workspace must not be able to switch the review off.
  sandbox.write("workspace/.vscode/settings.json", { "intently.confirmReplace": false });
  const settings = { "intently.confirmReplace": true };
  editor = await Workbench.open(await startCodeServer(sandbox, { settings }));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    model.chats = [];
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.openFile("notes.txt");
      await editor.press("Control+Home", "ArrowDown", "Shift+End");
      await steps();
    });
  });
}

async function ask(): Promise<OpenChat> {
  await editor.runPipeline("ask");
  return model.firstChat();
}

const button = (name: string) => editor.webView.getByRole("button", { name, exact: true });

scenario("a reply streams in as Markdown, and can be copied once it is whole", async () => {
  const pieces = [
    "## Paris\n\nIt is **the capital**, ",
    "and has:\n\n- the `Seine`\n- a tower\n\n```python\nprint('Paris')\n```\n\n| City | River |\n| --- | --- |\n| Paris | Seine |",
  ];
  const chat = await ask();
  chat.say(pieces[0] ?? "");
  await editor.webView.locator("strong", { hasText: "the capital" }).waitFor();
  assert.ok(await button("Copy").isDisabled());
  await editor.status("Running ask").waitFor();
  await editor.screenshot("streaming");

  chat.end(pieces[1]);
  await editor.webView.locator("article.done td", { hasText: "Seine" }).waitFor();
  assert.equal(await editor.group(1).locator(".tab").count(), 1);
  await editor.screenshot("markdown");
  assert.match(await editor.copiedBy(button("Copy")), /print\('Paris'\)/);
  await button("Source").click();
  assert.equal(await editor.webView.locator("article").textContent(), pieces.join(""));
});

scenario("a model's HTML is text, its images are not loaded, and only web links are links", async () => {
  const html = `<b>bold</b><img src="${host}/a.png" onerror="document.body.remove()"><script>1</script>`;
  const links = "[close](command:workbench.action.closeAllEditors) [file](file:///tmp) [app](vscode://x)";
  (await ask()).end(`${html}\n\n![picture](${host}/b.png) ${links}`);
  const article = editor.webView.locator("article.done");
  assert.equal(await article.locator("p").first().textContent(), html);
  assert.ok((await article.innerText()).includes(links));
  assert.equal(await article.locator("b, img, script").count(), 0);
  assert.deepEqual(await article.locator("a").allInnerTexts(), ["picture"]);
});

scenario(
  "Insert and Replace write the code without its fence, from the keyboard, in one undo step each",
  async () => {
    (await ask()).end("```text\nParis\nFrance\n```");
    await editor.webView.locator("article.done").waitFor();
    for (const [name, expected] of [
      ["Insert", `${QUESTION}Paris\nFrance`],
      ["Replace selection", "Paris\nFrance"],
    ] as const) {
      await editor.press("Control+Home", "ArrowDown", "Shift+End");
      await editor.focusInWebView(button("Copy"));
      await editor.press(...(name === "Insert" ? ["Tab"] : ["Tab", "Tab"]), "Enter");
      await editor.waitForText(notesWith(expected));
      await editor.group().locator(".monaco-editor.focused").waitFor();
      await editor.press("Control+z");
      await editor.waitForText(notesWith(QUESTION));
    }
  },
);

scenario("a cancelled stream says so, and offers nothing to insert", async () => {
  (await ask()).say("It is");
  await editor.webView.getByText("It is").waitFor();
  await editor.status("Running ask").click();
  await editor.row("Cancel runs").click();
  await editor.webView.getByText("The run ended without a result.").waitFor();
  assert.ok(await button("Insert").isDisabled());
});

async function reviewOfShout(): Promise<Locator> {
  await editor.runPipeline("shout");
  const diff = editor.page.locator(".monaco-diff-editor");
  await diff.locator(".view-line", { hasText: /CAPITAL/ }).waitFor();
  return diff;
}

for (const [how, accept] of Object.entries({
  button: () => editor.group().getByRole("button", { name: "Accept" }).click(),
  key: () => editor.press("Control+Enter"),
})) {
  scenario(`with confirmReplace, a diff accepted by its ${how} is applied`, async () => {
    const diff = await reviewOfShout();
    await editor.screenshot("review");
    await accept();
    await diff.waitFor({ state: "hidden" });
    await editor.waitForText(notesWith(QUESTION.toUpperCase()));
    await editor.press("Control+z");
    await editor.waitForText(notesWith(QUESTION));
  });
}

for (const [how, decline] of Object.entries({
  discarded: () => editor.group().getByRole("button", { name: "Discard" }).click(),
  closed: () => editor.command("View: Close Editor"),
  cancelled: () => editor.command("intently: Cancel runs"),
})) {
  scenario(`a ${how} diff changes nothing`, async () => {
    const diff = await reviewOfShout();
    await decline();
    await diff.waitFor({ state: "hidden" });
    await editor.group().locator(".monaco-editor.focused").waitFor();
    // A later run sees whatever the server has done to the selection.
    assert.equal((await ask()).prompt, `Answer in one short sentence: ${QUESTION}`);
    await editor.command("intently: Cancel runs");
    await editor.waitForText(notesWith(QUESTION));
  });
}
