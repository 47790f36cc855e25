/** Files to and from the user's device. */
/** @import { Options } from '../api/client.js' */
/** @import { Pick } from '../api/uploads.js' */
import { fetchBlob } from '../api/client.js';
import { h } from './dom.js';

export const FORMATS = [
  'stl',
  'obj',
  '3mf',
  'ply',
  'off',
  'glb',
  'gltf',
  'step',
  'iges',
  'fbx',
  'dae',
  'drc',
];
const OTHER_ENDINGS = ['stp', 'igs', 'zip', 'tar', 'tgz', 'gz', 'bz2', 'xz', 'zst', '7z', 'rar'];
const WORTH_SENDING = new RegExp(`\\.(${[...FORMATS, ...OTHER_ENDINGS].join('|')})$`, 'i');

/** Folders also hold photos and G-code, so their files go by their names. @param {File} file @param {string} path @returns {Pick[]} */
function pickOf(file, path) {
  const name = path.replace(/^\//, '') || file.name;
  if (!name.includes('/')) return [{ file, name }];
  if (/\/(\.|__MACOSX\/)/.test(name)) return [];
  return [
    { file, name, skip: WORTH_SENDING.test(name) ? undefined : 'by its name it is no model or archive' },
  ];
}

/** @param {FileSystemEntry} entry @returns {Promise<Pick[]>} */
async function picksIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    return pickOf(file, entry.fullPath);
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const picks = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A batch at a time, until an empty one */
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (!entries.length) return picks.flat();
    picks.push(...(await Promise.all(entries.map(picksIn))));
  }
}

/** What was dropped, with all that its folders hold. @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? picksIn(entry) : file ? pickOf(file, '') : [];
  });
  return (await Promise.all(found)).flat();
}

/** Opens the browser's dialog. @param {'file' | 'files' | 'folder'} what @param {(picks: Pick[]) => void} onChosen */
export function chooseFiles(what, onChosen) {
  const input = h('input', { type: 'file', multiple: what !== 'file', webkitdirectory: what === 'folder' });
  input.onchange = () =>
    onChosen([...(input.files ?? [])].flatMap((file) => pickOf(file, file.webkitRelativePath)));
  input.click();
}

/** A plain link could not send the key. @param {string} name @param {string} path @param {Options} [options] */
export async function download(name, path, options) {
  const href = URL.createObjectURL(await fetchBlob(path, options));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
