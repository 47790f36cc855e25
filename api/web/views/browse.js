/** A collection's shapes, by thumbnail. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Shape, ShapePage } from '../api/types.js' */
import { hrefTo, refresh } from '../address.js';
import { ApiError, at, call, ifAbsent } from '../api/client.js';
import { filterOf } from '../api/filters.js';
import { canWrite, session } from '../api/session.js';
import { storedSource } from '../api/source.js';
import { uploads } from '../api/uploads.js';
import { card } from '../ui/card.js';
import { heading, linkButton } from '../ui/controls.js';
import { fill, h, turns } from '../ui/dom.js';
import { filterBar } from '../ui/filter-bar.js';
import { failure, messageOf, notice } from '../ui/messages.js';
import { windowedGrid } from '../ui/window.js';
import { counted, sides, whole } from '../ui/words.js';
import { dropTarget } from './add.js';

const PAGE = 120;
/** @type {ShapePage} */
const NOTHING = { shapes: [], next: null, total: 0 };

/** @typedef {ShapePage & { key: string, scroll: number }} Listing */
/** @type {Listing | undefined} The last one that a shape was opened from: the way back leads to the same place */
let left;

/** @param {string} collection @param {string} filter */
function emptiness(collection, filter) {
  if (filter)
    return notice(
      'search',
      'No shape passes these filters',
      '',
      linkButton('Clear the filters', hrefTo(collection), 'close'),
    );
  if (uploads.busy)
    return notice(
      'upload',
      'The first shapes are on their way',
      '',
      linkButton('See the progress', hrefTo(collection, ['add']), 'tasks'),
    );
  return canWrite()
    ? dropTarget(collection, 'Add your first shapes')
    : notice('cube', 'There are no shapes here', '');
}

/** @type {ViewMaker} */
export function browseView({ collection }, life) {
  const nextTurn = turns(life);
  const filters = filterBar();
  const count = h('span', { role: 'status' }, '\u00a0');
  const body = h('div');

  /** @param {Shape} shape */
  const cardOf = (shape) =>
    card(
      storedSource(collection, shape),
      hrefTo(collection, ['shapes', shape.id]),
      h('span', { class: 'format' }, shape.format),
      h('span', {}, sides(shape.extent)),
    );

  /** @param {string} filter @param {AbortSignal} signal */
  async function list(filter, signal) {
    /** @param {string | null} cursor @returns {Promise<ShapePage>} */
    const pageAt = (cursor) =>
      call(at(collection, 'shapes'), { query: { filter, cursor, limit: PAGE }, signal }).catch(
        ifAbsent(NOTHING),
      );
    const key = JSON.stringify([collection, filter, session.changes]);
    const listing = left?.key === key ? left : { ...(await pageAt(null)), key, scroll: 0 };
    left = undefined;
    fill(count, filter ? `${whole(listing.total)} found` : counted(listing.total, 'shape'));
    if (!listing.shapes.length) {
      if (uploads.busy) uploads.addEventListener('change', () => uploads.busy || refresh(), { signal });
      return fill(body, emptiness(collection, filter));
    }

    let extending = false;
    async function extend() {
      if (extending || !listing.next) return;
      extending = true;
      const page = await pageAt(listing.next).finally(() => (extending = false));
      listing.shapes.push(...page.shapes);
      listing.next = page.next;
      grid.draw();
    }
    const grid = windowedGrid(listing.shapes, cardOf, extend, signal);
    grid.element.onclick = () => void (left = Object.assign(listing, { scroll: scrollY }));
    fill(body, grid.element);
    grid.draw();
    scrollTo(0, listing.scroll);
  }

  return {
    title: 'Shapes',
    element: h('div', { class: 'stack' }, heading('Shapes', count, filters.row), filters.panel, body),
    update(address) {
      const signal = nextTurn();
      filters.update(address);
      list(filterOf(address.query), signal).catch((error) => {
        if (signal.aborted) return;
        const isTypo = error instanceof ApiError && error.code === 'invalid_filter';
        fill(count, '\u00a0');
        fill(body, isTypo ? h('p', { class: 'complaint', role: 'alert' }, messageOf(error)) : failure(error));
      });
    },
  };
}
