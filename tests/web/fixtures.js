import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { startSite } from './site.js';

const LIBRARY = [
  'bracket.stl',
  'bracket-v2.stl',
  'bracket-mirrored.stl',
  'chair.stl',
  'chair-arms.stl',
  'plane.stl',
  'vase-tall.ply',
];

export { expect };

export const test = base.extend({
  proxied: [false, { option: true, scope: 'worker' }],

  /** With the collection "library", which no test changes. Its ids are the files' names without the ending. */
  site: [
    async ({ proxied }, use) => {
      const site = await startSite(proxied);
      for (const file of LIBRARY) await site.put('library', file.split('.')[0], file);
      await use(site);
      await site.stop();
    },
    { scope: 'worker' },
  ],

  /** Goes to an address, with the key where one is needed. The test fails on any script error or stray request. */
  open: async ({ page, site }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => {
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        faults.push(message.text());
    });
    page.on('request', (request) => {
      if (!request.url().startsWith(site.url) && !request.url().startsWith('blob:'))
        faults.push(request.url());
    });
    let key = site.key;
    await use(async (address, ownKey = key) => {
      await page.goto(`${site.url}#${address}`);
      key = null;
      if (!ownKey) return;
      await page.getByLabel('Key', { exact: true }).fill(ownKey);
      await page.keyboard.press('Enter');
    });
    expect(faults).toEqual([]);
  },
});

export async function expectAccessible(page) {
  // In one page, as there are no frames: axe's other mode opens a second one.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

/** Drags a file or a folder over the page, as the desktop would, and lets it go on the zone with this title. */
export async function drop(page, path, title) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  await browser.send('Input.dispatchDragEvent', { type: 'dragEnter', x: 1, y: 100, data });
  await browser.send('Input.dispatchDragEvent', { type: 'dragOver', x: 1, y: 100, data });
  const { x, y } = await page.locator('.drop').getByText(title).boundingBox();
  for (const type of ['dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x, y, data });
}

export async function choose(page, label, files) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: label }).click();
  await (await chooser).setFiles(files);
}

export const cardNames = (scope) => scope.locator('.card .name');

/** The share of the 3D view that has each of the legend's hues, from the pixels on the screen. */
export async function hues(page) {
  await expect(page.locator('.stage')).toHaveAttribute('aria-busy', 'false');
  const picture = await page.locator('canvas').screenshot();
  return page.evaluate(async (text) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const bars = 50; // hold the controls and the legend
    const { data } = context.getImageData(0, bars, image.width, image.height - 2 * bars);
    const shares = { clay: 0, shared: 0, first: 0, second: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b] = data.subarray(i);
      const hue =
        g > r + 50 ? 'shared' : r > b + 20 ? 'first' : b > g + 60 ? 'second' : b > r + 25 ? 'clay' : null;
      if (hue) shares[hue] += 4 / data.length;
    }
    return shares;
  }, picture.toString('base64'));
}
