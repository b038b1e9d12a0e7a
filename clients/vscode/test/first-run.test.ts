// A new user with no config and no Ollama, on the server that the extension installs. Each test goes on from the last.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { before, test } from "node:test";
import { basePython, pipSettings, programsWithoutPython } from "./support/bareMachine";
import { atEnd } from "./support/cleanup";
import { startCodeServer } from "./support/codeServer";
import {
  askEnvironment,
  changeBundledWheel,
  environments,
  hasEngine,
  INSTALL,
  withhold,
} from "./support/installs";
import { Sandbox } from "./support/sandbox";
import { Workbench } from "./support/workbench";

const sandbox = new Sandbox();
const hubRequests: string[] = [];
let ollama: string;
let editor: Workbench;

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

before(async () => {
  // This stands for a mirror of Hugging Face that serves no model.
  const hub = createServer((request, response) => {
    hubRequests.push(request.url ?? "");
    response.writeHead(403).end();
  });
  atEnd(() => hub.close().closeAllConnections());
  const stoppedOllama = createServer();
  ollama = await listen(stoppedOllama);
  const searchPath = programsWithoutPython(sandbox);
  symlinkSync(basePython(), sandbox.path("bin/python"));
  withhold(sandbox, undefined);
  const variables = {
    ...pipSettings(),
    PIP_CONSTRAINT: sandbox.path("constraints.txt"),
    OLLAMA_HOST: ollama,
    HF_ENDPOINT: await listen(hub),
  };
  editor = await Workbench.open(await startCodeServer(sandbox, { searchPath, variables }));
  stoppedOllama.close();
  await editor.openFile("misspelt.yaml");
  await editor.notification("about 165 MB").getByRole("button", { name: "Install" }).click();
  await editor.status("The server is ready").waitFor(INSTALL);
});

function scenario(name: string, steps: () => Promise<void>): void {
  test(name, async () => {
    await editor.reset();
    await editor.attempt(name, steps);
  });
}

/** Runs a starter, and returns the question that it leads to. */
async function runStarter(): Promise<string> {
  await editor.openFile("notes.txt");
  await editor.press("Control+Home", "ArrowDown", "Shift+End");
  await editor.runPipeline("explain");
  await editor.waitForDialog();
  return editor.dialog.innerText();
}

function choose(name: string): Promise<void> {
  return editor.dialog.getByRole("button", { name, exact: true }).click();
}

scenario("the question says what was tried and the sizes, and Cancel downloads nothing", async () => {
  const question = await runStarter();
  await editor.screenshot("download question");
  assert.ok(question.includes(`no Ollama answers at ${ollama}`), question);
  assert.match(question, /Download the built-in model\?.*\d GB.*\d MB for its engine.*ollama serve/s);
  assert.doesNotMatch(question, /Decline/);
  await choose("Cancel");
  await editor.notification(/run again and choose Download.*ollama serve/s).waitFor();
  await editor.screenshot("download cancelled");
  assert.deepEqual(environments(sandbox).map(hasEngine), [false]);
  assert.deepEqual(hubRequests, []);
});

scenario("the engine is installed with the user's pip settings, and a failure says why", async () => {
  withhold(sandbox, "xllamacpp");
  await runStarter();
  await choose("Download");
  await editor.notification(/could not be installed.*xllamacpp.*Ollama/s).waitFor(INSTALL);
  await editor.screenshot("engine failed");
  assert.deepEqual(environments(sandbox).map(hasEngine), [false]);
  assert.deepEqual(hubRequests, []);
});

scenario("Download installs the engine, and the same run goes on to fetch the model", async () => {
  withhold(sandbox, undefined);
  await runStarter();
  await choose("Download");
  await editor.notification("Installing the engine").first().waitFor();
  await editor.screenshot("installing the engine");
  await editor.notification(/mirror, answered 403.*HF_ENDPOINT.*ollama serve/s).waitFor(INSTALL);
  await editor.screenshot("model refused");
  assert.deepEqual(environments(sandbox).map(hasEngine), [true]);
  assert.ok(hubRequests.some((path) => path.startsWith("/api/models/")));
});

scenario("after an update, the question is only about the engine, and says why", async () => {
  const [environment = ""] = environments(sandbox);
  const whereIsTheModel =
    "from intently.exec.models.local import default, places\n" +
    "print(places.cached_folder(default.DEFAULT_MODEL))";
  mkdirSync(askEnvironment(environment, whereIsTheModel, sandbox.environment("")), { recursive: true });
  await editor.openFile("misspelt.yaml");
  changeBundledWheel(sandbox);
  await editor.command("intently: Restart server");
  await editor.notification("Updating intently").waitFor();
  await editor.status("The server is ready").waitFor(INSTALL);
  const question = await runStarter();
  await editor.screenshot("engine after an update");
  assert.match(question, /Download the engine.*already downloaded.*An update of intently/s);
  await choose("Cancel");
});
