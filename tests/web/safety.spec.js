import { cardNames, expect, expectAccessible, test } from './fixtures.js';

test('markup, quotes and escape codes in names and metadata stay text', async ({ page, open, site }) => {
  const name = '=1+1 <img src=x onerror="document.title=1"> \'\\ &amp; \x1b[31m\u202e.stl';
  const shown = '=1+1 <img src=x onerror="document.title=1"> \'\\ &amp; ␛[31m\ufffd.stl';
  const note = '<script>alert(1)</script>" OR id EXISTS';
  const metadata = JSON.stringify({ note, '<b>key</b>': ['<i>'], constructor: 'javascript:alert(1)' });
  await site.put('odd', 'a', 'gear-16.stl', { name, metadata });
  await site.put('odd', 'b', 'gear-16.stl');
  await site.call('POST', 'collections/odd/duplicates', null, { wait: 300 });
  const expectText = async (locator, text) => {
    await expect(locator).toContainText(text);
    await expect(
      page.locator('main :is(script, b, i, [onerror], [href^=javascript]), dialog img'),
    ).toHaveCount(0);
  };

  await open('/c/odd');
  await page.getByLabel('Filter by name').fill('onerror="document \'\\');
  await expect(cardNames(page)).toHaveText([shown]);
  await cardNames(page).click();
  await expectText(page.getByRole('heading', { level: 1 }), shown);
  await expect(page).toHaveTitle(`${shown} · odd · shapeseek`);
  await expectText(page.getByRole('table'), '<b>key</b>["<i>"]');
  await page.getByRole('link', { name: note }).click();
  await expect(page.getByText('1 found')).toBeVisible();

  await open('/c/odd/compare/a/b');
  await expectText(page.getByRole('list', { name: 'Colours' }), shown);
  await open('/c/odd/duplicates');
  await page.getByRole('button', { name: 'Delete =1+1' }).click();
  await expectText(page.getByRole('dialog'), shown);
});

test('the policy of the page forbids markup from strings and scripts from elsewhere', async ({
  page,
  site,
}) => {
  const policy = (await page.goto(site.url)).headers()['content-security-policy'];
  expect(policy).toContain("default-src 'none'; script-src 'self';");
  await expect(page.evaluate(() => (document.body.innerHTML = '<b>'))).rejects.toThrow(/TrustedHTML/);
});

test('a wrong key is refused, and a key that only searches is offered nothing more @keyed', async ({
  page,
  open,
  site,
}) => {
  const { key } = await site.call('POST', 'keys', JSON.stringify({ role: 'search', geometry: false }));
  await open('/c/library/shapes/chair', 'not-a-key');
  await expect(page.getByRole('alert')).toContainText(/key/i);
  await expectAccessible(page);
  await open('/c/library/shapes/chair', key);
  await expect(page.locator('.stage img')).toBeVisible();
  await expect(page.getByText('Your key shows pictures, but no 3D')).toBeVisible();
  for (const name of ['Add', 'Tasks']) await expect(page.getByRole('link', { name })).toHaveCount(0);
  await expect(page.getByRole('button', { name: /Download|Delete/ })).toHaveCount(0);

  await page.getByRole('link', { name: 'Your key' }).click();
  await page.getByRole('button', { name: 'Forget the key' }).click();
  await expect(page.getByRole('heading', { name: 'This server wants a key' })).toBeVisible();
});

test('the page asks for another key when its own is revoked @keyed', async ({ page, open, site }) => {
  const { id, key } = await site.call('POST', 'keys', JSON.stringify({ role: 'search' }));
  await open('/c/library', key);
  await expect(page.locator('.card img')).toHaveCount(7);
  await site.call('DELETE', `keys/${id}`);
  await page.getByLabel('Filter by name').fill('chair');
  await expect(page.getByRole('alert')).toContainText('no longer accepts');
});
