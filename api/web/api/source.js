/** A shape that can be drawn and searched with: a stored one, or a file on the user's device. */
/** @import { Query } from './client.js' */
/** @import { Result } from './types.js' */
import { at, call, fetchBlob } from './client.js';

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {(size: number, signal?: AbortSignal) => Promise<Blob>} thumbnail
 * @property {() => Promise<Blob>} preview
 * @property {(into: string, query: Query, signal: AbortSignal) => Promise<{ results: Result[], took_ms: number }>} search
 */

/** Asks once, unless that fails. @template T @param {() => Promise<T>} ask */
function once(ask) {
  /** @type {Promise<T> | null} */
  let answer = null;
  return () =>
    (answer ??= ask().catch((error) => {
      answer = null;
      throw error;
    }));
}

/**
 * @param {string} collection
 * @param {{ id: string, name: string, sha256?: string, area?: number }} shape
 * @returns {Source}
 */
export function storedSource(collection, { id, name, sha256, area }) {
  const v = sha256 && `${sha256.slice(0, 16)}-${area}`; // the area tells the same file in other units apart
  return {
    name,
    thumbnail: (size, signal) =>
      fetchBlob(at(collection, 'shapes', id, 'thumbnail.png'), { query: { size, v }, signal }),
    preview: once(() => fetchBlob(at(collection, 'shapes', id, 'preview.glb'), { query: { v } })),
    search: (into, query, signal) => call(at(into, 'shapes', id, 'similar'), { query, signal }),
  };
}

/** @param {File} file @returns {Source} */
export function fileSource(file) {
  const sent = { method: 'POST', body: file };
  return {
    name: file.name,
    thumbnail: (size, signal) => fetchBlob('v1/thumbnail.png', { ...sent, query: { size }, signal }),
    preview: once(() => fetchBlob('v1/preview.glb', sent)),
    search: (into, query, signal) => call(at(into, 'search'), { ...sent, query, signal }),
  };
}
