/** A query on the stage, beside its results. The result that the address names as `with` joins it there. */
/** @import { Address, View } from '../address.js' */
/** @import { Source } from '../api/source.js' */
/** @import { Collection, Match, Mode, Result, Shape } from '../api/types.js' */
import { amend, hrefTo, hrefWith } from '../address.js';
import { at, call, ifAbsent } from '../api/client.js';
import { filterOf } from '../api/filters.js';
import { session } from '../api/session.js';
import { storedSource } from '../api/source.js';
import { resultCard } from '../ui/card.js';
import { button, choice, field, linkButton, matchBadges, select } from '../ui/controls.js';
import { fill, h, turns, wrapping } from '../ui/dom.js';
import { factsTable } from '../ui/facts.js';
import { filterBar } from '../ui/filter-bar.js';
import { messageOf, notice } from '../ui/messages.js';
import { stage } from '../ui/stage.js';
import { baseName, counted, duration, isPartial, percent } from '../ui/words.js';

const STEP = 24;
const LARGEST_LIMIT = 1000;
const NOBODY = '.'; // no id starts with a dot

/** @type {Record<Mode, { label: string, finds: string, none: string }>} */
export const MODES = {
  similar: {
    label: 'Similar',
    finds: 'Shapes that look like it, the most alike first.',
    none: 'Nothing to compare it with',
  },
  copy: {
    label: 'Copies',
    finds: 'The same surface, even if moved, scaled, mirrored or slightly changed.',
    none: 'No copies',
  },
  part: {
    label: 'Parts',
    finds: 'Shapes that contain it, lie in it, or share a large piece with it.',
    none: 'No shared parts',
  },
};

/** @param {Match} match */
const coverageOf = ({ coverage }) =>
  `Shared: ${percent(coverage.query)} of the query, ${percent(coverage.result)} of this`;

/** @param {string} collection @param {Shape | undefined} query @param {Result} result */
function verdict(collection, query, { id, name, match, score, similarity }) {
  const canCompare = query && session.access?.geometry && !(match && isPartial(match));
  return h(
    'div',
    { class: 'verdict' },
    h(
      'div',
      {},
      h('div', { class: 'row' }, h('h2', {}, wrapping(baseName(name))), match && matchBadges(match)),
      h(
        'p',
        { class: 'quiet' },
        match ? coverageOf(match) : `Score ${score.toFixed(2)} · similarity ${similarity.toFixed(2)}`,
      ),
    ),
    h(
      'div',
      { class: 'row' },
      canCompare &&
        linkButton(
          'Compare',
          hrefTo(collection, ['compare', query.id, id], {
            align: match && match.scale !== 1 ? 'scaled' : '',
          }),
          'compare',
        ),
      linkButton('Search with it', hrefTo(collection, ['shapes', id]), 'search'),
      button('Show the query alone', () => amend({ with: NOBODY }), { icon: 'close', bare: true }),
    ),
  );
}

/** Looking through the results leaves no steps in the history. @this {HTMLAnchorElement} @param {MouseEvent} event */
function pickInPlace(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.replace(this.href);
}

/** @param {Collection['settings']} settings */
function controlsFor({ modes, methods }) {
  const labels = Object.fromEntries(modes.map((mode) => [mode, MODES[mode].label]));
  const mode = choice('Search for', labels, (value) => amend({ mode: value, with: null, limit: null }));
  const method = select(
    { '': 'Automatic', ...Object.fromEntries(methods.map((name) => [name, name])) },
    (value) => amend({ method: value }),
  );
  const size = select({ '': 'Any', 0.02: 'Within 2%', 0.1: 'Within 10%', 0.25: 'Within 25%' }, (value) =>
    amend({ size: value }),
  );
  const methodField = field('Method', method);
  return { mode, methodField, filters: filterBar({ method, size }, [methodField, field('Size', size)]) };
}

/**
 * @param {Collection} about
 * @param {{ source: Source, shape?: Shape }} query
 * @param {HTMLElement} top
 * @param {AbortSignal} life
 * @returns {View}
 */
export function results({ name: collection, settings }, { source, shape }, top, life) {
  const [nextSearch, nextPick] = [turns(life), turns(life)];
  const { mode, methodField, filters } = controlsFor(settings);
  const view = stage(life);
  const [picked, facts, body] = [h('div'), h('div'), h('div', { class: 'stack' })];
  const status = h('p', { class: 'quiet', role: 'status' });
  /** @type {{ key: string, found: Promise<Map<Result, HTMLElement>> } | undefined} */
  let latest;
  /** @type {Result | undefined | null} null until the stage shows anything */
  let staged = null;

  /** @param {{ mode: Mode, limit: number }} query @param {AbortSignal} signal */
  async function search(query, signal) {
    body.ariaBusy = 'true';
    fill(status, 'Searching…');
    /** @type {Map<Result, HTMLElement>} */
    const cards = new Map();
    try {
      const reply = await source.search(collection, query, signal);
      for (const result of reply.results)
        cards.set(result, Object.assign(resultCard(collection, result, ''), { onclick: pickInPlace }));
      const { limit } = query;
      const more = button('Show more', () => amend({ limit: Math.min(2 * limit, LARGEST_LIMIT) }));
      const { none, finds } = MODES[query.mode];
      fill(status, `${counted(cards.size, 'result')} in ${duration(reply.took_ms / 1000)}`);
      fill(
        body,
        cards.size
          ? h('div', { class: 'grid small' }, [...cards.values()])
          : notice('search', none, `This looks for ${finds.toLowerCase()}`),
        cards.size === limit && limit < LARGEST_LIMIT && more,
      );
    } catch (error) {
      signal.throwIfAborted();
      fill(status);
      fill(body, h('p', { class: 'complaint', role: 'alert' }, messageOf(error)));
    }
    body.ariaBusy = 'false';
    return cards;
  }

  /** @param {Result | undefined} result */
  async function put(result) {
    if (result === staged) return;
    staged = result;
    const signal = nextPick();
    view.show(result ? [source, storedSource(collection, result)] : [source], result?.match);
    fill(picked, result && verdict(collection, shape, result));
    const other =
      result && (await call(at(collection, 'shapes', result.id), { signal }).catch(ifAbsent(null)));
    const shapes = [shape, other].filter(Boolean);
    fill(facts, shapes.length > 0 && factsTable(collection, shapes));
  }

  /** @param {Address} address */
  async function update(address) {
    const { query } = address;
    const chosen = settings.modes.find((each) => each === query.mode) ?? settings.modes[0];
    mode.set(chosen);
    filters.update(address);
    methodField.hidden = chosen !== 'similar';
    const asked = {
      mode: chosen,
      method: chosen === 'similar' ? query.method : null,
      limit: Number(query.limit) || STEP,
      filter: filterOf(query),
      size_within: query.size,
    };
    const key = JSON.stringify(asked);
    if (latest?.key !== key) latest = { key, found: search(asked, nextSearch()) };
    if (staged === null && !query.with) put(undefined);

    const cards = await latest.found;
    // A verified match is worth showing at once.
    const result = [...cards.keys()].find(({ id, match }) => (query.with ? id === query.with : match));
    for (const [each, card] of cards)
      Object.assign(card, {
        href: hrefWith({ with: each.id }),
        ariaCurrent: each === result ? 'true' : null,
      });
    await put(result);
  }

  return {
    title: baseName(source.name),
    update,
    element: h(
      'div',
      { class: 'stack' },
      top,
      h(
        'div',
        { class: 'bench' },
        h('div', { class: 'exhibit' }, view.element, picked, facts),
        h(
          'section',
          { class: 'stack', ariaLabel: 'Results' },
          h('div', { class: 'row spread' }, mode.element, filters.row),
          filters.panel,
          status,
          body,
        ),
      ),
    ),
  };
}
