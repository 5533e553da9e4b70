/**
 * Stores small settings in Web Storage so that they survive a reload. If the browser forbids storage, every access
 * throws. The exception is caught, and the setting is simply not remembered.
 */

/** @typedef {"sessionStorage" | "localStorage"} Area Where a value is stored: for this tab only, or permanently. */

/**
 * Returns the stored value, or null if there is none or storage is forbidden.
 * @param {string} name
 * @param {Area} area
 */
export function loadSetting(name, area = "sessionStorage") {
  try {
    return window[area].getItem(name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value the value to store, or null to remove the entry
 * @param {Area} area
 */
export function saveSetting(name, value, area = "sessionStorage") {
  try {
    if (value === null) window[area].removeItem(name);
    else window[area].setItem(name, value);
  } catch (error) {
    console.warn(error);
  }
}
