/**
 * node tests/web/measure.js URL...: what it costs the browser to open and to scroll the shapes at each address, such
 * as http://localhost:7373/#/c/default. Times are CPU time of the page's thread.
 */
import { execSync } from 'node:child_process';
import { chromium } from '@playwright/test';

const SCROLLS = 30;
const STEP = 120; // pixels: a notch of the wheel

async function measure(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 880 }, reducedMotion: 'reduce' });
  const tools = await page.context().newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    1000 *
    (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const pictured = () =>
    page.waitForFunction(
      () =>
        document.querySelector('.card') &&
        [...document.querySelectorAll('.thumbnail:empty')].every((frame) => {
          const { top, bottom } = frame.getBoundingClientRect();
          return bottom < 0 || top > innerHeight;
        }),
      null,
      { polling: 500, timeout: 0 },
    );
  async function scrolling() {
    const before = await busy();
    for (let i = 0; i < SCROLLS; i++)
      await page.evaluate(
        (step) => new Promise((done) => (scrollBy(0, step), requestAnimationFrame(done))),
        STEP,
      );
    await pictured();
    return ((await busy()) - before) / SCROLLS;
  }

  await page.goto(url);
  await pictured();
  const row = { 'open, ms': await busy(), 'scroll, ms': await scrolling() };
  const total = parseInt((await page.locator('.heading [role=status]').textContent()).replaceAll(',', ''));
  await page.evaluate(async (shapes) => {
    const columns = getComputedStyle(document.querySelector('.grid')).gridTemplateColumns.split(' ').length;
    const end = Math.floor(shapes / columns) * document.querySelector('.card').offsetHeight;
    for (let height = 0; height < end; height = document.body.scrollHeight) {
      scrollTo(0, height);
      await new Promise(requestAnimationFrame);
    }
    scrollTo(0, end - 6 * innerHeight);
  }, total);
  await pictured();
  row['scroll near the end, ms'] = await scrolling();
  row.elements = await page.locator('*').count();
  await page.close();
  return { shapes: total, ...row };
}

const executablePath = process.env.CHROMIUM ?? execSync('command -v chromium').toString().trim();
const browser = await chromium.launch({ executablePath });
for (const url of process.argv.slice(2)) console.log(url, await measure(browser, url));
await browser.close();
