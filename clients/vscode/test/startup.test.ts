// A window in Restricted Mode on a machine without the server. Each test goes on from where the last one ended.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { before, test } from "node:test";
import type { Locator } from "playwright-core";
import { startCodeServer } from "./support/codeServer";
import { onPath, PATH_FOLDERS } from "./support/programs";
import { RecordingProxy } from "./support/recordingProxy";
import { Sandbox } from "./support/sandbox";
import { Workbench } from "./support/workbench";

const EXECUTABLE = 0o755;
const sandbox = new Sandbox();
let editor: Workbench;

before(async () => {
  // No test here reaches a model.
  sandbox.configure({ provider: "ollama", host: await new RecordingProxy().listen(""), model: "unused" });
  sandbox.write(
    "workspace/intently",
    `#!/bin/sh\ntouch '${sandbox.path("workspace-was-run")}'\n`,
    EXECUTABLE,
  );
  sandbox.write("workspace/.vscode/settings.json", {
    "intently.server.path": sandbox.path("workspace/intently"),
  });
  const folders = PATH_FOLDERS.filter((folder) => !existsSync(join(folder, "intently")));
  const searchPath = [...folders, "."].join(delimiter);
  editor = await Workbench.open(await startCodeServer(sandbox, { searchPath, isTrusted: false }));
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.attempt(name, steps);
    assert.ok(!existsSync(sandbox.path("workspace-was-run")), "The workspace chose the server.");
  });
}

function setServerPath(path: string): void {
  sandbox.write("editor/Machine/settings.json", { "intently.server.path": path });
}

function squiggle(): Locator {
  return editor.group().locator(".squiggly-error");
}

scenario("without a server, the offer leads to the setting", async () => {
  await editor.openFile("misspelt.yaml");
  await editor.notification("intently needs its server").getByRole("button", { name: "Use my own" }).click();
  await editor.page
    .locator(".settings-editor .setting-item-description", { hasText: "executable of your own" })
    .waitFor();
  await editor.screenshot("setting");
  await editor.command("View: Close Editor");
});

scenario("a relative path in the setting is refused", async () => {
  setServerPath("./intently");
  await editor.notification('"./intently", which is not an absolute path').waitFor();
});

scenario("a server that fails at its start is reported once, with its output in the log", async () => {
  await editor.command("Notifications: Clear All Notifications");
  sandbox.write("home/broken", "#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n", EXECUTABLE);
  setServerPath("~/broken");
  const message = editor.notification("did not start");
  await message.waitFor();
  assert.equal(await editor.notification(/./).count(), 1);
  await message.getByRole("button", { name: "Show log" }).click();
  await editor.page.locator(".panel .view-line", { hasText: /No\smodule\snamed\spygls/ }).waitFor();
});

scenario("with the setting cleared, the server in ~/.local/bin starts", async () => {
  const launcher = `#!/bin/sh\necho $$ > '${sandbox.path("server.pid")}'\nexec '${onPath("intently")}' "$@"\n`;
  sandbox.write("home/.local/bin/intently", launcher, EXECUTABLE);
  setServerPath("");
  await editor.openFile("misspelt.yaml");
  await squiggle().waitFor({ state: "attached" });
});

scenario("a crash is reported, and its button starts the server again", async () => {
  process.kill(Number(readFileSync(sandbox.path("server.pid"), "utf8")), "SIGKILL");
  await squiggle().waitFor({ state: "detached" });
  await editor.notification("stopped unexpectedly").getByRole("button", { name: "Try again" }).click();
  await squiggle().waitFor({ state: "attached" });
});

scenario("pipelines do not run in Restricted Mode", async () => {
  await editor.command("intently: Run pipeline on selection");
  await editor.notification("do not run in Restricted Mode").waitFor();
  assert.ok(await editor.quickInput.isHidden());

  await editor.dismiss("do not run in Restricted Mode");
  // The server has just restarted, and VS Code forgets an open menu's commands when it asks for new ones.
  await editor.repeatUntilVisible(editor.notification("do not run in Restricted Mode"), () =>
    editor.chooseFromLightBulb("intently: shout", ["Control+Home", "Shift+End"]),
  );
  assert.match(await editor.text(), /^version/);
});

scenario("Run again and recorded tests do not run in Restricted Mode", async () => {
  sandbox.write("workspace/shout.case.yaml", "");
  await editor.dismiss("do not run in Restricted Mode");
  await editor.command("intently: Run again");
  await editor.notification("do not run in Restricted Mode").waitFor();

  // Here VS Code asks before the extension can refuse.
  await editor.runAllTests();
  await editor.dialog.getByText("Do you trust the authors").waitFor();
  await editor.dialog.getByRole("button", { name: "Cancel" }).click();
  await editor.testRow("shout", "unset").waitFor();
});
