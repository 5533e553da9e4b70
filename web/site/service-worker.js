/**
 * The service worker, which serves one version of the site from the browser's cache. The browser installs a newer
 * version alongside, and activates it when every tab is closed or when the page asks.
 */

/** @type {{version: string, files: string[]}} The site's version and its list of files, filled in by site/build. */
const SITE = JSON.parse(`@SITE@`);
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** The prefix of this site's cache names. It includes the scope, as several copies of the site may share one origin. */
const PREFIX = `morpion ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function install() {
  const cache = await caches.open(CACHE);
  // Files in the version's own folder cannot be stale, so they may come from the HTTP cache. Others are fetched again.
  const request = (/** @type {string} */ file) => new Request(file, { cache: file.includes(SITE.version) ? "force-cache" : "reload" });
  await cache.addAll(["./", ...SITE.files].map(request));
  // If the cached page is of another version, the server was in the middle of an update. Fail the installation, which
  // the browser retries at the next visit.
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
  // Copy the response to clear its `redirected` flag. Some servers redirect to drop ".html" from a URL, and a browser
  // refuses to open a page from a cached response that was redirected.
  return cached ? new Response(cached.body, cached) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
