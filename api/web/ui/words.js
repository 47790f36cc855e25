/** Numbers, times, names and matches, as people read them. */
/** @import { Match, Relation } from '../api/types.js' */

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const ROUNDED = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const RELATIVE = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const DAY = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });

/** @param {number} value */
export const whole = (value) => WHOLE.format(value);

/** Three digits, or all that stand before the point. @param {number} value */
export function measure(value) {
  if (value && (value < 1e-4 || value >= 1e9)) return value.toExponential(2);
  return value >= 1000 ? whole(value) : ROUNDED.format(value);
}

/** @param {number[]} lengths */
export const sides = (lengths) => lengths.map(measure).join(' × ');

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Only all of it is 100%. @param {number} share */
export const percent = (share) =>
  `${share > 0.99 ? Math.floor(1000 * share) / 10 : Math.round(100 * share)}%`;

/** @param {number} bytes */
export function fileSize(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1) / 0.9995) / 3));
  return `${ROUNDED.format(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${whole(1000 * seconds)} ms`;
  return seconds < 90 ? `${seconds.toFixed(1)} s` : `${whole(seconds / 60)} min`;
}

/** @param {string} time */
export function when(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return RELATIVE.format(-minutes, 'minute');
  return minutes < 24 * 60 ? RELATIVE.format(-Math.floor(minutes / 60), 'hour') : DAY.format(new Date(time));
}

/** A user's text, with a visible sign for each control code and each override of direction. @param {string} text */
export const plain = (text) =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (code) =>
    code < ' ' ? String.fromCharCode('␀'.charCodeAt(0) + code.charCodeAt(0)) : '\ufffd',
  );

/** A name as its folder, with the slash, and the rest. @param {string} name */
export function splitName(name) {
  const cut = /\.\w+$/.test(name) ? name.lastIndexOf('/') + 1 : 0; // in a title, a slash is no folder's
  return { folder: plain(name.slice(0, cut)), base: plain(name.slice(cut)) };
}

/** @param {string} name */
export const baseName = (name) => splitName(name).base;

/** The server's messages are clauses. @param {string} message */
export const sentence = (message) => plain(message.charAt(0).toUpperCase() + message.slice(1));

/** What a result is to the query. @type {Record<Relation, string>} */
export const RELATIONS = {
  identical: 'Identical',
  copy: 'Copy',
  variant: 'Variant',
  'part-of': 'Contains it',
  contains: 'Lies in it',
  overlaps: 'Shares a piece',
};

/** How the result differs in hand and size. @param {Match} match */
export const traits = ({ mirrored, scale }) => [
  ...(mirrored ? ['Mirrored'] : []),
  ...(scale === 1 ? [] : [`Size × ${measure(scale)}`]),
];

/** Whether only a piece is shared. @param {Match} match */
export const isPartial = ({ relation }) => ['part-of', 'contains', 'overlaps'].includes(relation ?? '');
