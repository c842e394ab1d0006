// What the browser keeps for this site, in one IndexedDB named after its address: the downloads,
// and the history's SQLite file in blocks. Unlike caches and locks, it also works over plain http.
const BLOCK = 16384;
const settled = (request) => new Promise((done, fail) => Object.assign(request, { onsuccess: () => done(request.result), onerror: () => fail(request.error) }));
const committed = (transaction) => new Promise((done, fail) => Object.assign(transaction, { oncomplete: done, onabort: () => fail(transaction.error) }));

function begins(bytes, start) {
  const [these, those] = [bytes, start].map(({ buffer }) => new Int32Array(buffer));
  let at = 0;
  while (at < those.length && these[at] === those[at]) at++;
  return at === those.length;
}

class Storage {
  #connection;

  constructor(home) {
    this.name = `qgen ${new URL(home).pathname}`;
  }

  // A browser may close the connection of a page in the background, so a failure opens it anew.
  async transaction(store, mode, durability = "relaxed") {
    try {
      return this.#connection.transaction(store, mode, { durability });
    } catch {
      const opening = indexedDB.open(this.name);
      opening.onupgradeneeded = () => ["files", "history"].forEach((name) => opening.result.createObjectStore(name));
      const connection = (this.#connection = await settled(opening));
      connection.onversionchange = () => connection.close();
      return connection.transaction(store, mode, { durability });
    }
  }

  // Downloads can be had again, so a failure to read or keep one is no error.
  async #files(mode, use) {
    try {
      const transaction = await this.transaction("files", mode);
      return (await Promise.all([settled(use(transaction.objectStore("files"))), committed(transaction)]))[0];
    } catch {}
  }

  read(name, version) {
    return this.#files("readonly", (files) => files.get([name, version]));
  }

  // In place of its other versions.
  keep(name, version, bytes) {
    return this.#files("readwrite", (files) => (files.delete(IDBKeyRange.bound([name], [name, []])), files.put(bytes, [name, version])));
  }

  // Pairs of a name and a version.
  async kept() {
    return (await this.#files("readonly", (files) => files.getAllKeys())) ?? [];
  }
}

// Keeps the file that Python works on equal to the stored one.
class History {
  #saved = []; // the stored blocks, as of #revision
  #revision;
  isStored = true;

  constructor(storage, FS, engine, release) {
    Object.assign(this, { storage, FS, engine, release });
  }

  // Reading, working and writing are one transaction, so tabs take turns and none undoes another.
  // It ends before the result is shown. Where the browser refuses, the work is still done.
  async during(work) {
    let result;
    try {
      const transaction = await this.storage.transaction("history", "readwrite", "strict");
      const ended = committed(transaction);
      ended.catch(() => {});
      const store = transaction.objectStore("history");
      const revision = await settled(store.get("revision"));
      if (revision && revision.id !== this.#revision?.id) this.#adopt(revision, await settled(store.getAll(IDBKeyRange.bound(0, Infinity))));
      if (!revision) this.#saved = [];
      result = work();
      const blocks = this.#blocks();
      const next = this.#write(store, blocks);
      await ended;
      [this.#saved, this.#revision, this.isStored] = [blocks, next ?? revision, true];
    } catch (error) {
      console.warn(error);
      this.isStored = false;
    }
    return result ?? work();
  }

  #adopt(revision, blocks) {
    const file = new Uint8Array(revision.size);
    blocks.forEach((block, at) => file.set(block, at * BLOCK));
    const unstored = !this.isStored && this.#blocks().length && this.FS.readFile(this.engine.history);
    this.FS.writeFile(this.engine.history, file);
    if (revision.release !== this.release) this.engine.reopen();
    if (unstored) {
      this.FS.writeFile("/tmp/unstored", unstored);
      try {
        this.engine.absorb("/tmp/unstored");
      } catch (error) {
        this.FS.writeFile(this.engine.history, unstored);
        throw error;
      }
    }
    [this.#saved, this.#revision] = [blocks, revision];
  }

  // Only those that have changed are copied: the others are the very blocks of #saved.
  #blocks() {
    if (!this.FS.analyzePath(this.engine.history).exists) return [];
    const [file, block, blocks] = [this.FS.open(this.engine.history, "r"), new Uint8Array(BLOCK), []];
    for (let size; (size = this.FS.read(file, block, 0, BLOCK)); ) {
      const saved = this.#saved[blocks.length];
      blocks.push(saved && saved.length === size && begins(block, saved) ? saved : block.slice(0, size));
    }
    this.FS.close(file);
    return blocks;
  }

  // Gives the new revision, if there is one.
  #write(store, blocks) {
    const changed = [...blocks.keys()].filter((at) => blocks[at] !== this.#saved[at]);
    if (!changed.length && blocks.length === this.#saved.length) return;
    const size = blocks.reduce((sum, block) => sum + block.length, 0);
    const revision = { id: `${Date.now()} ${Math.random()}`, size, release: this.release };
    changed.forEach((at) => store.put(blocks[at], at));
    store.delete(IDBKeyRange.bound(blocks.length, Infinity));
    store.put(revision, "revision");
    return revision;
  }
}
