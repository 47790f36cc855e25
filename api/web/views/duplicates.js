/** Groups of copies, side by side, to delete from or to dismiss. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Group, GroupPage, Shape } from '../api/types.js' */
import { hrefTo, refresh } from '../address.js';
import { at, call, change, ifAbsent } from '../api/client.js';
import { canManage, canWrite, session } from '../api/session.js';
import { storedSource } from '../api/source.js';
import { card, resultCard } from '../ui/card.js';
import { badge, button, choice, heading, linkButton } from '../ui/controls.js';
import { fill, h, wrapping } from '../ui/dom.js';
import { deleteShape } from '../ui/facts.js';
import { download } from '../ui/files.js';
import { notice, toast } from '../ui/messages.js';
import { baseName, counted, fileSize, RELATIONS, splitName, when, whole } from '../ui/words.js';

const PAGE = 20;
const MEMBERS_AT_ONCE = 12;

/** @param {string} collection @param {Shape} first @param {string} id @param {boolean} scaled */
const comparisonHref = (collection, first, id, scaled = false) =>
  session.access?.geometry
    ? hrefTo(collection, ['compare', first.id, id], { align: scaled ? 'scaled' : '' })
    : hrefTo(collection, ['shapes', id]);

/** @param {string} collection @param {Shape} shape @param {Shape} first @param {() => void} onDeleted */
function member(collection, shape, first, onDeleted) {
  const remove = async () => (await deleteShape(collection, shape)) && onDeleted();
  return h(
    'div',
    { class: 'member' },
    card(
      storedSource(collection, shape),
      hrefTo(collection, ['shapes', shape.id]),
      h('span', { class: 'format' }, shape.format),
      fileSize(shape.bytes),
    ),
    h('p', { class: 'quiet' }, splitName(shape.name).folder),
    h(
      'div',
      { class: 'row spread' },
      shape === first
        ? h('span', { class: 'quiet' }, 'Added first')
        : session.access?.geometry &&
            linkButton('Compare', comparisonHref(collection, first, shape.id), 'compare'),
      canWrite() && button(`Delete ${baseName(shape.name)}`, remove, { icon: 'trash', bare: true }),
    ),
  );
}

/** @param {string} collection @param {Group} group @param {boolean} dismissed @param {() => void} onChange */
function groupPanel(collection, group, dismissed, onChange) {
  const element = h('article', { class: 'group', tabIndex: -1 });
  let limit = MEMBERS_AT_ONCE;

  /** The focus goes on to a neighbour, so that a review by keyboard keeps its place. */
  function leave() {
    const neighbour = element.nextElementSibling ?? element.previousElementSibling;
    element.remove();
    if (neighbour instanceof HTMLElement) neighbour.focus({ preventScroll: true });
  }

  async function flip() {
    /** @param {boolean} dismiss */
    const set = (dismiss) =>
      call(at(collection, 'duplicates', group.id, 'dismissal'), { method: dismiss ? 'PUT' : 'DELETE' });
    await set(!dismissed);
    leave();
    onChange();
    toast(dismissed ? 'The group is back for review' : 'The group is dismissed', () =>
      set(dismissed).then(refresh),
    );
  }

  /** @param {Shape} shape */
  function drop(shape) {
    group.shapes = group.shapes.filter((each) => each !== shape);
    const sizes = group.shapes.map(({ bytes }) => bytes).sort((a, b) => b - a);
    group.wasted_bytes = sizes.slice(1).reduce((sum, bytes) => sum + bytes, 0);
    if (group.shapes.length > 1) draw();
    else leave();
    onChange();
  }

  function draw() {
    const { shapes, related, relation } = group;
    const [first] = shapes;
    const summary = `${counted(shapes.length, 'file')} · ${fileSize(group.wasted_bytes)} to spare`;
    const more = button(`Show ${whole(shapes.length - limit)} more`, () => ((limit = Infinity), draw()));
    const relatives = related.map((each) =>
      resultCard(collection, each, comparisonHref(collection, first, each.id, each.match?.scale !== 1)),
    );
    fill(
      element,
      h(
        'div',
        { class: 'heading' },
        h(
          'div',
          {},
          h('h2', {}, wrapping(baseName(first.name))),
          h('p', { class: 'quiet' }, badge(RELATIONS[relation], 'good'), ' ', summary),
        ),
        canManage() && button(dismissed ? 'Bring back' : 'Dismiss', flip),
      ),
      h(
        'div',
        { class: 'grid members' },
        shapes.slice(0, limit).map((shape) => member(collection, shape, first, () => drop(shape))),
      ),
      shapes.length > limit && more,
      related.length > 0 &&
        h(
          'details',
          {},
          h('summary', {}, `${whole(related.length)} related, but not the same`),
          h('div', { class: 'grid small' }, relatives),
        ),
    );
  }
  draw();
  return element;
}

/** @param {GroupPage | null} page @param {boolean} dismissed */
function emptiness(page, dismissed) {
  if (dismissed)
    return notice(
      'duplicates',
      'No group is dismissed',
      'Dismiss a group when its copies are meant to be there.',
    );
  if (page?.grouped_at)
    return notice(
      'check',
      'No duplicates to review',
      'Shapes that were added since will join with the next scan.',
    );
  return notice(
    'duplicates',
    'Not scanned yet',
    'A scan finds the shapes that are here more than once, under any name, pose or format. It deletes nothing.',
  );
}

/** @type {ViewMaker} */
export async function duplicatesView({ collection, query }, signal) {
  const dismissed = query.show === 'dismissed';
  const path = at(collection, 'duplicates');
  const which = { dismissed: dismissed ? 'true' : null };
  /** @param {string | null} cursor @param {number} limit @returns {Promise<GroupPage>} */
  const pageAt = (cursor, limit = PAGE) => call(path, { query: { ...which, cursor, limit }, signal });
  const first = await pageAt(null).catch(ifAbsent(null));
  let next = first?.next ?? null;

  const summary = h('span', { role: 'status' });
  const progress = h('progress', { hidden: true, ariaLabel: 'Scanning' });
  const [groups, empty] = [h('div', { class: 'groups' }), h('div')];
  const more = button('Show more', async () => append(await pageAt(next)));

  /** @param {GroupPage | null} page */
  function sumUp(page) {
    fill(
      summary,
      page?.grouped_at &&
        `${counted(page.total, 'group')} · ${fileSize(page.wasted_bytes)} to spare · scanned ${when(page.grouped_at)}`,
    );
    fill(empty, !page?.total && emptiness(page, dismissed));
  }

  /** @param {GroupPage | null} page */
  function append(page) {
    const recount = () => pageAt(null, 1).then(sumUp);
    groups.append(...(page?.groups ?? []).map((group) => groupPanel(collection, group, dismissed, recount)));
    next = page?.next ?? null;
    more.hidden = !next;
    sumUp(page);
  }

  async function scan() {
    progress.hidden = false;
    progress.removeAttribute('value');
    await change(path, {
      method: 'POST',
      signal,
      onTask: (task) => (progress.value = task.progress),
    }).finally(() => (progress.hidden = true));
    refresh();
  }

  const shown = choice(
    'Show',
    { '': 'To review', dismissed: 'Dismissed' },
    (show) => (location.hash = hrefTo(collection, ['duplicates'], { show })),
  );
  shown.set(dismissed ? 'dismissed' : '');
  const csv = button(
    'Download as CSV',
    () => download(`${collection}-duplicates.csv`, path, { query: { ...which, format: 'csv' } }),
    { icon: 'download', bare: true },
  );
  const scanner = button(first?.grouped_at ? 'Rescan' : 'Scan for duplicates', scan, {
    icon: 'search',
    look: first?.grouped_at ? '' : 'primary',
  });
  append(first);
  const top = heading(
    'Duplicates',
    summary,
    first?.grouped_at && shown.element,
    first && canManage() && scanner,
    Boolean(first?.total) && csv,
  );
  return { title: 'Duplicates', element: h('div', { class: 'stack' }, top, progress, groups, empty, more) };
}
