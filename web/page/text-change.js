/** Describes how one text was changed into another, and merges two changes to the same text. */

/** @typedef {{start: number, end: number, inserted: string}} TextChange The range of the old text that was replaced. */

/**
 * @param {string} before
 * @param {string} after
 * @returns {TextChange} the shortest single replacement that turns `before` into `after`
 */
export function changeBetween(before, after) {
  const shortest = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + kept < shortest && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, inserted: after.slice(start, after.length - kept) };
}

/**
 * Applies both changes to `base`. Returns null if they replace overlapping parts of it.
 * @param {string} base
 * @param {string} one
 * @param {string} other
 */
export function mergeTexts(base, one, other) {
  const [first, second] = [one, other].map((text) => changeBetween(base, text)).sort((a, b) => a.start - b.start || a.end - b.end);
  if (first.end > second.start) return null;
  const merged = base.slice(0, first.start) + first.inserted + base.slice(first.end, second.start) + second.inserted + base.slice(second.end);
  // The two changes may have met in the middle of an emoji, which is two code units long.
  return /\p{Surrogate}/u.test(merged) ? null : merged;
}
