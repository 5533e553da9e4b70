/**
 * The data folder in IndexedDB, which unlike the other kinds of storage needs no HTTPS. A file is a row of pieces, each
 * keyed by its path and its offset, so that adding a line to a journal writes only that line.
 */

/**
 * @typedef {{path: string, offset: number, bytes?: Uint8Array, modified: number}} Change It has no bytes if it is a removal.
 * @typedef {{
 *   stored: Required<Change>[], save: (changes: Change[]) => Promise<boolean>, saveTraffic: (changes: Change[]) => void
 * }} Store
 */

const FILES = "files";
/** It is kept apart, so that it can make way for what matters. */
const TRAFFIC = "traffic";
/** @type {IDBDatabase[]} Held here, or the browser would close them. */
const locks = [];

/**
 * @param {import("./morpion.js").Change} change
 * @returns {Change}
 */
export function plainChange(change) {
  const { path, offset, bytes, modified } = change;
  change.free();
  return { path, offset, bytes, modified };
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Waits until no other tab runs Morpion. Web Locks would need HTTPS. But a database's version cannot be raised while
 * another tab has it open, so whoever raised it last holds the lock.
 */
async function takeLock() {
  while (!locks.length) {
    const present = await resultOf(indexedDB.open("morpion lock"));
    present.close();
    const request = indexedDB.open(present.name, present.version + 1);
    request.onupgradeneeded = () => locks.push(request.result);
    const opened = await resultOf(request);
    if (!locks.length) opened.close();
  }
}

/**
 * @param {IDBDatabase} database
 * @param {string} name of an object store
 * @param {(pieces: IDBObjectStore) => void} edit
 * @returns {Promise<boolean>} whether all of it is on the disk. Otherwise none of it is.
 */
function transact(database, name, edit) {
  const written = new Promise((resolve, reject) => {
    const transaction = database.transaction(name, "readwrite", { durability: name === FILES ? "strict" : "relaxed" });
    transaction.oncomplete = resolve;
    transaction.onabort = reject;
    edit(transaction.objectStore(name));
  });
  return written.then(() => true, () => false);
}

/** @param {Change[]} changes */
function applying(changes) {
  return (/** @type {IDBObjectStore} */ pieces) => {
    for (const change of changes) {
      pieces.delete(IDBKeyRange.bound([change.path, change.offset], [change.path, Infinity]));
      if (change.bytes) pieces.put(change);
    }
  };
}

/** @returns {Promise<Store>} */
export async function openStore() {
  await takeLock();
  const request = indexedDB.open("morpion");
  request.onupgradeneeded = () => {
    for (const name of [FILES, TRAFFIC]) request.result.createObjectStore(name, { keyPath: ["path", "offset"] });
  };
  const database = await resultOf(request);
  const stored = await Promise.all([FILES, TRAFFIC].map((name) => resultOf(database.transaction(name).objectStore(name).getAll())));
  /** @type {Change[]} What did not fit goes first at the next try, so that no file gets a gap. */
  let unsaved = [];
  let keepsTraffic = true;

  function giveUpTraffic() {
    keepsTraffic = false;
    return transact(database, TRAFFIC, (pieces) => pieces.clear());
  }

  return {
    stored: stored.flat(),
    async save(changes) {
      unsaved.push(...changes);
      const write = () => transact(database, FILES, applying(unsaved));
      const isSaved = (await write()) || (keepsTraffic && (await giveUpTraffic()) && (await write()));
      if (isSaved) unsaved = [];
      return isSaved;
    },
    async saveTraffic(changes) {
      if (keepsTraffic && changes.length && !(await transact(database, TRAFFIC, applying(changes)))) await giveUpTraffic();
    },
  };
}
