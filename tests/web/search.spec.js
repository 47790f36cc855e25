import { cardNames, choose, drop, expect, expectAccessible, hues, test } from './fixtures.js';
import { samplePath } from './site.js';

const results = (page) => page.getByRole('region', { name: 'Results' });

test('a click on a shape finds similar ones, and its address leads there again', async ({ page, open }) => {
  await open('/c/library');
  await page.getByRole('link', { name: 'chair.stl' }).click();
  await expect(cardNames(results(page)).first()).toHaveText('chair-arms.stl');
  await cardNames(page).first().click();
  await expect(page.locator('.captions span')).toHaveText(['chair.stl', 'chair-arms.stl']);
  await page.reload();
  await expect(page.locator('.card[aria-current]')).toContainText('chair-arms.stl');
  expect((await hues(page)).clay).toBeGreaterThan(0.02);
  await expectAccessible(page);
});

test('a moved copy is laid exactly on its source, and a variant shows its changes', async ({
  page,
  open,
}) => {
  await open('/c/library');
  await expect(page.getByText('7 shapes')).toBeVisible();
  await drop(page, samplePath('bracket-moved.ply'), 'Search with it');
  await page.getByLabel('Copies').check();
  await expect(results(page).getByRole('link')).toHaveText([
    /bracket.stlCopy$/,
    /mirrored.stlCopyMirrored/,
    /v2.stlVariant/,
  ]);
  await expect(page.getByRole('list', { name: 'Colours' })).toContainText('Only in bracket.stl');
  const copy = await hues(page);
  expect(copy.clay).toBeGreaterThan(0.05);
  expect(copy.first + copy.second).toBe(0);

  await page.getByRole('link', { name: 'bracket-v2.stl' }).click();
  await expect(page.getByRole('list', { name: 'Colours' })).toContainText('Only in bracket-v2.stl');
  const variant = await hues(page);
  expect(variant.first).toBeGreaterThan(0);
  expect(variant.first).toBeLessThan(variant.clay / 4);
});

test('a fragment is found in its source, where its place is coloured', async ({ page, open }) => {
  await open('/c/library/search?mode=part');
  await choose(page, 'Choose a file', samplePath('plane-fragment.stl'));
  await expect(results(page).getByRole('link')).toHaveText([/plane.stlContains it/]);
  await expect(page.getByRole('list', { name: 'Colours' })).toContainText('Shared');
  const { shared, clay, first } = await hues(page);
  expect(shared).toBeGreaterThan(0.005);
  expect(clay).toBeGreaterThan(shared);
  expect(first).toBe(0);
  await expectAccessible(page);

  await page.reload();
  await expect(page.getByRole('heading', { name: 'Drop that file again' })).toBeVisible();
  await expectAccessible(page);
});

test('a comparison lists the differences, and takes a tolerance', async ({ page, open, site }) => {
  const { regions } = await site.call('GET', 'collections/library/shapes/bracket/compare/bracket-v2');
  await open('/c/library/shapes/bracket?mode=copy&with=bracket-v2');
  await page.getByRole('link', { name: 'Compare' }).click();
  const listed = page.getByRole('region', { name: 'Differences' }).getByRole('button');
  await expect(listed).toHaveCount(regions.length);
  const whole = await hues(page);
  await listed.first().click();
  await expect.poll(async () => (await hues(page)).first).toBeGreaterThan(2 * whole.first);
  await page.getByLabel('Side by side').check();
  await expect.poll(async () => (await hues(page)).second).toBeGreaterThan(0);
  await expectAccessible(page);

  await page.getByLabel('Tolerance').fill('10');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'No differences' })).toBeVisible();
  await expect(page).toHaveURL(/compare\/bracket\/bracket-v2\?tolerance=10$/);
});

test('the keyboard alone filters, picks a shape and turns it @once', async ({ page, open }) => {
  await open('/c/library');
  await expect(cardNames(page)).toHaveCount(7);
  await page.keyboard.press('/');
  await page.keyboard.type('CHAIR');
  await expect(cardNames(page)).toHaveText(['chair.stl', 'chair-arms.stl']);
  for (const key of ['Tab', 'Tab', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('chair-arms.stl');
  const before = await hues(page);
  for (const key of ['Tab', 'Tab', 'Tab', '-', 'ArrowLeft']) await page.keyboard.press(key);
  await expect.poll(async () => (await hues(page)).clay).toBeLessThan(0.85 * before.clay);
});
