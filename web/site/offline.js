/**
 * Registers the service worker that caches the site for offline use. When a new version is waiting, the welcome screen
 * shows a button with which the teacher can activate it.
 */

import { byId } from "./dom.js";
import { on } from "./link.js";

/** @type {ServiceWorkerRegistration | undefined} */
let registration;
let hasAskedForIt = false;
let hasStarted = false;

function offerNewVersion() {
  // On the first visit no service worker controls the page, so there is no older version to update from.
  byId("new-version").hidden = !registration?.waiting || !navigator.serviceWorker.controller;
}

async function register() {
  registration = await navigator.serviceWorker.register("service-worker.js");
  const watchInstalling = () => registration?.installing?.addEventListener("statechange", offerNewVersion);
  registration.onupdatefound = watchInstalling;
  watchInstalling();
  offerNewVersion();
  await navigator.serviceWorker.ready;
  byId("works-offline").hidden = false;
}

// Reload when a new version takes over, if the user asked for it or this tab has not started yet. A tab that is still
// waiting for another tab to close must not start the replaced version.
if ("serviceWorker" in navigator) {
  navigator.serviceWorker.oncontrollerchange = () => (hasAskedForIt || !hasStarted) && location.reload();
}
// Register the service worker only after start-up, so that it gets the WebAssembly file from the browser's cache and
// does not download it again.
on("hello", () => {
  hasStarted = true;
  // Registration fails without HTTPS or without storage. The page reports those conditions elsewhere.
  register().catch(console.warn);
});
byId("new-version").onclick = () => {
  hasAskedForIt = true;
  registration?.waiting?.postMessage("take over");
};
