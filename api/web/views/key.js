/** Entering a key, or giving it up. It stands in for any view while the server does not know us. */
/** @import { ViewMaker } from '../address.js' */
import { refresh } from '../address.js';
import { call } from '../api/client.js';
import { remember, session } from '../api/session.js';
import { button, field } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { messageOf, notice } from '../ui/messages.js';

const ROLES = { search: 'search', write: 'search, add and delete', admin: 'do everything' };

/** Loading the page anew also forgets all that the key has shown. */
function forget() {
  remember('key', null);
  location.hash = '/';
  location.reload();
}

function keyForm() {
  const key = h('input', {
    type: 'password',
    required: true,
    autocomplete: 'current-password',
    pattern: '[ -~]+',
  });
  const lasting = h('input', { type: 'checkbox' });
  const complaint = h(
    'p',
    { class: 'complaint', role: 'alert' },
    session.key && 'The server no longer accepts the key that you gave.',
  );

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    session.key = key.value.trim();
    try {
      session.access = await call('v1/access');
      session.changes++;
      remember('key', session.key, lasting.checked);
      if (location.hash === '#/key') location.hash = '/';
      else refresh();
    } catch (error) {
      session.key = null;
      fill(complaint, messageOf(error));
      key.select();
    }
  }
  const element = h(
    'form',
    { class: 'gate stack', onsubmit },
    h('div', { class: 'emblem' }, icon('key')),
    h('h1', {}, 'This server wants a key'),
    h(
      'p',
      { class: 'quiet' },
      'Whoever runs it can make you one with ',
      h('code', {}, 'shapeseek keys create'),
      '.',
    ),
    field('Key', key),
    h('label', { class: 'row' }, lasting, 'Remember it on this device'),
    complaint,
    h('button', { class: 'button primary' }, 'Continue'),
  );
  return { title: 'Key', element, update: () => key.focus() };
}

/** @type {ViewMaker} */
export function keyView() {
  const { access, key } = session;
  if (!access) return keyForm();
  const where = access.collections ? ` in ${access.collections.join(', ')}` : '';
  const element = key
    ? notice(
        'key',
        'You are using a key',
        `It may ${ROLES[access.role]}${where}.`,
        button('Forget the key', forget),
      )
    : notice('key', 'This server needs no key', 'It answers only the users of its own machine.');
  return { title: 'Key', element };
}
