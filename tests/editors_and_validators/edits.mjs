// Reads the corpus's ranges, and applies its edits, with the text document of VS Code's servers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";

// An editor keeps a BOM out of its buffer.
const read = (name) => readFileSync(name, "utf8").replace(/^\uFEFF/, "");

let count = 0;
for (const line of read("corpus.lsp").trimEnd().split("\n")) {
  const { uri, diagnostics } = JSON.parse(line);
  const name = fileURLToPath(uri);
  const document = TextDocument.create(uri, "text", 1, read(name));
  const words = [...document.getText().matchAll(/bad/g)].map(({ index }) => ({
    start: document.positionAt(index),
    end: document.positionAt(index + 3),
  }));
  assert.deepEqual(diagnostics.map(({ range }) => range), words);
  const edits = diagnostics.flatMap(({ data }) => data.codeActions[0].edit.changes[uri]);
  assert.equal(TextDocument.applyEdits(document, edits), read(`${name}.fixed`));
  count += words.length;
}
assert.ok(count > 0);
console.log(`text document: ${count} ranges and fixes are right`);
