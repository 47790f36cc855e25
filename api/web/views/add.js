/** Adding files, and what became of each. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Outcome } from '../api/types.js' */
/** @import { Pick, Upload } from '../api/uploads.js' */
import { amend, hrefTo } from '../address.js';
import { canWrite } from '../api/session.js';
import { storedSource } from '../api/source.js';
import { uploads } from '../api/uploads.js';
import { badge, button, choice, heading, linkButton } from '../ui/controls.js';
import { arrange, eachFrame, fill, h } from '../ui/dom.js';
import { chooseFiles } from '../ui/files.js';
import { icon } from '../ui/icons.js';
import { notice } from '../ui/messages.js';
import { thumbnail } from '../ui/thumbnail.js';
import { counted, fileSize, plain, sentence, whole } from '../ui/words.js';

const ROWS = 100;
const STATUSES = /** @type {const} */ ({
  added: { label: 'Added', tone: 'good' },
  present: { label: 'Already here', tone: '' },
  skipped: { label: 'Skipped', tone: 'warm' },
  failed: { label: 'Failed', tone: 'bad' },
});

/** @param {string} collection @param {Pick[]} picks */
export function addFiles(collection, picks) {
  uploads.add(collection, picks);
  location.hash = hrefTo(collection, ['add']);
}

/** @param {string} collection @param {string} title */
export function dropTarget(collection, title) {
  /** @param {'files' | 'folder'} what */
  const choose = (what) => () => chooseFiles(what, (picks) => addFiles(collection, picks));
  const text =
    'Drop files, folders or archives anywhere on this page: STL, OBJ, 3MF, PLY, OFF, glTF, STEP, IGES, FBX or Collada.';
  const files = button('Choose files', choose('files'), { icon: 'upload', look: 'primary' });
  const folder = button('Choose a folder', choose('folder'), { icon: 'folder' });
  return h('div', { class: 'zone' }, notice('upload', title, text, files, folder));
}

/** @param {string} collection @param {Outcome} outcome */
function outcomeRow(collection, { id, name, status, error, warning }) {
  const remark = error?.message ?? warning;
  return h(
    'li',
    {},
    id ? thumbnail(storedSource(collection, { id, name })) : h('span', { class: 'thumbnail' }, icon('close')),
    h(
      'div',
      {},
      id ? h('a', { href: hrefTo(collection, ['shapes', id]) }, plain(name)) : plain(name),
      remark && h('p', { class: 'quiet' }, sentence(remark)),
    ),
    badge(STATUSES[status].label, STATUSES[status].tone),
  );
}

/** @param {Upload} upload */
const activeRow = ({ name, file, sent, worked }) =>
  h(
    'li',
    {},
    h('span', { class: 'thumbnail' }, icon('upload')),
    h('div', {}, plain(name), h('p', { class: 'quiet' }, fileSize(file.size))),
    h('progress', { value: (sent + worked) / 2, ariaLabel: sent < 1 ? 'Sending' : 'Reading' }),
  );

/** @param {Outcome[]} outcomes */
const tally = (outcomes) =>
  Object.entries(STATUSES)
    .map(([status, { label }]) => ({
      label,
      count: outcomes.filter((each) => each.status === status).length,
    }))
    .filter(({ count }) => count)
    .map(({ label, count }) => `${whole(count)} ${label.toLowerCase()}`)
    .join(' · ');

/** @type {ViewMaker} */
export function addView({ collection }, life) {
  if (!canWrite())
    return {
      title: 'Add',
      element: notice('key', 'Your key cannot add shapes', 'That takes the role write.'),
    };
  /** @type {WeakMap<Outcome, HTMLElement>} */
  const rows = new WeakMap();
  let problemsOnly = false;
  let limit = ROWS;

  const state = h('h2');
  const summary = h('p', { class: 'quiet' });
  const progress = h('progress', { ariaLabel: 'All files' });
  const shown = choice('Show', { '': 'All', problems: 'Problems' }, (show) => amend({ show }));
  const stop = button('Stop', () => uploads.stop());
  const clear = button('Clear this list', () => uploads.clear(), { icon: 'close', bare: true });
  const more = button('Show more', () => ((limit += ROWS), draw()));
  const list = h('ul', { class: 'list' });
  const actions = h(
    'div',
    { class: 'row' },
    shown.element,
    linkButton('See the shapes', hrefTo(collection), 'cube'),
    stop,
    clear,
  );
  const report = h(
    'section',
    { class: 'stack' },
    h('div', { class: 'heading' }, h('div', {}, state, summary), actions),
    progress,
    list,
    more,
  );

  /** @param {Outcome} outcome */
  function rowOf(outcome) {
    const row = rows.get(outcome) ?? outcomeRow(collection, outcome);
    rows.set(outcome, row);
    return row;
  }

  function draw() {
    const { busy, ended, total } = uploads;
    const outcomes = uploads.outcomes.filter((each) => each.collection === collection);
    const listed = outcomes.filter((each) => !problemsOnly || each.error || each.warning).reverse();
    report.hidden = !busy && !outcomes.length;
    progress.hidden = stop.hidden = !busy;
    clear.hidden = busy;
    more.hidden = listed.length <= limit;
    progress.value = uploads.progress;
    summary.role = busy ? null : 'status';
    fill(state, busy ? `${whole(ended)} of ${counted(total, 'file')}` : 'Done');
    fill(summary, tally(outcomes));
    arrange(list, [...[...uploads.active].map(activeRow), ...listed.slice(0, limit).map(rowOf)]);
  }
  uploads.addEventListener('change', eachFrame(draw), { signal: life });

  return {
    title: 'Add',
    element: h(
      'div',
      { class: 'stack narrow' },
      heading('Add shapes', ''),
      dropTarget(collection, `Add to ${collection}`),
      report,
    ),
    update({ query }) {
      problemsOnly = query.show === 'problems';
      shown.set(problemsOnly ? 'problems' : '');
      draw();
    },
  };
}
