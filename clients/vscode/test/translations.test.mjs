// Checks every translation against the English texts. It needs no VS Code, and `npm run lint` runs it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";

/** The key under which a translation says who wrote it. */
const CREDIT = "//";
/** What a translation must keep: `{name}`, a snippet's `${1:name}`, a link's command, and code. */
const PLACEHOLDER = /\{[^}]*\}|\(command:[^)]*\)|`[^`]*`/g;
const SENTENCE = /^[A-Z][a-z']* [a-z]/;
const SHOWN_FIELD = /^(title|label|contents|description|markdownDescription)$/;

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const placeholdersIn = (text) => (text.match(PLACEHOLDER) ?? []).sort();

/** Returns the key and the English text of a call of `l10n.t`. VS Code adds a comment to the key. */
function messageOf(call) {
  const [first] = call.arguments;
  const fields = ts.isObjectLiteralExpression(first)
    ? Object.fromEntries(first.properties.map(({ name, initializer }) => [name.text, initializer]))
    : { message: first };
  assert.ok(Object.values(fields).every(ts.isStringLiteral), `${call.getText()} needs a literal text.`);
  const { message, comment } = fields;
  return [comment ? `${message.text}/${comment.text}` : message.text, message.text];
}

function readCode() {
  const messages = [];
  const unmarked = [];
  function visit(node) {
    if (ts.isCallExpression(node) && /\bl10n\s*\.t$/.test(node.expression.getText())) {
      messages.push(messageOf(node));
      node.arguments.slice(1).forEach(visit);
    } else if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) {
      // A text that is searched for is another program's output.
      const isSearchedFor =
        ts.isCallExpression(node.parent) && node.parent.expression.name?.text === "startsWith";
      if (SENTENCE.test(node.text) && !isSearchedFor) {
        unmarked.push(node.text);
      }
    } else {
      ts.forEachChild(node, visit);
    }
  }
  for (const name of readdirSync("src", { recursive: true }).filter((one) => one.endsWith(".ts"))) {
    visit(ts.createSourceFile(name, readFileSync(join("src", name), "utf8"), ts.ScriptTarget.Latest, true));
  }
  return { messages: Object.fromEntries(messages), unmarked };
}

/** Every string in the JSON value, with the name of its field. */
function stringsIn(value, field) {
  return typeof value === "string"
    ? [{ field, text: value }]
    : Object.entries(value).flatMap(([name, inner]) => stringsIn(inner, name));
}

function assertSameKeys(wanted, given) {
  const missing = wanted.filter((key) => !given.includes(key));
  const unused = given.filter((key) => !wanted.includes(key));
  assert.deepEqual({ missing, unused }, { missing: [], unused: [] });
}

function assertTranslates(path, english) {
  const { [CREDIT]: credit, ...translated } = readJson(path);
  assert.ok(credit, `Say under the key "${CREDIT}" who wrote the translation.`);
  assertSameKeys(
    Object.keys(english),
    Object.keys(translated).filter((key) => translated[key].trim()),
  );
  for (const [key, text] of Object.entries(english)) {
    assert.deepEqual(
      placeholdersIn(translated[key]),
      placeholdersIn(text),
      `"${key}" has other placeholders.`,
    );
  }
}

const code = readCode();
const manifest = stringsIn(readJson("package.json"));
const manifestTexts = readJson("package.nls.json");
const languages = [...readdirSync("."), ...readdirSync("l10n")].flatMap(
  (name) => /^(?:package\.nls|bundle\.l10n)\.(.+)\.json$/.exec(name)?.[1] ?? [],
);

test("each sentence in the code goes through l10n.t", () => assert.deepEqual(code.unmarked, []));

test("each text of the manifest is in package.nls.json", () => {
  const keys = manifest.flatMap(({ text }) => /^%(.+)%$/.exec(text)?.[1] ?? []);
  assertSameKeys(keys, Object.keys(manifestTexts));
  const shown = manifest.filter(({ field, text }) => SHOWN_FIELD.test(field) || SENTENCE.test(text));
  assert.deepEqual(
    shown.filter(({ text }) => !/^(%.+%|intently)$/.test(text)),
    [],
  );
});

for (const language of new Set(["zh-cn", ...languages])) {
  test(`${language} has the code's texts`, () =>
    assertTranslates(`l10n/bundle.l10n.${language}.json`, code.messages));

  test(`${language} has the manifest's texts`, () =>
    assertTranslates(`package.nls.${language}.json`, manifestTexts));

  test(`${language} has the walkthrough's pages`, () => {
    const pages = manifest.filter(({ field }) => field === "markdown");
    const translated = pages.map(({ text }) => text.replace(/\.md$/, `.nls.${language}.md`));
    assert.deepEqual(
      translated.filter((path) => !existsSync(path)),
      [],
    );
  });
}
