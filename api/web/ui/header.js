/** The bar at the top: where the user is, and where else they can go. */
/** @import { Address } from '../address.js' */
/** @import { IconName } from './icons.js' */
import { hrefTo } from '../address.js';
import { canWrite, recall, remember, session } from '../api/session.js';
import { uploads } from '../api/uploads.js';
import { button, linkButton } from './controls.js';
import { fill, h } from './dom.js';
import { icon } from './icons.js';

const root = document.documentElement;

/** Going back to the system's own choice forgets ours. */
function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
  root.dataset.theme = next === system ? '' : next;
  remember('theme', root.dataset.theme || null);
}

/** @param {Address} address */
function tabs({ collection, view }) {
  /** @param {string} label @param {IconName} name @param {string[]} parts @param {string[]} views */
  const tab = (label, name, parts, views = parts) =>
    h(
      'a',
      { href: hrefTo(collection, parts), ariaCurrent: views.includes(view) ? 'page' : null },
      icon(name),
      label,
    );
  return h(
    'nav',
    { ariaLabel: 'Views' },
    tab('Shapes', 'cube', [], ['browse', 'shapes', 'compare']),
    tab('Search', 'search', ['search']),
    tab('Duplicates', 'duplicates', ['duplicates']),
    canWrite() && tab('Tasks', 'tasks', ['tasks']),
  );
}

/** @param {HTMLElement} main */
export function header(main) {
  root.dataset.theme = recall('theme') ?? '';
  const element = h('header');
  const progress = h('progress', { hidden: true, ariaLabel: 'Adding files' });
  uploads.addEventListener('change', () =>
    Object.assign(progress, { hidden: !uploads.busy, value: uploads.progress }),
  );

  /** @param {Address} address */
  function update(address) {
    const collection = session.access && address.collection;
    fill(
      element,
      button('Skip to the content', () => main.focus(), { look: 'skip' }),
      h(
        'a',
        { class: 'brand', href: '#/', ariaLabel: 'shapeseek' },
        h('img', { src: 'assets/icon.svg', alt: '' }),
        h('span', {}, 'shapeseek'),
      ),
      session.access &&
        Object.assign(linkButton(collection || 'Collections', '#/collections', 'collections', 'place'), {
          title: 'All collections',
        }),
      collection && tabs(address),
      h(
        'div',
        { class: 'row' },
        collection && canWrite() && linkButton('Add', hrefTo(collection, ['add']), 'add', 'primary'),
        session.access &&
          session.key &&
          h(
            'a',
            { class: 'button bare', href: '#/key', ariaLabel: 'Your key', title: 'Your key' },
            icon('key'),
          ),
        button('Switch between light and dark', switchTheme, { icon: 'theme', bare: true }),
      ),
      progress,
    );
  }
  return { element, update };
}
