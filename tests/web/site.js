/** A server of the tests' own: open at the root, or with a key under a sub-path of a proxy. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const SUB_PATH = '/tools/shapes/';
const ADMIN_KEY = 'the-key-of-the-browser-tests';

export const samplePath = (name) => fileURLToPath(new URL(`../../samples/${name}`, import.meta.url));
export const sample = (name) => readFile(samplePath(name));

function startServer(data, key) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SHAPESEEK_'));
  const env = { ...Object.fromEntries(inherited), ...(key && { SHAPESEEK_ADMIN_KEY: key }) };
  const flags = ['--data', data, '--listen', '127.0.0.1:0', '--workers', '2', '--log-format', 'json'];
  const server = spawn(join(process.env.SHAPESEEK_BUILD, 'shapeseek'), ['serve', ...flags], { env });
  return new Promise((resolve, reject) => {
    let last;
    createInterface(server.stderr).on('line', (line) => {
      last = line;
      if (line.includes('"listening"')) resolve({ server, url: JSON.parse(line).url });
    });
    server.on('error', reject).on('close', () => reject(new Error(`the server ended: ${last}`)));
  });
}

async function startProxy(target) {
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(SUB_PATH)) return outgoing.writeHead(404).end();
    const headers = { ...incoming.headers, 'x-forwarded-for': '127.0.0.1' };
    const onward = request(`${target}/${incoming.url.slice(SUB_PATH.length)}`, {
      method: incoming.method,
      headers,
    });
    onward.on('response', (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)));
    onward.on('error', () => outgoing.destroy());
    incoming.pipe(onward);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

export async function startSite(proxied) {
  const data = await mkdtemp(join(tmpdir(), 'shapeseek-web-'));
  const key = proxied ? ADMIN_KEY : null;
  const { server, url } = await startServer(data, key);
  const proxy = proxied && (await startProxy(url));

  async function call(method, path, body, query = {}) {
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    const reply = await fetch(`${url}/v1/${path}?${new URLSearchParams(query)}`, { method, body, headers });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  return {
    url: proxy ? `http://127.0.0.1:${proxy.address().port}${SUB_PATH}` : `${url}/`,
    key,
    call,
    /** Stores a sample. Its name is the file's, unless `query` has another. */
    put: async (collection, id, file, query) =>
      call('PUT', `collections/${collection}/shapes/${id}`, await sample(file), {
        name: file,
        wait: 300,
        ...query,
      }),
    async stop() {
      if (proxy) proxy.close().closeAllConnections();
      server.kill();
      await once(server, 'close');
      await rm(data, { recursive: true });
    },
  };
}
