import assert from "node:assert/strict";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const sandbox = new Sandbox();
const model = new ScriptedModel();
let host: string;
let editor: Workbench;

before(async () => {
  host = await model.listen();
  sandbox.configure({ provider: "ollama", host, model: "scripted", num_ctx: 512, num_predict: 128 });
  sandbox.write("workspace/compose.yaml", "services: {}\n");
  editor = await Workbench.open(await startCodeServer(sandbox));
});

const previewButton = () => editor.group().getByRole("button", { name: "Open live preview" });
const messages = (text: string | RegExp) => editor.webView.locator(".messages", { hasText: text });

function scenario(name: string, file: string, line: number, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.openFile(file);
      await editor.goTo(line, 5);
      await previewButton().click();
      await editor.webView.locator(".messages figure").first().waitFor();
      await steps();
    });
    assert.equal(model.chats.length, 0);
  });
}

scenario("it follows the cursor and the typing", "release-note.yaml", 10, async () => {
  const current = editor.webView.locator(".graph [aria-current] .name");
  assert.equal(await current.innerText(), "tag_audience");
  assert.equal(await editor.webView.locator(".graph path").count(), 1);
  await editor.group().locator(".view-line", { hasText: "one-line" }).click();
  await current.getByText("tag_note").waitFor();
  await editor.press("End");
  await editor.page.keyboard.insertText(" No <b>jargon</b>.");
  await messages("do not program. No <b>jargon</b>.").waitFor();
  assert.match(
    (await editor.webView.getByRole("meter").getAttribute("aria-valuetext")) ?? "",
    /128 for the reply · window of 512/,
  );
  await editor.screenshot("preview pipeline");
});

scenario("a piece and a step lead to their source", "release-note.yaml", 14, async () => {
  const position = editor.page.locator(".statusbar").getByText(/^Ln \d+/);
  await editor.focusInWebView(editor.webView.getByRole("link", { name: /Write a one-line/ }));
  await editor.press("Enter");
  await position.getByText(/^Ln 2[01],.*selected/).waitFor();
  await editor.clickInWebView(editor.webView.getByRole("button", { name: /^tag_audience/ }));
  await position.getByText(/^Ln 9,/).waitFor();
  await editor.webView.locator("h2", { hasText: "tag_audience" }).waitFor();
});

scenario(
  "a sample fills the hole as it is typed, and is in what is copied",
  "release-note.yaml",
  14,
  async () => {
    await editor.webView.locator(".piece.hole", { hasText: "‹selection›" }).waitFor();
    const field = editor.webView.getByLabel("Sample for input");
    await field.pressSequentially("Saving is");
    await messages("Change: Saving is").waitFor();
    await editor.page.keyboard.type(" faster");
    await messages("Change: Saving is faster").waitFor();
    assert.equal(await editor.webView.locator(".piece.hole").count(), 0);

    const copied = (name: string) => editor.copiedBy(editor.webView.getByRole("button", { name }));
    assert.match(await copied("Copy text"), /do not program\.\s+Change: Saving is faster/);
    const curl = await copied("Copy curl");
    assert.ok(curl.startsWith("curl") && curl.includes(host) && curl.includes("Saving is faster"), curl);

    await field.fill("many words ".repeat(400));
    await editor.webView.getByText("over the window of 512").waitFor();
    await field.fill("");
    await editor.webView.locator(".piece.hole").waitFor();
  },
);

scenario("a program's intents have a colour of their own, in both themes", "menu.ibci", 20, async () => {
  await messages(/tourist in Lisbon.*What does soup cost/s).waitFor();
  for (const colorScheme of ["dark", "light"] as const) {
    await editor.useTheme(colorScheme);
    await editor.webView.locator(`body.vscode-${colorScheme}`).waitFor();
    const colours = ["literal", "value", "intent"].map((origin) =>
      editor.webView
        .locator(`.piece.${origin}`)
        .first()
        .evaluate((piece) => getComputedStyle(piece).backgroundColor),
    );
    assert.equal(new Set(await Promise.all(colours)).size, 3);
  }
  await editor.screenshot("preview program");
});

scenario("other YAML has no button, and leaves the preview as it is", "release-note.yaml", 14, async () => {
  await editor.openFile("compose.yaml");
  await previewButton().waitFor({ state: "hidden" });
  assert.equal(await editor.webView.locator("h1").innerText(), "release-note");
  await editor.openFile("stamp.yaml");
  await messages("echo stamped").waitFor();
  await eventually(async () => assert.equal(await editor.webView.locator("h1").innerText(), "stamp"));
});
