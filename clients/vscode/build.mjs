// Builds the contents of the .vsix: the extension, its pages, the shared grammar, the server and the licences.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildWheel } from "./wheel.mjs";

rmSync("dist", { recursive: true, force: true });

const extension = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const pages = await build({
  entryPoints: ["evaluation.ts", "preview.ts", "result.ts", "trace.ts", "style.css"].map(
    (name) => `src/web/${name}`,
  ),
  outdir: "dist/web",
  bundle: true,
  minify: true,
  metafile: true,
  target: "chrome122",
  alias: { vscode: "./src/web/vscode.ts" },
});

buildWheel("dist/server");

for (const name of ["ibci.tmLanguage.json", "ibci.language-configuration.json"]) {
  copyFileSync(`../../grammars/${name}`, `dist/${name}`);
}

// The licences of the bundled packages require their text to be shipped with their code.
const folders = Object.keys({ ...extension.metafile.inputs, ...pages.metafile.inputs }).flatMap(
  (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `This extension bundles ${folder.split("node_modules/").at(-1)}:\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("LICENSE", [readFileSync("../../LICENSE", "utf8"), ...notices].join("\n---\n\n"));
