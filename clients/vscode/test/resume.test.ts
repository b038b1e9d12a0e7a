import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { basePython, pipSettings, programsWithoutPython } from "./support/bareMachine";
import { startCodeServer } from "./support/codeServer";
import { INSTALL } from "./support/installs";
import { Sandbox } from "./support/sandbox";
import { ScriptedModel } from "./support/scriptedModel";
import { Workbench } from "./support/workbench";

test("an install says that it has ended, and the command that began it goes on", async () => {
  const sandbox = new Sandbox();
  sandbox.configure({ provider: "ollama", host: await new ScriptedModel().listen(), model: "unused" });
  const searchPath = programsWithoutPython(sandbox);
  symlinkSync(basePython(), sandbox.path("bin/python"));
  const url = await startCodeServer(sandbox, { searchPath, variables: pipSettings() });
  const editor = await Workbench.open(url);
  await editor.attempt("resume", async () => {
    await editor.openFile("notes.txt");
    await editor.press("Control+Home", "ArrowDown", "Shift+End");
    await editor.command("intently: Run pipeline on selection");
    await editor.notification("needs its server").getByRole("button", { name: "Install" }).click();
    await editor.notification("The intently server is installed.").waitFor(INSTALL);
    await editor.pick("shout");
    await editor.waitForText("before\nWHAT IS THE CAPITAL OF FRANCE?\nafter\n");
  });
});
