/** The server's work on a collection, newest first. The list keeps itself up to date. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Task } from '../api/types.js' */
import { amend, hrefTo, hrefWith } from '../address.js';
import { call, isUnderWay, pause } from '../api/client.js';
import { badge, button, choice, heading, linkButton } from '../ui/controls.js';
import { arrange, fill, h, turns, wrapping } from '../ui/dom.js';
import { failure, notice } from '../ui/messages.js';
import { counted, duration, plain, sentence, when, whole } from '../ui/words.js';

const PAGE = 50;
const POLL_SECONDS = 2;
/** @type {Record<string, string>} */
const KINDS = {
  put: 'Store a shape',
  post: 'Add files',
  patch: 'Edit a shape',
  delete: 'Delete a shape',
  'delete-by-filter': 'Delete shapes',
  train: 'Learn vocabularies',
  settings: 'Change settings',
  duplicates: 'Scan for duplicates',
};
const TONES = /** @type {const} */ ({
  queued: '',
  running: 'busy',
  succeeded: 'good',
  failed: 'bad',
  canceled: 'warm',
});

/** @param {Task} task */
function remarkOn({ error, result, shape, kind }) {
  if (error) return sentence(error.message);
  if (kind === 'duplicates' && result) return counted(result.total, 'group');
  if (!result?.files) return wrapping(plain(result?.name ?? shape ?? ''));
  if (result.files.length === 1) return plain(result.files[0].name);
  const statuses = ['added', 'present', 'skipped', 'failed'].filter((status) => result[status]);
  return statuses.map((status) => `${whole(result[status])} ${status}`).join(' · ');
}

/** @param {Task} task */
function taskRow(task) {
  const { id, kind, status, progress, created_at: start, finished_at: end } = task;
  const took = end && ` · ${duration((Date.parse(end) - Date.parse(start)) / 1000)}`;
  return h(
    'li',
    {},
    h('span', { class: 'quiet number' }, String(id)),
    h('div', {}, KINDS[kind] ?? kind, h('p', { class: 'quiet' }, remarkOn(task))),
    status === 'running' && h('progress', { value: progress, ariaLabel: 'Progress' }),
    isUnderWay(task) && button('Cancel', () => call(`v1/tasks/${id}`, { method: 'DELETE' })),
    h(
      'div',
      { class: 'aside' },
      badge(sentence(status), TONES[status]),
      h('p', { class: 'quiet' }, when(start), took),
    ),
  );
}

/** @type {ViewMaker} */
export function tasksView({ collection }, life) {
  const nextTurn = turns(life);
  const shown = choice(
    'Show',
    { '': 'All', running: 'Running', queued: 'Queued', failed: 'Failed' },
    (status) => amend({ status, cursor: null }),
  );
  const list = h('ul', { class: 'list' });
  const foot = h('div');
  /** @type {Map<string, HTMLElement>} By all that a row shows, so that only changed rows are made anew */
  let rows = new Map();

  /** @param {Task[]} tasks */
  function draw(tasks) {
    rows = new Map(
      tasks.map((task) => {
        const key = [task.id, task.status, task.progress, when(task.created_at)].join();
        return [key, rows.get(key) ?? taskRow(task)];
      }),
    );
    arrange(list, [...rows.values()]);
  }

  /** @param {Record<string, string | undefined>} query @param {AbortSignal} signal */
  async function watch({ status, cursor }, signal) {
    for (let footed; ; await pause(POLL_SECONDS, signal)) {
      if (document.hidden && footed) continue;
      const { tasks, next } = await call('v1/tasks', {
        query: { collection, status, cursor, limit: PAGE },
        signal,
      });
      draw(tasks);
      if (footed === `${next} ${!tasks.length}`) continue;
      footed = `${next} ${!tasks.length}`;
      const newest = cursor && linkButton('Newest', hrefTo(collection, ['tasks'], { status }), 'reset');
      const older = next && linkButton('Older', hrefWith({ cursor: next }), 'tasks');
      fill(
        foot,
        !tasks.length && notice('tasks', `No ${status ?? ''} tasks`, ''),
        h('div', { class: 'row' }, newest, older),
      );
    }
  }

  return {
    title: 'Tasks',
    element: h(
      'div',
      { class: 'stack narrow' },
      heading('Tasks', 'Uploads, scans and other changes', shown.element),
      list,
      foot,
    ),
    update({ query }) {
      const signal = nextTurn();
      shown.set(query.status ?? '');
      scrollTo(0, 0);
      watch(query, signal).catch((error) => signal.aborted || fill(foot, failure(error)));
    },
  };
}
