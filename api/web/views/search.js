/** Searching with a stored shape, or with a file of the user's. */
/** @import { ViewMaker } from '../address.js' */
/** @import { Source } from '../api/source.js' */
/** @import { Collection, Shape } from '../api/types.js' */
/** @import { Pick } from '../api/uploads.js' */
import { currentAddress, hrefTo } from '../address.js';
import { at, call } from '../api/client.js';
import { canWrite, session } from '../api/session.js';
import { fileSource, storedSource } from '../api/source.js';
import { button, heading } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { deleteShape } from '../ui/facts.js';
import { chooseFiles, download } from '../ui/files.js';
import { notice, toast } from '../ui/messages.js';
import { baseName, fileSize, splitName } from '../ui/words.js';
import { addFiles } from './add.js';
import { MODES, results } from './results.js';

/** @type {Map<string, { file: File, source: Source }>} An address can only name a file that this page holds */
const held = new Map();

/** @param {string} collection @param {Pick[]} picks */
export function searchWith(collection, picks) {
  const usable = picks.filter(({ skip }) => !skip);
  if (!usable.length) return toast('There is no model among these files');
  if (usable.length > 1) toast(`Searching with the first file, ${baseName(usable[0].name)}`);
  const [{ file }] = usable;
  const token = Date.now().toString(36);
  held.set(token, { file, source: fileSource(file) });
  location.hash = hrefTo(collection, ['search', token], { ...currentAddress().query, with: null });
}

/** @param {string} collection @param {string} label @param {string} look */
const chooser = (collection, label, look = '') =>
  button(label, () => chooseFiles('file', (picks) => searchWith(collection, picks)), {
    icon: 'search',
    look,
  });

/** @param {string} collection @param {boolean} wasLost */
function invitation(collection, wasLost) {
  const title = wasLost ? 'Drop that file again' : 'Drop a model here';
  const text = wasLost
    ? 'A file that you search with is never stored, so this address has lost it.'
    : 'It is compared with every shape of the collection, and is not stored. You can also click any shape to search with it.';
  return h(
    'div',
    { class: 'stack narrow' },
    heading('Search by shape', ''),
    h(
      'div',
      { class: 'zone' },
      notice('search', title, text, chooser(collection, 'Choose a file', 'primary')),
    ),
    h(
      'dl',
      { class: 'modes' },
      Object.values(MODES).map(({ label, finds }) =>
        h('div', {}, h('dt', {}, label), h('dd', { class: 'quiet' }, finds)),
      ),
    ),
  );
}

/** @type {ViewMaker} */
export async function fileView({ collection, ids: [token] }, signal) {
  const query = held.get(token);
  if (!query) return { title: 'Search', element: invitation(collection, Boolean(token)) };
  const { file, source } = query;
  const add = button(`Add to ${collection}`, () => addFiles(collection, [{ file, name: file.name }]), {
    icon: 'add',
  });
  const top = heading(
    baseName(file.name),
    `Your file · ${fileSize(file.size)} · not stored`,
    chooser(collection, 'Another file'),
    canWrite() && add,
  );
  return results(await call(at(collection), { signal }), { source }, top, signal);
}

/** @type {ViewMaker} */
export async function shapeView({ collection, ids: [id = ''] }, signal) {
  /** @type {[Collection, Shape]} */
  const [about, shape] = await Promise.all([
    call(at(collection), { signal }),
    call(at(collection, 'shapes', id), { signal }),
  ]);
  const { folder, base } = splitName(shape.name);
  const hasFile = session.access?.geometry && !shape.parent && about.settings.originals === 'keep';
  const remove = async () => (await deleteShape(collection, shape)) && location.replace(hrefTo(collection));
  const top = heading(
    base,
    folder,
    hasFile &&
      button('Download', () => download(base, at(collection, 'shapes', id, 'file')), { icon: 'download' }),
    canWrite() && !shape.parent && button('Delete', remove, { icon: 'trash', bare: true }),
  );
  return results(about, { source: storedSource(collection, shape), shape }, top, signal);
}
