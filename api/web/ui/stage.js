/** The 3D view with its controls and legend. Where surfaces cannot be drawn, it shows large thumbnails. */
/** @import { Source } from '../api/source.js' */
/** @import { Match, Region } from '../api/types.js' */
/** @import { Viewer } from '../viewer.js' */
import { ApiError } from '../api/client.js';
import { button, choice } from './controls.js';
import { fill, h, turns } from './dom.js';
import { thumbnail } from './thumbnail.js';
import { baseName, isPartial, measure } from './words.js';

const STILL_SIZE = 768;

/** @type {Promise<Viewer> | undefined} One for the page, since browsers allow few WebGL contexts */
let shared;

/** In a variable, the path is left as it is by the bundler, for which viewer.js lies beside us. */
async function loadViewer(path = './viewer.js') {
  /** @type {typeof import('../viewer.js')} */
  const module = await import(path);
  return new module.Viewer();
}

/** @param {Source[]} sources @param {Match} match */
function legendFor([first, second], match) {
  /** @param {string} colour @param {string} text */
  const entry = (colour, text) => h('li', {}, h('span', { class: `swatch ${colour}` }), h('span', {}, text));
  const isPart = isPartial(match);
  const twins = baseName(first.name) === baseName(second.name);
  return [
    entry(isPart ? 'shared' : 'clay', isPart ? 'Shared' : `Within ${measure(match.tolerance)}`),
    entry('first', `Only in ${twins ? 'the first' : baseName(first.name)}`),
    entry(isPart ? 'clay' : 'second', `Only in ${twins ? 'the second' : baseName(second.name)}`),
  ];
}

/** @param {AbortSignal} life */
export function stage(life) {
  const nextTurn = turns(life);
  /** @type {Viewer | undefined} */
  let viewer;
  /** @type {Match | undefined} */
  let laidBy;
  let layout = 'overlay';

  const picture = h('div', { class: 'picture' });
  const captions = h('div', { class: 'captions' });
  const legend = h('ul', { class: 'legend', ariaLabel: 'Colours' });
  const layouts = choice('Layout', { overlay: 'Overlay', apart: 'Side by side' }, (value) => {
    layout = value;
    lay();
  });
  const reset = button('Reset the view', () => viewer?.reset(), { icon: 'reset', bare: true });
  const tools = h('div', { class: 'tools', hidden: true }, layouts.element, reset);
  const element = h('div', { class: 'stage' }, picture, tools, h('div', { class: 'foot' }, captions, legend));
  layouts.set(layout);

  function lay() {
    const overlaid = Boolean(laidBy) && layout === 'overlay';
    captions.hidden = overlaid;
    viewer?.setOverlaid(overlaid);
  }

  /** @param {Source[]} sources @param {Match | undefined} match @param {AbortSignal} signal */
  async function draw(sources, match, signal) {
    const files = Promise.all(sources.map(async (source) => (await source.preview()).arrayBuffer()));
    const [loaded, previews] = await Promise.all([(shared ??= loadViewer()), files]);
    signal.throwIfAborted();
    await loaded.show(
      previews,
      match && { match, colouring: isPartial(match) ? 'part' : 'deviation' },
      signal,
    );
    viewer = loaded;
    if (viewer.canvas.parentNode !== picture) fill(picture, viewer.canvas);
  }

  return {
    element,
    /** One shape, or two; a match lays the first on the second. @param {Source[]} sources @param {Match} [match] */
    async show(sources, match) {
      const signal = nextTurn();
      element.ariaBusy = 'true';
      let note = '';
      try {
        await draw(sources, match, signal);
      } catch (error) {
        if (signal.aborted) return;
        viewer = undefined;
        fill(
          picture,
          sources.map((source) => thumbnail(source, STILL_SIZE)),
        );
        if (!(error instanceof ApiError)) note = 'This browser cannot draw in 3D';
        else if (error.status === 403) note = 'Your key shows pictures, but no 3D';
      }
      laidBy = viewer && match;
      tools.hidden = !viewer;
      layouts.element.hidden = !laidBy;
      fill(captions, sources.length > 1 && sources.map(({ name }) => h('span', {}, baseName(name))));
      fill(legend, laidBy ? legendFor(sources, laidBy) : note && h('li', {}, note));
      lay();
      element.ariaBusy = 'false';
    },
    /** @param {Region} region */
    focusOn: (region) => viewer?.focusOn(region.box),
  };
}
