/** Keys that work everywhere: / goes to the view's search field, and the arrows move through a grid. */

/** The card that an arrow key leads to. @param {Element} card @param {Element} grid @param {string} key */
function neighbour(card, grid, key) {
  const columns = getComputedStyle(grid).gridTemplateColumns.split(' ').length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  return step ? grid.children[[...grid.children].indexOf(card) + step] : null;
}

export function watchKeys() {
  addEventListener('keydown', (event) => {
    const { target, key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (!(target instanceof Element) || target.matches('input:not([type=radio]), select')) return;
    const grid = target.matches('.grid > a') && target.parentElement;
    const next =
      key === '/' ? document.querySelector('input[type=search]') : grid && neighbour(target, grid, key);
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: 'nearest' });
  });
}
