// A small editor. Framing and positions come from the libraries that VS Code uses, so they are independent of the server's.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { createMessageConnection } from "vscode-jsonrpc/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";

export const PACK = 'pack game version="1.0.0"\n';
/** Stands for the cursor in a piece of text. */
export const CURSOR = "‸";
/** Its lengths in bytes, characters and UTF-16 units all differ. */
export const WIDE = "/* é木😀 */";
export const LINE_ENDINGS = { LF: "\n", CRLF: "\r\n" };

export class Editor {
  /** The URI of each set of diagnostics so far, as the server spelt it. */
  publishedUris = [];
  #folder = realpathSync(mkdtempSync(join(tmpdir(), "règles (new) ")));
  #documents = new Map();
  #diagnostics = new Map();
  #published = new EventEmitter();
  #ending;
  #server = spawn(process.env.TAGALONG, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  #exited = once(this.#server, "exit");
  #connection = createMessageConnection(this.#server.stdout, this.#server.stdin);

  /** Saves `files` in a new folder and opens the first. When the test ends, the server must shut down cleanly. */
  static async start(test, files, ending = "\n") {
    const editor = new Editor();
    editor.#ending = ending;
    test.after(() => editor.#stop());
    Object.entries(files).forEach(([name, text]) => editor.save(name, text));
    await editor.#initialize();
    await editor.open(Object.keys(files)[0]);
    return editor;
  }

  async #initialize() {
    this.#connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      this.#diagnostics.set(fileURLToPath(uri), diagnostics);
      this.publishedUris.push(uri);
      this.#published.emit(fileURLToPath(uri));
    });
    this.#connection.onClose(() => {
      this.#connection.dispose();
      if (this.#published.listenerCount("error")) this.#published.emit("error", new Error("the server stopped"));
    });
    this.#connection.listen();
    const reply = await this.request("initialize", { processId: process.pid, rootUri: this.uri(""), capabilities: {} });
    this.capabilities = reply.capabilities;
    await this.notify("initialized", {});
  }

  async #stop() {
    try {
      await this.#connection.sendRequest("shutdown");
      await this.#connection.sendNotification("exit");
      assert.deepEqual(await this.#exited, [0, null]);
    } finally {
      this.#server.kill();
      rmSync(this.#folder, { recursive: true });
    }
  }

  request(method, params) {
    return this.#connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.#connection.sendNotification(method, params);
  }

  path(name) {
    return join(this.#folder, name);
  }

  uri(name) {
    return URI.file(this.path(name)).toString();
  }

  withEndings(text) {
    return text.replace(/\r?\n/g, this.#ending);
  }

  save(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), this.withEndings(text));
  }

  /** Runs the command line in the editor's folder. */
  run(...args) {
    return spawnSync(process.env.TAGALONG, args, { cwd: this.#folder, encoding: "utf8" });
  }

  #document(uri) {
    const path = fileURLToPath(uri);
    return this.#documents.get(path) ?? TextDocument.create(uri, "tagalong", 0, readFileSync(path, "utf8"));
  }

  text(name) {
    return this.#document(this.uri(name)).getText();
  }

  async #send(method, uri, params) {
    await Promise.all([once(this.#published, fileURLToPath(uri)), this.notify(method, params)]);
  }

  async open(name, text = this.text(name)) {
    await this.#replace(this.uri(name), text);
  }

  /** Replaces a file's text without saving it, and waits for its diagnostics. */
  async type(name, text) {
    await this.#replace(this.uri(name), this.withEndings(text));
  }

  async #replace(uri, text) {
    const earlier = this.#documents.get(fileURLToPath(uri));
    const version = (earlier?.version ?? 0) + 1;
    this.#documents.set(fileURLToPath(uri), TextDocument.create(uri, "tagalong", version, text));
    if (earlier) await this.#send("textDocument/didChange", uri, { textDocument: { uri, version }, contentChanges: [{ text }] });
    else await this.#send("textDocument/didOpen", uri, { textDocument: { uri, languageId: "tagalong", version, text } });
  }

  async close(name) {
    this.#documents.delete(this.path(name));
    await this.#send("textDocument/didClose", this.uri(name), { textDocument: { uri: this.uri(name) } });
  }

  /** Applies a workspace edit. */
  async apply({ changes }) {
    for (const [uri, edits] of Object.entries(changes)) await this.#replace(uri, TextDocument.applyEdits(this.#document(uri), edits));
  }

  diagnostics(name) {
    return this.#diagnostics.get(this.path(name)) ?? [];
  }

  /** Each diagnostic as its code and the text that it marks. */
  marks(name) {
    return this.diagnostics(name).map(({ code, range }) => `${code}: ${this.textAt({ uri: this.uri(name), range })}`);
  }

  /** Does `act`, and waits for the diagnostics of a file that it affects. */
  async affecting(name, act) {
    await Promise.all([once(this.#published, this.path(name)), act()]);
  }

  /** Waits for the diagnostics that are already on their way. */
  async settled() {
    await this.request("textDocument/documentSymbol", { textDocument: { uri: this.uri("pack.kdl") } });
  }

  /** The place of the cursor in `piece`, which must stand once in the file. */
  at(name, piece) {
    const [document, marked] = [this.#document(this.uri(name)), this.withEndings(piece)];
    const around = document.getText().split(marked.replace(CURSOR, ""));
    assert.equal(around.length, 2, `\`${piece}\` must stand once in ${name}`);
    return { textDocument: { uri: document.uri }, position: document.positionAt(around[0].length + marked.indexOf(CURSOR)) };
  }

  textAt({ uri, range }) {
    return this.#document(uri).getText(range);
  }

  /** A location as `file:line text`. */
  describe(location) {
    return `${basename(fileURLToPath(location.uri))}:${location.range.start.line + 1} ${this.textAt(location)}`;
  }
}
