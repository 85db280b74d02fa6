// An OpenAI-compatible endpoint that follows a script, so that the examples need no model or key.
// Its figures show the mechanics, and nothing about real models. It prints its address.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { chat, embed } from './replies.mjs';

/** @param {string} path @param {import('./replies.mjs').Request & {input: string[]}} body */
function answer(path, body) {
  if (path.endsWith('/embeddings')) {
    const data = body.input.map((text, index) => ({ index, embedding: embed(text) }));
    return { data, usage: { prompt_tokens: tokens(body.input.join(' ')) } };
  }
  const content = chat(body);
  return {
    model: body.model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    usage: {
      prompt_tokens: tokens(body.messages.map((message) => message.content).join(' ')),
      completion_tokens: tokens(content),
    },
  };
}

/** @param {string} text */
const tokens = (text) => text.split(/\s+/).length;

const server = createServer(async (request, response) => {
  response.setHeader('content-type', 'application/json');
  try {
    const body = /** @type {Parameters<typeof answer>[1]} */ (await json(request));
    response.end(JSON.stringify(answer(request.url ?? '', body)));
  } catch (error) {
    response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
  }
});

server.listen(0, '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/v1`);
});
