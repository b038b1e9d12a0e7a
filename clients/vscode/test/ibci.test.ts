import assert from "node:assert/strict";
import { before, test } from "node:test";
import type { Locator } from "playwright-core";
import { startCodeServer } from "./support/codeServer";
import { eventually } from "./support/eventually";
import { RecordingProxy } from "./support/recordingProxy";
import { Sandbox } from "./support/sandbox";
import { plain, Workbench } from "./support/workbench";

const sandbox = new Sandbox();
let editor: Workbench;

before(async () => {
  // No test here reaches a model.
  sandbox.configure({ provider: "ollama", host: await new RecordingProxy().listen(""), model: "unused" });
  editor = await Workbench.open(await startCodeServer(sandbox));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.openFile("menu.ibci");
      await editor.press("Control+End");
      await steps();
    });
  });
}

/** Monaco draws each stretch of one style as a span. */
function span(line: string, text: string): Locator {
  return editor
    .group()
    .locator(".view-line", { hasText: line })
    .locator("span > span", { hasText: text })
    .first();
}

function looks(line: string, text: string): Promise<{ color: string; fontStyle: string }> {
  return span(line, text).evaluate((element) => {
    const { color, fontStyle } = getComputedStyle(element);
    return { color, fontStyle };
  });
}

function listed(label: string): Locator {
  return editor.page.locator(".suggest-widget.visible .label-name").getByText(label, { exact: true });
}

function type(text: string): Promise<void> {
  return editor.page.keyboard.type(text);
}

async function waitForEnding(ending: string): Promise<void> {
  await eventually(async () => assert.equal((await editor.text()).slice(-ending.length), ending));
}

scenario("prompt text, interpolations and code differ in both themes", async () => {
  // The server's colours come after the grammar's. They give the name a span apart from its dollar.
  await span("cost", "城市").getByText("城市", { exact: true }).waitFor();
  for (const colorScheme of ["dark", "light"] as const) {
    await editor.useTheme(colorScheme);
    await eventually(async () => {
      const [code, prompt, dollar] = [
        await looks("cost", "price"),
        await looks("cost", "What"),
        await looks("cost", "$"),
      ];
      assert.equal(new Set([code.color, prompt.color, dollar.color]).size, 3);
      assert.deepEqual([code.fontStyle, prompt.fontStyle], ["normal", "italic"]);
      assert.deepEqual(await looks("review", "fairly"), prompt);
      assert.deepEqual(await looks("tourist", "Write"), prompt);
    });
  }
  await editor.screenshot("ibci colours");
});

scenario("brackets are coloured in code only", async () => {
  const brackets = (line: string) =>
    editor.group().locator(".view-line", { hasText: line }).locator("[class*=bracket-highlighting]");
  await brackets("caldo").first().waitFor();
  await eventually(async () =>
    assert.deepEqual([await brackets("Describe").count(), await brackets("review").count()], [0, 0]),
  );
});

scenario("typing closes a behaviour and indents a block, but leaves an apostrophe alone", async () => {
  await type("if @~ the '90s ");
  await waitForEnding("if @~ the '90s ~");
  await type("~:\n");
  await waitForEnding("if @~ the '90s ~:\n    ");
});

scenario("an undefined variable in a behaviour gets a diagnostic", async () => {
  await editor.page.keyboard.insertText("str tip = @~ 去$城市旅行 ~");
  await editor.group().locator(".squiggly-error").waitFor({ state: "attached" });
  await editor.press("F8");
  await eventually(async () =>
    assert.match(plain(await editor.page.locator(".marker-widget").innerText()), /\$城市 旅行/),
  );
  await editor.screenshot("ibci diagnostic");
});

scenario("a dot brings up the members", async () => {
  await type("print(soup.");
  await listed("sides").waitFor();
  await editor.screenshot("ibci members");
  await type("si");
  await editor.press("Tab");
  await waitForEnding("print(soup.sides)");
});

scenario("a dollar in a behaviour brings up the variables", async () => {
  await type("str tip = @~ Is $");
  await listed("price").waitFor();
  await editor.screenshot("ibci variables");
  await type("pri");
  await editor.press("Tab");
  await waitForEnding("@~ Is $price~");
});

scenario("signature help follows the argument", async () => {
  const parameter = editor.page.locator(".parameter-hints-widget .parameter.active");
  await type("rate(");
  await parameter.getByText("str dish").waitFor();
  await type('"tea",');
  await parameter.getByText("int top").waitFor();
  await editor.screenshot("ibci signature");
});

scenario("hover on a behaviour shows its prompt, with the intents in force", async () => {
  const hover = editor.page.locator(".monaco-hover").filter({ hasText: "Be brief" });
  await editor.repeatUntilVisible(hover, async () => {
    await editor.page.mouse.move(0, 0);
    await span("cost", "What").hover();
  });
  await eventually(async () =>
    assert.match(
      plain(await hover.innerText()),
      /Write for a tourist in Lisbon.*Be brief.*What does soup cost in Lisbon today\?/s,
    ),
  );
  await editor.screenshot("ibci hover");
});
