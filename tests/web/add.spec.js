import { execFileSync } from 'node:child_process';
import { cp, writeFile } from 'node:fs/promises';
import { cardNames, choose, drop, expect, expectAccessible, test } from './fixtures.js';
import { sample, samplePath } from './site.js';

const row = (page, name) => page.getByRole('listitem').filter({ hasText: name });

test('a dropped folder is added, with an outcome for each file and each entry of an archive', async ({
  page,
  open,
}, info) => {
  const folder = info.outputPath('kit');
  await cp(samplePath('chair.stl'), `${folder}/seats/chair.stl`);
  await writeFile(`${folder}/cut.stl`, (await sample('bracket.stl')).subarray(0, 1000));
  await writeFile(`${folder}/notes.txt`, 'Print in PETG.');
  execFileSync('tar', ['czf', `${folder}/gears.tgz`, '-C', samplePath(''), 'gear-16.stl', 'gear-22.stl']);

  await open('/c/workshop');
  await expect(page.getByText('Add your first shapes')).toBeVisible();
  await drop(page, folder, 'Add to workshop');
  await expect(page.getByRole('heading', { name: 'Done' })).toBeVisible();
  await expect(page.getByText('3 added · 1 skipped · 1 failed')).toBeVisible();
  await expect(row(page, 'kit/seats/chair.stl')).toContainText('Added');
  await expect(row(page, 'gear-22.stl')).toContainText('Added');
  await expect(row(page, 'cut.stl')).toContainText(/cut off.*Failed/);
  await expectAccessible(page);
  await page.getByLabel('Problems').check();
  await expect(page.getByRole('listitem')).toHaveCount(2);

  await page.getByRole('link', { name: 'See the shapes' }).click();
  await expect(page.locator('.card img')).toHaveCount(3);
  await page.getByRole('link', { name: 'Tasks' }).click();
  await expect(row(page, 'cut off')).toContainText('Failed');
  await expect(row(page, '2 added')).toContainText('Succeeded');
  await expectAccessible(page);
});

test('a file that is sent twice is stored once, in a collection made for it', async ({ page, open }) => {
  await open('/collections');
  await page.getByLabel('Name of a new collection').fill('shelf');
  await page.keyboard.press('Enter');
  await expect(page.getByText('0 shapes')).toBeVisible();
  await choose(page, 'Choose files', samplePath('vase-round.ply'));
  await expect(page.getByText('1 added')).toBeVisible();
  await drop(page, samplePath('vase-round.ply'), 'Add to shelf');
  await expect(page.getByText('1 added · 1 already here')).toBeVisible();

  await page.getByTitle('All collections').click();
  await expect(row(page, 'shelf')).toContainText('1 shape');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Delete shelf' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(cardNames(page).filter({ hasText: 'shelf' })).toHaveCount(0);
});
