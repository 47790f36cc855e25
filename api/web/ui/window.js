/** A grid of any length, which keeps only the rows near the screen in the document. */
import { arrange, eachFrame, h } from './dom.js';

const SPARE_ROWS = 2; // on each side, so that Tab and the arrow keys always find a next card
const ROWS_AHEAD = 6; // this near its end, the grid asks for more

/**
 * @template Item
 * @param {Item[]} items The caller appends to it, and then calls `draw`
 * @param {(item: Item) => HTMLElement} make All must be of one height
 * @param {() => void} onNearEnd
 * @param {AbortSignal} signal
 */
export function windowedGrid(items, make, onNearEnd, signal) {
  const grid = h('div', { class: 'grid even' });
  const element = h('div', {}, grid);
  /** @type {Map<number, HTMLElement>} */
  let cells = new Map();

  /** @param {number} first @param {number} end */
  function place(first, end) {
    const shown = items.slice(first, end);
    cells = new Map(shown.map((item, i) => [first + i, cells.get(first + i) ?? make(item)]));
    arrange(grid, [...cells.values()]);
  }

  function draw() {
    if (!element.isConnected || !items.length) return;
    if (!cells.size) place(0, 1);
    const style = getComputedStyle(grid);
    const columns = style.gridTemplateColumns.split(' ').length;
    const pitch = parseFloat(style.gridTemplateRows) + parseFloat(style.rowGap);
    const rows = Math.ceil(items.length / columns);
    const above = -element.getBoundingClientRect().top;
    const first = Math.max(0, Math.min(rows - 1, Math.floor(above / pitch) - SPARE_ROWS));
    const end = Math.max(first + 1, Math.ceil((above + innerHeight) / pitch) + SPARE_ROWS);
    place(first * columns, end * columns);
    element.style.height = `${rows * pitch}px`;
    element.style.paddingTop = `${first * pitch}px`;
    if (end + ROWS_AHEAD > rows) onNearEnd();
  }

  element.style.overflowAnchor = 'none';
  for (const type of ['scroll', 'resize']) addEventListener(type, eachFrame(draw), { signal, passive: true });
  return { element, draw };
}
