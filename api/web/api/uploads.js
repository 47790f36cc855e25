/** The queue of files to add. It goes on while the user looks at other views. */
/** @import { Outcome } from './types.js' */
import { ApiError, at, change } from './client.js';
import { session } from './session.js';

const AT_ONCE = 3; // of the six connections that a browser makes to a host

/**
 * @typedef {{ file: File, name: string, skip?: string }} Pick `skip` says why it is not worth sending
 * @typedef {Pick & { collection: string, sent: number, worked: number }} Upload The shares of its two steps
 */

class Uploads extends EventTarget {
  /** @type {Upload[]} */ waiting = [];
  /** @type {Set<Upload>} */ active = new Set();
  /** @type {(Outcome & { collection: string })[]} One for each file, and for each entry of an archive */
  outcomes = [];
  /** The files since the queue was last idle, and how many of them have ended. */
  total = 0;
  ended = 0;

  get busy() {
    return this.active.size > 0;
  }

  get progress() {
    const partial = [...this.active].reduce((sum, each) => sum + (each.sent + each.worked) / 2, 0);
    return this.total ? (this.ended + partial) / this.total : 0;
  }

  /** @param {string} collection @param {Pick[]} picks */
  add(collection, picks) {
    if (!this.busy) this.total = this.ended = 0;
    this.total += picks.length;
    for (const pick of picks) this.waiting.push({ ...pick, collection, sent: 0, worked: 0 });
    this.#advance();
  }

  /** The files that are under way still finish. */
  stop() {
    this.total -= this.waiting.splice(0).length;
    this.#announce();
  }

  clear() {
    this.outcomes = [];
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new Event('change'));
  }

  #advance() {
    for (const upload of this.waiting.splice(0, AT_ONCE - this.active.size)) {
      this.active.add(upload);
      this.#send(upload).then((outcomes) => {
        for (const outcome of outcomes) this.outcomes.push({ ...outcome, collection: upload.collection });
        this.active.delete(upload);
        this.ended++;
        this.#advance();
      });
    }
    this.#announce();
  }

  /** @param {Upload} upload @returns {Promise<Outcome[]>} */
  async #send(upload) {
    const { file, name, skip } = upload;
    try {
      if (skip) throw new ApiError({ code: 'not_a_mesh', message: skip });
      if (file.size > (session.access?.max_body || Infinity))
        throw new ApiError({ code: 'too_large', message: 'the file is larger than this server takes' });
      const report = (/** @type {Partial<Upload>} */ shares) => {
        Object.assign(upload, shares);
        this.#announce();
      };
      const result = await change(at(upload.collection, 'shapes'), {
        method: 'POST',
        query: { name },
        body: file,
        onSent: (sent) => report({ sent }),
        onTask: (task) => report({ worked: task.progress }),
      });
      return result.files;
    } catch (caught) {
      const error = caught instanceof ApiError ? caught : { code: 'unreadable', message: String(caught) };
      return [{ name, status: error.code === 'not_a_mesh' ? 'skipped' : 'failed', error }];
    }
  }
}

export const uploads = new Uploads();

addEventListener('beforeunload', (event) => uploads.busy && event.preventDefault());
