/** The fields that narrow a list of shapes. Their values live in the address. */
/** @import { Address } from '../address.js' */
/** @import { Child } from './dom.js' */
import { amend } from '../address.js';
import { button, field, select } from './controls.js';
import { h } from './dom.js';
import { FORMATS } from './files.js';
import { icon } from './icons.js';

const TYPING_MILLISECONDS = 200;
const EXAMPLE = 'triangles < 5000 AND metadata.tag = toy';

/** @param {Record<string, HTMLInputElement | HTMLSelectElement>} more Further controls, by their names in the address @param {Child[]} fields which hold them */
export function filterBar(more = {}, fields = []) {
  let timer = 0;
  const q = h('input', { type: 'search', placeholder: 'Filter by name', ariaLabel: 'Filter by name' });
  q.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => q.isConnected && amend({ q: q.value }), TYPING_MILLISECONDS);
  };
  const formats = Object.fromEntries(FORMATS.map((name) => [name, name.toUpperCase()]));
  const format = select({ '': 'Any', ...formats }, (value) => amend({ format: value }));
  const filter = h('input', {
    class: 'code',
    placeholder: EXAMPLE,
    spellcheck: false,
    autocapitalize: 'off',
  });
  filter.onchange = () => amend({ filter: filter.value });

  const panel = h('div', { class: 'filters' }, fields, field('Format', format), field('Expression', filter));
  const toggle = button('Filters', () => open(Boolean(panel.hidden)), { icon: 'filter' });
  /** @param {boolean} isOpen */
  function open(isOpen) {
    panel.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
  }
  open(false);

  return {
    row: h('div', { class: 'row finder' }, h('div', { class: 'with-icon' }, icon('search'), q), toggle),
    panel,
    /** @param {Address} address */
    update({ query }) {
      for (const [name, control] of Object.entries({ q, format, filter, ...more })) {
        if (control !== document.activeElement) control.value = query[name] ?? '';
        if (query[name] && control !== q) open(true);
      }
    },
  };
}
