/** Buttons, choices and badges. */
/** @import { Match } from '../api/types.js' */
/** @import { Child } from './dom.js' */
/** @import { IconName } from './icons.js' */
import { h, wrapping } from './dom.js';
import { icon } from './icons.js';
import { RELATIONS, traits } from './words.js';

/**
 * It takes no second click while its action is under way.
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ icon?: IconName, look?: string, bare?: boolean }} options `bare` shows the icon alone
 */
export function button(label, action, { icon: name, look = '', bare = false } = {}) {
  const element = h(
    'button',
    {
      type: 'button',
      class: `button ${look} ${bare ? 'bare' : ''}`,
      ...(bare && { ariaLabel: label, title: label }),
    },
    name && icon(name),
    !bare && label,
  );
  element.onclick = async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = 'true';
    try {
      await action();
    } finally {
      element.ariaDisabled = null;
    }
  };
  return element;
}

/** @param {string} label @param {string} href @param {IconName} name @param {string} look */
export const linkButton = (label, href, name, look = '') =>
  h('a', { class: `button ${look}`, href }, icon(name), h('span', {}, label));

let groups = 0;

/**
 * A row of radio buttons.
 * @param {string} label
 * @param {Record<string, string>} options The label of each value
 * @param {(value: string) => void} onChoose
 */
export function choice(label, options, onChoose) {
  const name = `choice-${groups++}`;
  const inputs = Object.keys(options).map((value) =>
    h('input', { type: 'radio', name, value, onchange: () => onChoose(value) }),
  );
  const labels = inputs.map((input) => h('label', {}, input, options[input.value]));
  return {
    element: h('div', { class: 'choice', role: 'radiogroup', ariaLabel: label }, labels),
    set: (/** @type {string} */ value) => inputs.forEach((input) => (input.checked = input.value === value)),
  };
}

/** @param {Record<string, string>} options @param {(value: string) => void} onChoose */
export function select(options, onChoose) {
  const items = Object.entries(options).map(([value, label]) => h('option', { value }, label));
  const element = h('select', { onchange: () => onChoose(element.value) }, items);
  return element;
}

/** @param {string} label @param {Child} control */
export const field = (label, control) => h('label', { class: 'field' }, h('span', {}, label), control);

/** @param {string} text @param {'good' | 'warm' | 'bad' | 'busy' | ''} tone */
export const badge = (text, tone = '') => h('span', { class: `badge ${tone}` }, text);

/** @param {Match} match */
export const matchBadges = (match) => [
  match.relation
    ? badge(RELATIONS[match.relation], ['variant', 'overlaps'].includes(match.relation) ? 'warm' : 'good')
    : badge('Unrelated'),
  ...traits(match).map((trait) => badge(trait)),
];

/** @param {string} title @param {Child} detail @param {Child[]} actions */
export const heading = (title, detail, ...actions) =>
  h(
    'div',
    { class: 'heading' },
    h('div', {}, h('h1', {}, wrapping(title)), detail && h('p', { class: 'quiet' }, detail)),
    h('div', { class: 'row' }, actions),
  );
