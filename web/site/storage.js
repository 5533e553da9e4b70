/**
 * Stores the data folder in IndexedDB, which unlike the other storage APIs needs no HTTPS. Each file is a sequence of
 * chunks, keyed by path and offset, so that appending a line to a journal writes only that line.
 */

/**
 * @typedef {{path: string, offset: number, bytes?: Uint8Array, modified: number}} Change A change that replaces a
 *   file's contents from `offset` onwards. If `bytes` is absent, the file is removed.
 * @typedef {{
 *   stored: Required<Change>[], save: (changes: Change[]) => Promise<boolean>, saveTraffic: (changes: Change[]) => void
 * }} Store
 */

const FILES = "files";
/**
 * The object store for the recorded robot traffic. It is separate from the other files, so that it can be cleared to
 * make space for them when storage is full.
 */
const TRAFFIC = "traffic";
/** The time within which a tab that is reloaded releases the lock and asks for it again. */
const RELOAD_MS = 3000;
/**
 * @type {IDBDatabase[]} The open database that acts as the lock. This reference stops the browser from
 *   garbage-collecting and closing it.
 */
const locks = [];

/**
 * Copies a change out of WebAssembly memory into a plain object, and frees the original.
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
 * Takes the lock that lets only one tab run Morpion, waiting until any other tab has released it. The Web Locks API
 * would need HTTPS, so a database acts as the lock: its version cannot be raised while another tab has it open, so the
 * tab that raised the version last holds the lock.
 */
async function takeLock() {
  for (let isFirstTry = true; !locks.length; isFirstTry = false) {
    const asked = Date.now();
    const present = await resultOf(indexedDB.open("morpion lock"));
    present.close();
    const request = indexedDB.open(present.name, present.version + 1);
    let [isRaised, wasBlocked] = [false, false];
    request.onupgradeneeded = () => (isRaised = true);
    request.onblocked = () => (wasBlocked = true);
    const opened = await resultOf(request);
    // The tab that held the lock may only be reloading. So a tab that has had to wait lets go, and asks again later. At
    // the first try, a short wait is for this tab's own worker from before a reload.
    const hasWaited = isFirstTry ? Date.now() - asked > RELOAD_MS : wasBlocked;
    if (isRaised && !hasWaited) locks.push(opened);
    else opened.close();
    if (hasWaited) await new Promise((resolve) => setTimeout(resolve, RELOAD_MS));
  }
}

/**
 * Runs `edit` in one read-write transaction.
 * @param {IDBDatabase} database
 * @param {string} name the name of the object store to edit
 * @param {(pieces: IDBObjectStore) => void} edit
 * @returns {Promise<boolean>} whether the transaction was committed. If not, none of its changes were stored.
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
  /** @type {Change[]} Changes that could not be saved. The next save writes them first, so that no file has a gap. */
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
