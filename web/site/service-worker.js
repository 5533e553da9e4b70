/**
 * Serves one version of the site from the browser's cache. The browser installs a newer one beside it, which waits until
 * every tab is closed or the page asks for it.
 */

/** @type {{version: string, files: string[]}} site/build fills this in. */
const SITE = JSON.parse(`@SITE@`);
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Several copies of the site may share one origin. */
const PREFIX = `morpion ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function install() {
  const cache = await caches.open(CACHE);
  // A folder that is named after the version cannot hold an old copy.
  const request = (/** @type {string} */ file) => new Request(file, { cache: file.includes(SITE.version) ? "force-cache" : "reload" });
  await cache.addAll(["./", ...SITE.files].map(request));
  // The server was in the middle of an update. The browser tries again at the next visit.
  const page = await (await cache.match("./"))?.text();
  if (!page?.includes(SITE.version)) throw new Error(`the page is not that of ${SITE.version}`);
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const cached = await caches.match(request.url.replace(/\/index\.html\b/, "/"), { cacheName: CACHE, ignoreSearch: true });
  // Some servers redirect to drop ".html", and a browser refuses to open a page that was cached that way.
  return cached ? new Response(cached.body, cached) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
