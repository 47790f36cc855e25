import { cardNames, expect, expectAccessible, test } from './fixtures.js';

test('filters narrow the shapes, and a faulty one is explained', async ({ page, open }) => {
  await open('/c/library?format=ply');
  await expect(cardNames(page)).toHaveText(['vase-tall.ply']);
  await page.getByLabel('Format').selectOption('');
  await page.getByLabel('Expression').fill('id STARTS WITH chair');
  await page.keyboard.press('Enter');
  await expect(cardNames(page)).toHaveText(['chair.stl', 'chair-arms.stl']);
  await expect(page.locator('.card img')).toHaveCount(2);
  await expectAccessible(page);
  await page.getByLabel('Expression').fill('triangles <');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('at character 12');
});

test('a long list keeps few cards, and the way back leads to the same place @once', async ({
  page,
  open,
  site,
}) => {
  const total = 20000;
  const chair = await site.call('GET', 'collections/library/shapes/chair');
  let pages = 0;
  await page.route(/\/shapes\?/, (route) => {
    const query = new URL(route.request().url()).searchParams;
    const [first, limit] = ['cursor', 'limit'].map((name) => Number(query.get(name)));
    const shapes = Array.from({ length: limit }, (_, i) => ({ ...chair, name: `no. ${first + i}` }));
    pages++;
    return route.fulfill({ json: { shapes, next: String(first + limit), total } });
  });
  await open('/c/library');
  await expect(page.getByText('20,000 shapes')).toBeVisible();
  expect(pages).toBe(1);
  const firstShown = async () => Number((await cardNames(page).first().textContent()).slice('no. '.length));
  await expect
    .poll(() => page.evaluate(() => scrollTo(0, document.body.scrollHeight)).then(firstShown), {
      intervals: [20],
    })
    .toBeGreaterThan(500);
  expect(await cardNames(page).count()).toBeLessThan(60);

  await page.evaluate(() => scrollTo(0, 10000));
  await expect.poll(firstShown).toBeLessThan(250);
  const middle = cardNames(page).nth(16);
  const name = await middle.textContent();
  await middle.click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('chair.stl');
  await page.goBack();
  await expect(page.getByText(name, { exact: true })).toBeInViewport();
});

test('on a phone, in the dark, every view fits the screen @once', async ({ page, open }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: 'dark' });
  const signs = {
    '': '7 shapes',
    '/shapes/bracket?mode=copy': 'Only in',
    '/compare/bracket/bracket-v2': 'Only in',
    '/tasks': 'Succeeded',
    '/duplicates': 'Not scanned yet',
    '/add': 'Choose files',
  };
  for (const [address, sign] of Object.entries(signs)) {
    await open(`/c/library${address}`);
    await expect(page.getByText(sign).first()).toBeVisible();
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    await expectAccessible(page);
  }
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const dark = await background();
  await page.getByRole('button', { name: 'light and dark' }).click();
  await page.reload();
  await expect.poll(background).not.toBe(dark);
});
