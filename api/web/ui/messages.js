/** What the page says to the user: notices in place of content, toasts, and questions. */
/** @import { Child } from './dom.js' */
/** @import { IconName } from './icons.js' */
import { refresh } from '../address.js';
import { button } from './controls.js';
import { h } from './dom.js';
import { icon } from './icons.js';
import { sentence } from './words.js';

const TOAST_MILLISECONDS = 8000;

/** @param {IconName} name @param {string} title @param {string} text @param {Child[]} actions */
export const notice = (name, title, text, ...actions) =>
  h(
    'div',
    { class: 'notice' },
    h('div', { class: 'emblem' }, icon(name)),
    h('h2', {}, title),
    text && h('p', { class: 'quiet' }, text),
    h('div', { class: 'row' }, actions),
  );

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === 'AbortError';

/** @param {unknown} error */
export const messageOf = (error) => sentence(error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const failure = (error) =>
  h(
    'div',
    { role: 'alert' },
    notice('alert', 'That did not work', messageOf(error), button('Try again', refresh)),
  );

export const toasts = h('div', { class: 'toasts', role: 'status' });

/** @param {string} message @param {() => unknown} [undo] */
export function toast(message, undo) {
  const element = h('div', { class: 'toast' }, h('span', {}, sentence(message)));
  if (undo) element.append(button('Undo', () => (element.remove(), undo())));
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}

/** Asks before something that cannot be undone. @param {string} question @param {string} text @returns {Promise<boolean>} */
export function confirmDeletion(question, text) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { ariaLabel: question },
    h('h2', {}, question),
    h('p', { class: 'quiet' }, text),
    h(
      'div',
      { class: 'row' },
      button('Cancel', () => dialog.close()),
      button('Delete', () => dialog.close('delete'), { look: 'danger' }),
    ),
  );
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'delete');
    };
  });
}
