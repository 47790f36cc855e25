/** Requests to the server. Every address is relative, so the page works under any path. */
/** @import { Fault, Task } from './types.js' */
import { session } from './session.js';

const MOST_TRIES = 5;
const LONGEST_PAUSE = 5; // seconds; a server that asks for more is not just busy

/**
 * @typedef {Record<string, string | number | null | undefined>} Query Empty values are left out
 * @typedef {object} Options
 * @property {string} [method]
 * @property {Query} [query]
 * @property {Blob | string} [body]
 * @property {AbortSignal} [signal]
 * @property {(share: number) => void} [onSent] Hears how much of the body has gone
 */

export class ApiError extends Error {
  /** @param {Fault} fault @param {number} status */
  constructor(fault, status = 0) {
    super(fault.message);
    this.code = fault.code;
    this.status = status;
  }
}

/** A path in a collection. @param {string} collection @param {string[]} parts */
export const at = (collection, ...parts) =>
  ['v1/collections', ...[collection, ...parts].map(encodeURIComponent)].join('/');

/** @param {string} path @param {Query} query */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const text = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join('&');
  return text ? `${path}?${text}` : path;
}

/** @param {number} seconds @param {AbortSignal} [signal] */
export async function pause(seconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  signal?.throwIfAborted();
}

/**
 * By XMLHttpRequest, because fetch cannot tell how far an upload has come.
 * @param {string} path @param {Options} options @returns {Promise<XMLHttpRequest>}
 */
function exchange(path, { method = 'GET', query, body, signal, onSent }) {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    const abort = () => xhr.abort();
    xhr.open(method, withQuery(path, query));
    xhr.responseType = 'blob';
    if (session.key) xhr.setRequestHeader('Authorization', `Bearer ${session.key}`);
    if (onSent) xhr.upload.onprogress = (event) => onSent(event.loaded / event.total);
    xhr.onload = () => resolve(xhr);
    xhr.onabort = () => reject(signal?.reason);
    xhr.onerror = () => reject(new ApiError({ code: 'unreachable', message: 'the server does not answer' }));
    xhr.onloadend = () => signal?.removeEventListener('abort', abort);
    signal?.addEventListener('abort', abort);
    xhr.send(body);
  });
}

/** @param {XMLHttpRequest} xhr */
async function errorOf(xhr) {
  try {
    return new ApiError(JSON.parse(await xhr.response.text()).error, xhr.status);
  } catch {
    const message = `the server, or a proxy before it, answered ${xhr.status} ${xhr.statusText}`;
    return new ApiError({ code: 'proxy', message }, xhr.status);
  }
}

/** The reply's body. It waits for a busy server. @param {string} path @param {Options} options @returns {Promise<Blob>} */
export async function fetchBlob(path, options = {}) {
  for (let tries = 1; ; tries++) {
    const xhr = await exchange(path, options);
    if (xhr.status < 400) return xhr.response;
    if (xhr.status === 401 && session.access) {
      session.access = null; // the key has expired or was revoked, so the page must ask for another
      dispatchEvent(new Event('refresh'));
    }
    const seconds = Number(xhr.getResponseHeader('Retry-After'));
    if (!(seconds > 0 && seconds <= LONGEST_PAUSE) || tries === MOST_TRIES) throw await errorOf(xhr);
    await pause(seconds, options.signal);
  }
}

/** The reply's JSON. @param {string} path @param {Options} options @returns {Promise<any>} */
export async function call(path, options = {}) {
  const text = await (await fetchBlob(path, options)).text();
  options.signal?.throwIfAborted();
  return JSON.parse(text);
}

/** @param {Task} task */
export const isUnderWay = (task) => task.status === 'queued' || task.status === 'running';

/**
 * Asks for a change, and follows its task to the result.
 * @param {string} path @param {Options & { onTask?: (task: Task) => void }} options @returns {Promise<any>}
 */
export async function change(path, { onTask, ...options }) {
  try {
    let reply = await call(path, { ...options, query: { ...options.query, wait: 1 } });
    if (!('status' in reply && 'progress' in reply)) return reply;
    while (isUnderWay(reply)) {
      onTask?.(reply);
      reply = await call(`v1/tasks/${reply.id}`, { query: { wait: 1 }, signal: options.signal });
    }
    if (reply.error) throw new ApiError(reply.error);
    return reply.result;
  } finally {
    session.changes++;
  }
}

/** For `catch`: gives `value` in place of a reply that says "not found". @template T @param {T} value */
export const ifAbsent = (value) => (/** @type {unknown} */ error) => {
  if (error instanceof ApiError && error.status === 404) return value;
  throw error;
};
