/** @import { Source } from '../api/source.js' */
/** @import { Result } from '../api/types.js' */
/** @import { Child } from './dom.js' */
import { storedSource } from '../api/source.js';
import { matchBadges } from './controls.js';
import { h, wrapping } from './dom.js';
import { thumbnail } from './thumbnail.js';
import { baseName, plain } from './words.js';

/** A shape in a grid. @param {Source} source @param {string} href @param {(Child | Child[])[]} details */
export const card = (source, href, ...details) =>
  h(
    'a',
    { class: 'card', href, title: plain(source.name) },
    thumbnail(source),
    h('span', { class: 'name' }, wrapping(baseName(source.name))),
    h('span', { class: 'detail' }, ...details),
  );

/** @param {number} share */
function meter(share) {
  const element = h('span', { class: 'meter' });
  element.style.setProperty('--share', String(share));
  return element;
}

/** @param {string} collection @param {Result} result @param {string} href */
export const resultCard = (collection, result, href) =>
  card(
    storedSource(collection, result),
    href,
    result.match ? matchBadges(result.match) : [meter(result.score), result.score.toFixed(2)],
  );
