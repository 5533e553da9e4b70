/** Small choices that outlast a reload. A browser that forbids storage throws at each use, and then only forgets them. */

/** @typedef {"sessionStorage" | "localStorage"} Area For this tab, or for good */

/**
 * @param {string} name
 * @param {Area} area
 */
export function kept(name, area = "sessionStorage") {
  try {
    return window[area].getItem(name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value null to forget it
 * @param {Area} area
 */
export function keep(name, value, area = "sessionStorage") {
  try {
    if (value === null) window[area].removeItem(name);
    else window[area].setItem(name, value);
  } catch (error) {
    console.warn(error);
  }
}
