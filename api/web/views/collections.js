/** All collections, each with a glimpse of its shapes. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Collection, ShapePage } from '../api/types.js' */
import { hrefTo, refresh } from '../address.js';
import { at, call, change } from '../api/client.js';
import { canManage, session } from '../api/session.js';
import { storedSource } from '../api/source.js';
import { button, heading } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { confirmDeletion, notice } from '../ui/messages.js';
import { thumbnail } from '../ui/thumbnail.js';
import { counted, whole } from '../ui/words.js';

const GLIMPSE = 3;

/** @param {Collection} collection */
async function remove({ name, shapes }) {
  if (
    !(await confirmDeletion(
      `Delete ${name}?`,
      `Its ${counted(shapes, 'shape')} will go with it. This cannot be undone.`,
    ))
  )
    return;
  await call(at(name), { method: 'DELETE' });
  session.changes++;
  refresh();
}

/** @param {Collection} collection @param {AbortSignal} signal */
function tile(collection, signal) {
  const { name, shapes, pending } = collection;
  const glimpse = h('span', { class: 'glimpse' });
  call(at(name, 'shapes'), { query: { limit: GLIMPSE }, signal }).then((/** @type {ShapePage} */ page) =>
    fill(
      glimpse,
      page.total ? page.shapes.map((shape) => thumbnail(storedSource(name, shape))) : icon('cube'),
    ),
  );
  const canDelete = canManage() && session.access?.role === 'admin';
  return h(
    'li',
    {},
    h(
      'a',
      { class: 'card', href: hrefTo(name) },
      glimpse,
      h('span', { class: 'name' }, name),
      h('span', { class: 'detail' }, counted(shapes, 'shape'), pending > 0 && ` · ${whole(pending)} pending`),
    ),
    canDelete && button(`Delete ${name}`, () => remove(collection), { icon: 'trash', bare: true }),
  );
}

function creator() {
  const name = h('input', {
    required: true,
    placeholder: 'New collection',
    ariaLabel: 'Name of a new collection',
    pattern: '[\\w~\\-][\\w.~\\-]{0,199}',
    title: 'Letters, digits and - _ . ~',
    autocapitalize: 'off',
  });
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    await change(at(name.value), { method: 'PUT', body: '{}' });
    location.hash = hrefTo(name.value);
  }
  return h(
    'form',
    { class: 'row finder', onsubmit },
    name,
    h('button', { class: 'button' }, icon('add'), 'Create'),
  );
}

/** @type {ViewMaker} */
export async function collectionsView(_, signal) {
  /** @type {{ collections: Collection[] }} */
  const { collections } = await call('v1/collections', { signal });
  return {
    title: 'Collections',
    element: h(
      'div',
      { class: 'stack' },
      heading('Collections', 'Each is searched on its own', canManage() && creator()),
      collections.length
        ? h(
            'ul',
            { class: 'tiles' },
            collections.map((each) => tile(each, signal)),
          )
        : notice('collections', 'There are no collections yet', 'The first upload makes one.'),
    ),
  };
}
