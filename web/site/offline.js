/** Keeps the site for use offline, and lets a new version take over when the teacher says so, at the first screen. */

import { byId } from "./dom.js";
import { on } from "./link.js";

/** @type {ServiceWorkerRegistration | undefined} */
let registration;
let hasAskedForIt = false;
let hasStarted = false;

function offerNewVersion() {
  // On the first visit there is no older version for it to wait behind.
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

// A tab that still waits for another must not start the version that has just been replaced.
if ("serviceWorker" in navigator) {
  navigator.serviceWorker.oncontrollerchange = () => (hasAskedForIt || !hasStarted) && location.reload();
}
// Only now, so that the program comes from the browser's cache and is not fetched twice.
on("hello", () => {
  hasStarted = true;
  // Without HTTPS or without storage there is none, and the page says so elsewhere.
  register().catch(console.warn);
});
byId("new-version").onclick = () => {
  hasAskedForIt = true;
  registration?.waiting?.postMessage("take over");
};
