// Takes the pictures in docs/images. It runs as a test file so that it can use the suite's clean-up.
import { test } from "node:test";
import { startCodeServer } from "./support/codeServer";
import { DebugView } from "./support/debugView";
import { startOllama } from "./support/ollama";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

const WINDOW = { width: 1280, height: 720 };

const CHINESE_PIPELINE = `version: 0.0.2
name: release-note
about: 把选中的改动写成一条发布说明
api:
  input: query_raw
  output: clipboard

actions:
  - tag: tag_audience
    run: value
    action: 不会编程的用户

  - tag: tag_note
    run: small
    val:
      - name: audience
        data: tag_audience
      - name: change
        data: query_raw
    action: |-
      请为{audience}写一条发布说明，只写一行。

      改动：{change}
`;

let editor: Workbench;
let english: Promise<Workbench> | undefined;

async function openEditor(
  sandbox: Sandbox,
  host: string,
  model: string,
  language?: string,
): Promise<Workbench> {
  sandbox.configure({ provider: "ollama", host, model, temperature: 0, num_ctx: 1024, num_predict: 256 });
  sandbox.remove("home/.vibe-action/actions/append-to-clipboard.yaml");
  sandbox.remove("workspace/.vibe-action/actions/misspelt.yaml");
  sandbox.write("workspace/.vscode/settings.json", {
    "breadcrumbs.enabled": false,
    "editor.lightbulb.enabled": "off",
    "editor.scrollBeyondLastLine": false,
    "editor.stickyScroll.enabled": false,
    "editor.wordWrap": "on",
  });
  const opened = await Workbench.open(await startCodeServer(sandbox, { language }));
  await opened.page.setViewportSize(WINDOW);
  await opened.useTheme("dark");
  await opened.command("View: Toggle Primary Side Bar Visibility");
  return opened;
}

function inEnglish(): Promise<Workbench> {
  return (english ??= startOllama("smollm2-135m").then(({ url, model }) =>
    openEditor(new Sandbox(), url, model),
  ));
}

/** Its only picture is of the preview, which calls no model. */
async function inChinese(): Promise<Workbench> {
  const sandbox = new Sandbox();
  sandbox.write("workspace/.vibe-action/actions/release-note.yaml", CHINESE_PIPELINE);
  return openEditor(sandbox, await new ScriptedModel().listen(), "qwen3", "zh-cn");
}

function picture(name: string, arrange: () => Promise<unknown>, open = inEnglish): void {
  test(name, async () => {
    editor = await open();
    await editor.reset();
    await editor.attempt(name, async () => {
      await editor.page.mouse.move(0, 0);
      await arrange();
      await editor.page.screenshot({ path: `../../docs/images/${name}.png` });
    });
  });
}

async function openPreview(
  file: string,
  line: number,
  expected: string,
  { lens, command } = { lens: "Preview", command: "Open live preview" },
): Promise<void> {
  await editor.openFile(file);
  await editor.lens(lens).waitFor();
  await editor.goTo(line, 1);
  await editor.press("End");
  await editor.command(`intently: ${command}`);
  await editor.page.mouse.move(0, 0);
  await editor.webView.locator(".messages", { hasText: expected }).waitFor();
  await editor.group().locator(".view-line", { hasText: "token" }).first().waitFor();
}

picture("hover", async () => {
  await editor.openFile("release-note.yaml");
  await editor.lens("Preview").waitFor();
  await editor.hover("tag_note", "Write");
});

picture("preview", () => openPreview("release-note.yaml", 21, "‹selection›"));

picture("preview-ibci", () => openPreview("menu.ibci", 20, "What does soup cost"));

picture("trace", async () => {
  await editor.openSideBar();
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
  await editor.runPipeline("ask");
  await editor.webView.locator("article.done").waitFor();
  await editor.reset();
  await editor.treeRow(/^ask:/).click();
  await editor.lens("Preview").waitFor();
  await editor.treeRow(/^ask · ok/).click();
  await editor.page.mouse.move(0, 0);
  await editor.webView.locator("figure.reply").waitFor();
  await editor.lens("Preview").waitFor();
});

picture("debugger", async () => {
  const debug = new DebugView(editor);
  await editor.openFile("release-note.yaml");
  await editor.lens("Set a sample").click();
  await editor.quickInput.locator("input[type=text]").fill("Cache the thumbnails");
  await editor.press("Enter");
  await editor.lens("Set a sample").waitFor({ state: "hidden" });
  await editor.command("intently: Open live preview");
  await editor.lens("Debug").click();
  await debug.frame("tag_audience").waitFor();
  await debug.filter("Model calls").check();
  await editor.command("View: Toggle Panel Visibility");
  await editor.page.getByRole("button", { name: "Watch Section" }).click();
  await editor.page.mouse.move(0, 0);
  await editor.press("F5");
  await debug.variable("user", "thumbnails").waitFor();
  await editor.webView.getByText("The debugger has stopped at this call").waitFor();
});

picture(
  "preview.zh",
  () => openPreview("release-note.yaml", 21, "只写一行", { lens: "预览", command: "打开实时预览" }),
  inChinese,
);
