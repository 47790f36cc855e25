/**
 * Thumbnails. An <img> cannot send a key, so we fetch them: only those near the screen, a few at a time so that
 * other requests find a connection, and none that has been scrolled past meanwhile.
 */
/** @import { Source } from '../api/source.js' */
import { h } from './dom.js';
import { icon } from './icons.js';

const AT_ONCE = 4;
const CARD_SIZE = devicePixelRatio > 1 ? 384 : 256;

/** @type {WeakMap<Element, () => Promise<Blob>>} */
const fetchers = new WeakMap();
/** @type {Set<Element>} */
const wanted = new Set();
let loading = 0;

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) wanted.add(target);
      else wanted.delete(target);
    }
    advance();
  },
  { rootMargin: '300px' },
);

function advance() {
  for (const frame of wanted) {
    if (loading === AT_ONCE) return;
    wanted.delete(frame);
    observer.unobserve(frame);
    if (frame.isConnected) load(frame);
  }
}

/** @param {Element} frame */
async function load(frame) {
  loading++;
  try {
    const src = URL.createObjectURL(/** @type {Blob} */ (await fetchers.get(frame)?.()));
    frame.append(h('img', { alt: '', draggable: false, src, onload: () => URL.revokeObjectURL(src) }));
  } catch {
    frame.append(icon('cube'));
  }
  loading--;
  advance();
}

/** @param {Source} source @param {number} size */
export function thumbnail(source, size = CARD_SIZE) {
  const frame = h('span', { class: 'thumbnail' });
  fetchers.set(frame, () => source.thumbnail(size));
  observer.observe(frame);
  return frame;
}
