/** Who the user is to the server, and what the browser remembers of them. */
/** @import { Access } from './types.js' */

/** Servers under different paths of one host share its storage. @param {string} name */
const place = (name) => `shapeseek ${location.pathname} ${name}`;

/** @param {string} name */
export function recall(name) {
  try {
    return sessionStorage.getItem(place(name)) ?? localStorage.getItem(place(name));
  } catch {
    return null; // the browser forbids storage
  }
}

/**
 * @param {string} name
 * @param {string | null} value null forgets it
 * @param {boolean} lasting or only while the tab is open
 */
export function remember(name, value, lasting = true) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(place(name));
    if (value !== null) (lasting ? localStorage : sessionStorage).setItem(place(name), value);
  } catch {
    // Then it holds until the page is loaded again.
  }
}

export const session = {
  key: recall('key'),
  /** @type {Access | null} null until the server has let us in */
  access: null,
  /** Counts the changes that this page has made, so that views know when what they kept is stale. */
  changes: 0,
};

export const canWrite = () => session.access !== null && session.access.role !== 'search';

/** Whether the key may act on a whole collection. */
export const canManage = () => canWrite() && !session.access?.filtered;
