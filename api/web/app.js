/** Starts the page, and shows the view that the address names. */
/** @import { Address, View, ViewMaker } from './address.js' */
/** @import { Collection } from './api/types.js' */
import { currentAddress, hrefTo } from './address.js';
import { ApiError, call } from './api/client.js';
import { recall, remember, session } from './api/session.js';
import { h } from './ui/dom.js';
import { watchDrops } from './ui/drop.js';
import { header } from './ui/header.js';
import { watchKeys } from './ui/keyboard.js';
import { failure, isAbort, notice, toast, toasts } from './ui/messages.js';
import { addView } from './views/add.js';
import { browseView } from './views/browse.js';
import { collectionsView } from './views/collections.js';
import { compareView } from './views/compare.js';
import { duplicatesView } from './views/duplicates.js';
import { keyView } from './views/key.js';
import { fileView, shapeView } from './views/search.js';
import { tasksView } from './views/tasks.js';

/** @type {Map<string, ViewMaker>} */
const VIEWS = new Map(
  Object.entries({
    add: addView,
    browse: browseView,
    collections: collectionsView,
    compare: compareView,
    duplicates: duplicatesView,
    key: keyView,
    search: fileView,
    shapes: shapeView,
    tasks: tasksView,
  }),
);

const main = h('main', { tabIndex: -1 });
const bar = header(main);
/** @type {{ path: string, view?: View, life: AbortController } | undefined} */
let shown;

/** The collection that was last used, or else the most likely one. @param {AbortSignal} signal */
async function homeCollection(signal) {
  /** @type {{ collections: Collection[] }} */
  const { collections } = await call('v1/collections', { signal });
  const names = collections.map(({ name }) => name);
  const likely = [recall('collection'), 'default'].find((name) => name && names.includes(name));
  return likely ?? names[0] ?? session.access?.collections?.[0] ?? 'default';
}

/** @param {Address} address @param {AbortSignal} signal @returns {Promise<View | undefined>} */
async function viewAt(address, signal) {
  try {
    session.access ??= await call('v1/access', { signal });
    if (!address.view) return void location.replace(hrefTo(await homeCollection(signal)));
    if (address.collection) remember('collection', address.collection);
    const view = await VIEWS.get(address.view)?.(address, signal);
    const home = h('a', { class: 'button', href: '#/' }, 'See the shapes');
    return view ?? { title: 'Not found', element: notice('search', 'There is no such page', '', home) };
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401))
      return { title: 'Error', element: failure(error) };
    return keyView(address, signal);
  }
}

async function show() {
  const address = currentAddress();
  const isFirst = !shown?.view;
  shown?.life.abort();
  const life = new AbortController();
  shown = { path: address.path, life };
  main.ariaBusy = 'true';
  const view = await viewAt(address, life.signal);
  if (!view || life.signal.aborted) return;
  shown.view = view;
  document.title = [view.title, address.collection, 'shapeseek'].filter(Boolean).join(' · ');
  bar.update(address);
  main.ariaBusy = 'false';
  main.replaceChildren(view.element);
  scrollTo(0, 0);
  if (!isFirst) main.focus({ preventScroll: true });
  view.update?.(address);
}

addEventListener('hashchange', () => {
  const address = currentAddress();
  if (shown?.path === address.path && shown.view?.update) shown.view.update(address);
  else show();
});
addEventListener('refresh', show);

// Actions let their errors come here. An abort only means that the user has moved on.
addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof ApiError) toast(event.reason.message);
  if (event.reason instanceof ApiError || isAbort(event.reason)) event.preventDefault();
});

history.scrollRestoration = 'manual';
document.body.append(bar.element, main, toasts, watchDrops());
watchKeys();
show();
