/**
 * Registers the service worker that caches the site for offline use. When a new version is waiting, the welcome screen
 * shows a button with which the teacher can activate it.
 */

import { on } from "./link.js";
import { render } from "./render.js";
import { state } from "./state.js";

/** @import { Site } from "./state.js" */

/** @param {Site} site */
async function register(site) {
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const offerNewVersion = () => {
    // On the first visit no service worker controls the page, so there is no older version to update from.
    site.hasNewVersion = Boolean(registration.waiting && navigator.serviceWorker.controller);
    render();
  };
  const watchInstalling = () => registration.installing?.addEventListener("statechange", offerNewVersion);
  registration.onupdatefound = watchInstalling;
  watchInstalling();
  offerNewVersion();
  await navigator.serviceWorker.ready;
  site.worksOffline = true;
  render();
}

/**
 * @param {Site} site
 * @returns {() => Promise<void>} the function that activates a new version
 */
export function keepForOfflineUse(site) {
  // A tab that is still waiting for another tab to close must not start a version that has been replaced.
  if ("serviceWorker" in navigator) navigator.serviceWorker.oncontrollerchange = () => state.host.geometry || location.reload();
  // Register the service worker only after start-up, so that it gets the WebAssembly file from the browser's cache and
  // does not download it again. Registration fails without HTTPS or without storage, which the page reports elsewhere.
  on("hello", () => register(site).catch(console.warn));
  return async () => {
    navigator.serviceWorker.oncontrollerchange = () => location.reload();
    (await navigator.serviceWorker.ready).waiting?.postMessage("take over");
  };
}
