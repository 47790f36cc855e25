/**
 * The address of each view, after the #:
 *
 *     /collections    /key    /c/COLLECTION[/VIEW[/ID[/ID]]]    and then ?name=value&…
 */
/** @import { Query } from './api/client.js' */
import { withQuery } from './api/client.js';

/**
 * @typedef {object} Address
 * @property {string} path All before the ?
 * @property {string} view
 * @property {string} collection Empty outside any
 * @property {string[]} ids
 * @property {Record<string, string | undefined>} query
 *
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(address: Address) => void} [update] Called once it is shown, and whenever the query alone changes
 *
 * @typedef {(address: Address, signal: AbortSignal) => View | Promise<View>} ViewMaker The signal ends with the view
 */

/** @returns {Address} */
export function currentAddress() {
  const [path, ...rest] = location.hash.slice(1).split('?');
  const query = Object.fromEntries(new URLSearchParams(rest.join('?')));
  const [first = '', collection = '', view = 'browse', ...ids] = path.split('/').filter(Boolean);
  return { path, view: first === 'c' && collection ? view : first, collection, ids, query };
}

/** Ids hold nothing that needs escaping. @param {string} collection @param {string[]} parts @param {Query} query */
export const hrefTo = (collection, parts = [], query = {}) =>
  withQuery(['#/c', collection, ...parts].join('/'), query);

/** The present address with some values changed. @param {Query} changes */
export function hrefWith(changes) {
  const { path, query } = currentAddress();
  return withQuery(`#${path}`, { ...query, ...changes });
}

/** Changes the address without a step in the history. @param {Query} changes */
export const amend = (changes) => location.replace(hrefWith(changes));

/** Makes the present view anew. */
export const refresh = () => dispatchEvent(new Event('refresh'));
