/** Writing the server's filters, in which a user's text stays a value. */

/** @param {string} text */
export const quoted = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/**
 * The filter for an address's `q` (words in the name), `format` and `filter`.
 * @param {Record<string, string | undefined>} query
 */
export function filterOf({ q = '', format, filter }) {
  const tests = q
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => `name CONTAINS ${quoted(word)}`);
  if (format) tests.push(`format = ${quoted(format)}`);
  if (filter?.trim()) tests.unshift(tests.length ? `(${filter})` : filter);
  return tests.join(' AND ');
}
