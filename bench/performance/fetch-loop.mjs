// The least that a client can do: write each request, post it with `fetch`, and parse the reply.
import { replyTo } from './script.mjs';

const { url, byModel, concurrency } = JSON.parse(process.argv[2]);

const bodyOf = (model, content, seed) =>
  JSON.stringify({ model, messages: [{ role: 'user', content }], seed });

function* requests() {
  for (const [model, { calls, requestBytes }] of Object.entries(byModel)) {
    const bytes = requestBytes / calls;
    let content = replyTo({}, { replyCharacters: bytes });
    while (Buffer.byteLength(bodyOf(model, content, calls)) > bytes) content = content.slice(0, -8);
    for (let seed = 0; seed < calls; seed++) yield bodyOf(model, content, seed);
  }
}

async function post(bodies) {
  for (const body of bodies) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${url}/chat/completions`, { method: 'POST', headers, body });
    if (!(await response.json()).choices[0].message.content) throw new Error('An empty reply.');
  }
}

const shared = requests();
await Promise.all(Array.from({ length: concurrency }, () => post(shared)));
