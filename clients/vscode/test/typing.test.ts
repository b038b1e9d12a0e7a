import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import type { Locator } from "playwright-core";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const QUESTION = "What is the capital of France?";
const NUMBERS = [...Array(10).keys()];
const ACTIONS = "home/.vibe-action/actions";
/** The server regards a user as still waiting for a little less than this. */
const WAITING_MILLISECONDS = 3500;

const sandbox = new Sandbox();
const model = new ScriptedModel();
let host: string;
let editor: Workbench;

before(async () => {
  host = await model.listen();
  sandbox.configure({ provider: "ollama", host, model: "scripted" });
  sandbox.write("workspace/shape.py", "class A:\n    def f():\n        return 1\n");
  sandbox.write("workspace/lines.txt", NUMBERS.map((number) => `line ${number}`).join("\n"));
  sandbox.write("workspace/saved.txt", "\ufeffone\r\ntwo\r\n");
  const afterReply = (line: string) => `import editor\nstr word = @~ hi ~\n${line}\n`;
  sandbox.write(
    `${ACTIONS}/asks-late.ibci`,
    afterReply('editor.dialog("Hello " + editor.ask("Name in " + word + "?"))'),
  );
  sandbox.write(`${ACTIONS}/prints-late.ibci`, afterReply("print(word)"));
  sandbox.write(`${ACTIONS}/confirms-late.yaml`, {
    version: "0.0.2",
    name: "confirms-late",
    about: "Ask before a command",
    api: { output: "dialog" },
    actions: [
      { tag: "tag_word", run: "small", action: "hi" },
      {
        tag: "tag_said",
        run: "cmd",
        ask: true,
        val: [{ name: "word", data: "tag_word" }],
        action: "echo {word}",
      },
    ],
  });
  sandbox.write(
    "workspace/rewrite.ibci",
    'import file\nfile.write("saved.txt", file.read("saved.txt") + "three\\n")\n',
  );
  editor = await Workbench.open(await startCodeServer(sandbox));
});

function scenario(name: string, file: string, steps: () => Promise<void>): void {
  test(name, async () => {
    model.chats = [];
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.openFile(file);
      await steps();
    });
  });
}

/** Runs a workflow on the question, and types in the last line before and after something arrives. */
async function typeThrough(name: string, arrival: Locator): Promise<void> {
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
  await editor.runPipeline(name);
  const chat = await model.firstChat();
  await editor.press("Control+End");
  await editor.page.keyboard.type("12345", { delay: 60 });
  chat.end("Paris");
  await arrival.waitFor();
  await editor.page.keyboard.type("67890");
  await editor.waitForText(`before\n${QUESTION}\nafter\n1234567890`);
}

const click = (notice: Locator, name: string) => notice.getByRole("button", { name, exact: true }).click();

scenario("a method that is selected from `def` keeps its indentation", "shape.py", async () => {
  await editor.goTo(2, 5);
  await editor.press("Shift+ArrowDown", "Shift+End");
  await editor.runPipeline("comment");
  (await model.firstChat()).end('{"summary": "Gives one."}');
  await editor.waitForText("class A:\n    # Gives one.\n    def f():\n        return 1\n");
});

scenario("two selections are both replaced, in one undo step", "notes.txt", async () => {
  await editor.press("Control+a", "Shift+Alt+i", "Shift+Home");
  await editor.runPipeline("shout");
  await editor.waitForText(`before\n${QUESTION}\nafter\n`.toUpperCase());
  await editor.press("Control+z");
  await editor.waitForText(`before\n${QUESTION}\nafter\n`);
});

scenario("ten runs that end at once all replace their lines", "lines.txt", async () => {
  await editor.press("Control+Home");
  for (const number of NUMBERS) {
    await editor.press("Shift+End");
    await editor.runPipeline("answer");
    await eventually(() => assert.equal(model.chats.length, number + 1));
    await editor.press("ArrowLeft", "ArrowDown");
  }
  model.chats.forEach((chat) => chat.end(`done ${chat.prompt.at(-1)}`));
  await editor.waitForText(NUMBERS.map((number) => `done ${number}`).join("\n"));
});

scenario("a program keeps a file's line ends and BOM", "rewrite.ibci", async () => {
  await editor.lens("Run").click();
  await editor.waitForDialog();
  await editor.dialog.getByRole("button", { name: "Allow" }).click();
  await eventually(() =>
    assert.equal(readFileSync(sandbox.path("workspace/saved.txt"), "utf8"), "\ufeffone\r\ntwo\r\nthree\r\n"),
  );
});

scenario("a late result leaves the keys with the file", "notes.txt", () =>
  typeThrough("ask", editor.webView.locator("article.done")),
);

scenario("a late result does not cover a sample that is being typed", "release-note.yaml", async () => {
  await editor.press("Control+Home", "Shift+End");
  await editor.runPipeline("ask");
  const chat = await model.firstChat();
  await editor.goTo(14, 1);
  await editor.command("intently: Open live preview");
  const field = editor.webView.getByLabel("Sample for input");
  await field.pressSequentially("Saving is");
  const preview = await (await editor.page.locator("iframe.webview:visible").elementHandle()).contentFrame();
  assert.ok(preview);
  chat.end("Paris");
  await editor.page.locator(".tabs-container .tab", { hasText: "ask" }).waitFor();
  await editor.page.keyboard.type(" faster");
  await preview.frameLocator("#active-frame").getByText("Saving is faster").first().waitFor();
});

scenario("a late input box waits behind a notification", "notes.txt", async () => {
  const notice = editor.notification("asks-late has a question.");
  await typeThrough("asks-late", notice);
  await click(notice, "Answer");
  await editor.quickInput.getByText("Name in Paris?").waitFor();
  await editor.quickInput.locator("input[type=text]").fill("Ada");
  await editor.press("Enter");
  await editor.webView.getByText("Hello Ada").waitFor();
});

scenario("a late confirmation waits behind a notification", "notes.txt", async () => {
  const notice = editor.notification("confirms-late has a question.");
  await typeThrough("confirms-late", notice);
  await click(notice, "Answer");
  await editor.dialog.getByRole("button", { name: "Run", exact: true }).click();
  await editor.webView.locator("article.done", { hasText: "Paris" }).waitFor();
});

scenario("late output does not cover the terminal", "notes.txt", async () => {
  await editor.runPipeline("prints-late");
  const chat = await model.firstChat();
  await editor.command("Terminal: Create New Terminal");
  const terminal = editor.page.locator(".terminal.xterm.focus");
  await terminal.waitFor();
  await editor.page.waitForTimeout(WAITING_MILLISECONDS);
  chat.end("Paris");
  const notice = editor.notification("prints-late has printed something.");
  await notice.waitFor();
  assert.ok(await terminal.isVisible());
  await click(notice, "Show output");
  await editor.page.locator(".panel .view-line", { hasText: "Paris" }).waitFor();
});

test("with confirmReplace, a late diff opens beside the file and leaves the keys there", async () => {
  await editor.close();
  const settings = { "intently.confirmReplace": true };
  const second = new Sandbox();
  second.configure({ provider: "ollama", host, model: "scripted" });
  editor = await Workbench.open(await startCodeServer(second, { settings }));
  model.chats = [];
  await editor.attempt("late diff", async () => {
    await editor.openFile("notes.txt");
    const diff = editor.group(1).locator(".monaco-diff-editor");
    await typeThrough("answer", diff.locator(".view-line", { hasText: "Paris" }));
    await click(editor.notification("review the change to notes.txt"), "Accept");
    await diff.waitFor({ state: "hidden" });
    await editor.waitForText("before\nParis\nafter\n1234567890");
  });
});
