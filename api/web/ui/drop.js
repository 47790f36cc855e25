/** While files are dragged over the page, it offers to search with them or to add them. */
/** @import { Pick } from '../api/uploads.js' */
/** @import { IconName } from './icons.js' */
import { currentAddress } from '../address.js';
import { canWrite, session } from '../api/session.js';
import { addFiles } from '../views/add.js';
import { searchWith } from '../views/search.js';
import { fill, h } from './dom.js';
import { droppedFiles } from './files.js';
import { notice } from './messages.js';

/** @param {IconName} name @param {string} title @param {string} text @param {(picks: Pick[]) => void} take */
function zone(name, title, text, take) {
  const element = h('div', { class: 'zone' }, notice(name, title, text));
  element.ondragenter = () => element.classList.add('over');
  element.ondragleave = () => element.classList.remove('over');
  element.ondrop = (event) => event.dataTransfer && droppedFiles(event.dataTransfer).then(take);
  return element;
}

/** The add and search views take a drop anywhere; the others offer both. */
function zones() {
  const { collection, view } = currentAddress();
  if (!collection || !session.access) return [];
  const adds = canWrite() && view !== 'search';
  return [
    (view !== 'add' || !adds) &&
      zone('search', 'Search with it', 'The file is not stored', (picks) => searchWith(collection, picks)),
    adds &&
      zone('upload', `Add to ${collection}`, 'Files, folders and archives', (picks) =>
        addFiles(collection, picks),
      ),
  ];
}

export function watchDrops() {
  const overlay = h('div', { class: 'drop' });
  let depth = 0; // entering a child comes before leaving its parent
  /** @param {string} type @param {() => void} react */
  const on = (type, react) =>
    addEventListener(type, (event) => {
      if (!(event instanceof DragEvent && event.dataTransfer?.types.includes('Files'))) return;
      event.preventDefault(); // or the browser would open the file in our place
      react();
      if (!depth) fill(overlay);
    });
  on('dragenter', () => depth++ || fill(overlay, zones()));
  on('dragleave', () => (depth = Math.max(0, depth - 1)));
  on('dragover', () => {});
  on('drop', () => (depth = 0));
  return overlay;
}
