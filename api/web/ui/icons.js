/** Strokes on a grid of 24. */
const PATHS = {
  add: 'M12 5v14M5 12h14',
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  collections: 'M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5',
  compare: 'M12 3v18M8 6H4v12h4M16 6h4v12h-4',
  cube: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  download: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  duplicates: 'M9 9h11v11H9zM15 5V4H4v11h1',
  filter: 'M4 7h16M7 12h10M10 17h4',
  folder: 'M3 6h6l2 2.5h10V19H3z',
  key: 'M8 11a4.5 4.5 0 1 0 .01 0zM11.5 12.5L20 4M16.5 7.5l3 3',
  reset: 'M4.5 4.5v5h5M5 9.5A7.7 7.7 0 1 1 4.6 14',
  search: 'M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5L20 20',
  swap: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  tasks: 'M12 3.5a8.5 8.5 0 1 0 .01 0zM12 7.5V12l3 2',
  theme: 'M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  upload: 'M12 16V5M7 9.5l5-5 5 5M5 20h14',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const space = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(space, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', 'icon');
  svg.ariaHidden = 'true';
  svg.appendChild(document.createElementNS(space, 'path')).setAttribute('d', PATHS[name]);
  return svg;
}
