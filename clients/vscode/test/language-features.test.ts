import assert from "node:assert/strict";
import { before, test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { RecordingProxy } from "./support/recordingProxy";
import { Sandbox } from "./support/sandbox";
import { Workbench } from "./support/workbench";

const sandbox = new Sandbox();
let editor: Workbench;

before(async () => {
  // No test here reaches a model.
  const host = await new RecordingProxy().listen("");
  sandbox.configure({ provider: "ollama", host, model: "a-model-with-a-rather-long-name:3b" });
  editor = await Workbench.open(await startCodeServer(sandbox));
});

function scenario(name: string, file: string, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.openFile(file);
      await editor.lens("Preview").waitFor();
      await steps();
    });
  });
}

function waitForMatch(pattern: RegExp): Promise<void> {
  return eventually(async () => assert.match(await editor.text(0, { withHints: true }), pattern));
}

scenario("a sample fills the holes of a pipeline's preview", "release-note.yaml", async () => {
  await waitForMatch(/run: small.*~\d+\+ tokens/);
  await editor.lens("Set a sample").click();
  await editor.quickInput.locator("input[type=text]").fill("Saving is faster");
  await editor.press("Enter");
  await waitForMatch(/run: small.*~\d+ tokens/);
  await editor.lens("Preview").click();
  await eventually(async () => assert.match(await editor.text(1), /Change: Saving is faster/));
  await editor.screenshot("features pipeline");
});

scenario("a placeholder has a colour of its own", "release-note.yaml", async () => {
  const spans = editor.group().locator(".view-line", { hasText: "Change" }).last().locator("span > span");
  const colourOf = (text: RegExp) =>
    spans.filter({ hasText: text }).evaluate((span) => getComputedStyle(span).color);
  await eventually(async () => assert.notEqual(await colourOf(/Change/), await colourOf(/change/)));
  await editor.screenshot("features colours");
});

scenario("renaming a variable reaches into its prompts", "menu.ibci", async () => {
  await waitForMatch(/today\? ~.*int.*tokens/);
  await editor.screenshot("features program");
  await editor.goTo(16, 5);
  await editor.press("F2");
  await editor.page.locator(".rename-box input").fill("city");
  await editor.press("Enter");
  await waitForMatch(/str city = .*tourist in \$city.*cost in \$city today.*请介绍 \$city，/s);
});

scenario("a long hint in a program is shown whole", "menu.ibci", () =>
  waitForMatch(/tokens · @ Write for a tourist/),
);

scenario("a long hint in a pipeline keeps its numbers", "release-note.yaml", () =>
  waitForMatch(/a-model-\S*…\S*name:3b · ~\d+\+? tokens/),
);

scenario("a quick fix corrects a misspelt tag", "release-note.yaml", async () => {
  await editor.goTo(17, 23);
  await editor.press("Delete");
  await editor.group().locator(".squiggly-warning").first().waitFor({ state: "attached" });
  await editor.chooseFromLightBulb("tag_audience", ["ArrowLeft"]);
  await waitForMatch(/data: tag_audience/);
});

scenario("a setting switches one kind of hint off", "menu.ibci", async () => {
  await waitForMatch(/today\? ~.*tokens/);
  sandbox.write("workspace/.vscode/settings.json", { "intently.inlayHints.tokens": false });
  await eventually(async () => assert.doesNotMatch(await editor.text(0, { withHints: true }), /tokens/));
  await waitForMatch(/today\? ~.*int/);
});
