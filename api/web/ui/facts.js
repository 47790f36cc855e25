/** What is known of a shape, and what can be done to it. */
/** @import { Shape } from '../api/types.js' */
/** @import { Child } from './dom.js' */
import { hrefTo } from '../address.js';
import { at, change } from '../api/client.js';
import { quoted } from '../api/filters.js';
import { h, wrapping } from './dom.js';
import { confirmDeletion, toast } from './messages.js';
import { baseName, fileSize, measure, plain, sentence, sides, splitName, when, whole } from './words.js';

/** @type {[string, (shape: Shape, collection: string) => Child][]} */
const FACTS = [
  ['Extent', (shape) => sides(shape.extent)],
  ['Volume', (shape) => (shape.volume === null ? 'Open surface' : measure(shape.volume))],
  ['Area', (shape) => measure(shape.area)],
  ['Triangles', (shape) => whole(shape.triangles)],
  ['File', (shape) => `${shape.format.toUpperCase()}, ${fileSize(shape.bytes)}`],
  ['Folder', (shape) => splitName(shape.name).folder],
  [
    'Part of',
    ({ parent }, collection) => parent && h('a', { href: hrefTo(collection, ['shapes', parent]) }, parent),
  ],
  ['Added', (shape) => when(shape.created_at)],
  ['Id', (shape) => h('code', {}, shape.id)],
  ['Warning', (shape) => shape.warning && sentence(shape.warning)],
];

/** A simple value leads to all shapes that have it. @param {string} collection @param {string} name @param {unknown} value */
function metadataValue(collection, name, value) {
  if (typeof value === 'object') return plain(JSON.stringify(value));
  const text = String(value);
  const filter = `metadata.${name} = ${quoted(text)}`;
  return text && /^\w+$/.test(name)
    ? h('a', { href: hrefTo(collection, [], { filter }) }, plain(text))
    : plain(text);
}

/** A column for each shape. @param {string} collection @param {Shape[]} shapes */
export function factsTable(collection, shapes) {
  /** @param {string} label @param {(shape: Shape, collection: string) => Child} read */
  function row(label, read) {
    const values = shapes.map((shape) => read(shape, collection));
    return (
      values.some(Boolean) &&
      h(
        'tr',
        {},
        h('th', { scope: 'row' }, label),
        values.map((value) => h('td', {}, value || '–')),
      )
    );
  }
  const names = [...new Set(shapes.flatMap((shape) => Object.keys(shape.metadata)))];
  const titles = shapes.map(({ id, name }) =>
    h('th', { scope: 'col' }, h('a', { href: hrefTo(collection, ['shapes', id]) }, wrapping(baseName(name)))),
  );
  return h(
    'table',
    { class: 'facts' },
    shapes.length > 1 && h('thead', {}, h('tr', {}, h('td'), titles)),
    h(
      'tbody',
      {},
      FACTS.map(([label, read]) => row(label, read)),
      names.map((name) =>
        row(
          plain(name),
          ({ metadata }) => Object.hasOwn(metadata, name) && metadataValue(collection, name, metadata[name]),
        ),
      ),
    ),
  );
}

/** True where the user went through with it. @param {string} collection @param {Shape} shape */
export async function deleteShape(collection, shape) {
  const text = `${plain(shape.name)} will be removed from ${collection}, with its file. This cannot be undone.`;
  if (!(await confirmDeletion('Delete this shape?', text))) return false;
  await change(at(collection, 'shapes', shape.id), { method: 'DELETE' });
  toast(`Deleted ${baseName(shape.name)}`);
  return true;
}
