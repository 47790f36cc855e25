import { readFile } from 'node:fs/promises';
import { cardNames, expect, expectAccessible, test } from './fixtures.js';

test('duplicates are found, compared, dismissed, brought back and deleted', async ({ page, open, site }) => {
  await site.put('attic', 'a', 'bracket.stl');
  await site.put('attic', 'b', 'bracket-moved.ply');
  await site.put('attic', 'c', 'bracket-mirrored.stl');
  await open('/c/attic/duplicates');
  await page.getByRole('button', { name: 'Scan for duplicates' }).click();
  const group = page.getByRole('article');
  await expect(cardNames(group.locator('.members'))).toHaveText(['bracket.stl', 'bracket-moved.ply']);
  await group.getByText('1 related').click();
  await expect(group.getByRole('link', { name: 'bracket-mirrored.stl' })).toContainText('Mirrored');
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'CSV' }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toContain('bracket-moved.ply');

  await group.getByRole('link', { name: 'Compare' }).click();
  await expect(page.getByRole('heading', { name: 'No differences' })).toBeVisible();
  await page.goBack();

  await group.getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByRole('heading', { name: 'No duplicates to review' })).toBeVisible();
  await page.getByLabel('Dismissed').check();
  await group.getByRole('button', { name: 'Bring back' }).click();
  await expect(group).toHaveCount(0);
  await page.getByLabel('To review').check();

  const stored = async () => (await site.call('GET', 'collections/attic/shapes')).shapes.map(({ id }) => id);
  await group.getByRole('button', { name: 'Delete bracket-moved.ply' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  expect(await stored()).toEqual(['a', 'b', 'c']);
  await group.getByRole('button', { name: 'Delete bracket-moved.ply' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(group).toHaveCount(0);
  expect(await stored()).toEqual(['a', 'c']);
});
