/**
 * The service worker, which serves one version of the site from the browser's cache. The browser installs a newer
 * version alongside, and activates it when every tab is closed or when the page asks.
 */

/** @type {{version: string, files: Record<string, string>}} The site's version and each file's SHA-256, filled in by site/build. */
const SITE = JSON.parse(`@SITE@`);
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** The prefix of this site's cache names. It includes the scope, as several copies of the site may share one origin. */
const PREFIX = `morpion ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

/**
 * Fetches a file, or returns null if what arrives is not this version's file. The server may be in the middle of an update.
 * @param {string} file
 * @param {RequestCache} cache
 */
async function fetchChecked(file, cache) {
  const response = await fetch(file, { cache });
  // Some servers add to each HTML page, so those cannot be checked by their hashes. The main page names its version.
  if (file === "./") return (await response.clone().text()).includes(`${SITE.version}/`) ? response : null;
  if (file.endsWith(".html")) return response.ok ? response : null;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer()));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("") === SITE.files[file] ? response : null;
}

/** Stores this version whole, or fails. The browser then keeps the older version, and tries again at the next visit. */
async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all(Object.keys(SITE.files).map(async (file) => {
    // The browser's HTTP cache saves a download, but it may hold half a file or an error page.
    const response = (await fetchChecked(file, "force-cache")) ?? (await fetchChecked(file, "reload"));
    if (!response) throw new Error(`${file} is not that of ${SITE.version}`);
    await cache.put(file, response);
  }));
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const cached = await caches.match(request.url.replace(/\/index\.html\b/, "/"), { cacheName: CACHE, ignoreSearch: true });
  // Copy the response to clear its `redirected` flag. Some servers redirect to drop ".html" from a URL, and a browser
  // refuses to open a page from a cached response that was redirected.
  return cached ? new Response(cached.body, cached) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
