/** Making elements. Text only ever enters the page as text nodes and properties. */

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {(Child | Child[])[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], 'style'>> & { class?: string }} properties
 * @param {(Child | Child[])[]} children
 */
export function h(tag, { class: classes, ...properties } = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (classes) element.className = classes;
  element.append(...present(children));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {Element} element @param {(Child | Child[])[]} children */
export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** Makes `wanted` the children, without moving those that stay, which would take their focus. @param {Element} element @param {Element[]} wanted */
export function arrange(element, wanted) {
  const kept = new Set(wanted);
  for (const child of [...element.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, i) => {
    if (element.children[i] !== child) element.insertBefore(child, element.children[i] ?? null);
  });
}

/** Each call ends the signal that the last one gave; so does `outer`. @param {AbortSignal} outer */
export function turns(outer) {
  let turn = new AbortController();
  outer.addEventListener('abort', () => turn.abort());
  return () => {
    turn.abort();
    turn = new AbortController();
    return turn.signal;
  };
}

/** A function that runs `work` before the next frame, once however often it is called. @param {() => void} work */
export function eachFrame(work) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      work();
    });
  };
}

/** A file's name, which may wrap after an underscore, as it does after a hyphen. @param {string} name */
export const wrapping = (name) =>
  name.split(/(?<=_)/).flatMap((piece, i) => (i ? [h('wbr'), piece] : [piece]));
