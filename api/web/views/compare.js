/** Two stored shapes laid on each other, and the places where they differ. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Comparison, Region, Shape } from '../api/types.js' */
import { amend, hrefTo } from '../address.js';
import { at, call } from '../api/client.js';
import { storedSource } from '../api/source.js';
import { field, heading, linkButton, matchBadges, select } from '../ui/controls.js';
import { fill, h, turns } from '../ui/dom.js';
import { factsTable } from '../ui/facts.js';
import { messageOf, notice } from '../ui/messages.js';
import { stage } from '../ui/stage.js';
import { baseName, counted, measure, percent, sides } from '../ui/words.js';

const ALIGNMENTS = { '': 'Turn and move', scaled: 'Also resize', none: 'As in the files' };
const CHANGES = {
  added: { label: 'Material added', colour: 'second' },
  removed: { label: 'Material removed', colour: 'first' },
  changed: { label: 'Changed', colour: 'both' },
};

/** @param {Region} region @param {(region: Region) => void} onPick */
function regionRow(region, onPick) {
  const { change, box, deviation } = region;
  return h(
    'li',
    {},
    h(
      'button',
      { type: 'button', onclick: () => onPick(region) },
      h('span', { class: `swatch ${CHANGES[change].colour}` }),
      h(
        'span',
        {},
        CHANGES[change].label,
        h('span', { class: 'quiet' }, sides(box.max.map((high, i) => high - box.min[i]))),
      ),
      h('span', {}, `by ${measure(deviation)}`),
    ),
  );
}

/** @param {Comparison} comparison @param {(region: Region) => void} onPick */
function report({ match, deviation, regions, region_count: count }, onPick) {
  /** @param {string} label @param {string} value */
  const figure = (label, value) => h('div', {}, h('dt', { class: 'quiet' }, label), h('dd', {}, value));
  return [
    h('div', { class: 'row' }, matchBadges(match)),
    h(
      'dl',
      { class: 'figures' },
      figure('Largest deviation', count ? measure(deviation) : 'None'),
      figure('First, shared', percent(match.coverage.query)),
      figure('Second, shared', percent(match.coverage.result)),
    ),
    count
      ? h('h2', {}, counted(count, 'difference'), count > regions.length && `, the largest ${regions.length}`)
      : notice(
          'check',
          'No differences',
          `Every place is within ${measure(match.tolerance)} of the other surface.`,
        ),
    h(
      'ul',
      { class: 'list regions' },
      regions.map((region) => regionRow(region, onPick)),
    ),
  ];
}

/** @type {ViewMaker} */
export async function compareView({ collection, ids: [before = '', after = ''] }, life) {
  /** @type {Shape[]} */
  const shapes = await Promise.all(
    [before, after].map((id) => call(at(collection, 'shapes', id), { signal: life })),
  );
  const sources = shapes.map((shape) => storedSource(collection, shape));
  const nextTurn = turns(life);
  const view = stage(life);
  const body = h('div', { class: 'stack' }, h('p', { class: 'quiet' }, 'Comparing…'));
  const align = select(ALIGNMENTS, (value) => amend({ align: value }));
  const tolerance = h('input', {
    type: 'number',
    min: '0',
    step: 'any',
    onchange: () => amend({ tolerance: tolerance.value }),
  });
  const swap = linkButton('Swap', '', 'swap');
  const [first, second] = shapes.map(({ name }) => baseName(name));

  return {
    title: `${first} and ${second}`,
    element: h(
      'div',
      { class: 'stack' },
      heading('Comparison', `From ${first} to ${second}`, swap),
      h(
        'div',
        { class: 'bench wide' },
        h('div', { class: 'exhibit' }, view.element, h('div'), h('div', {}, factsTable(collection, shapes))),
        h(
          'section',
          { class: 'stack', ariaLabel: 'Differences' },
          h('div', { class: 'filters' }, field('Alignment', align), field('Tolerance', tolerance)),
          body,
        ),
      ),
    ),
    async update({ query }) {
      const signal = nextTurn();
      const asked = { align: query.align, tolerance: query.tolerance };
      align.value = asked.align ?? '';
      tolerance.value = asked.tolerance ?? '';
      swap.href = hrefTo(collection, ['compare', after, before], asked);
      body.ariaBusy = view.element.ariaBusy = 'true';
      try {
        /** @type {Comparison} */
        const comparison = await call(at(collection, 'shapes', before, 'compare', after), {
          query: asked,
          signal,
        });
        tolerance.placeholder = measure(comparison.match.tolerance);
        fill(body, report(comparison, view.focusOn));
        view.show(sources, comparison.match);
      } catch (error) {
        signal.throwIfAborted();
        fill(body, h('p', { class: 'complaint', role: 'alert' }, messageOf(error)));
        view.show(sources);
      }
      body.ariaBusy = 'false';
    },
  };
}
