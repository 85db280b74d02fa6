// An OpenAI-compatible server on loopback. `endpoint.mjs` starts it, and asks it for its counts.
import { createServer } from 'node:http';
import { replyTo } from './script.mjs';

const settings = JSON.parse(process.argv[2]);
const noCounts = () => ({ calls: 0, mostInFlight: 0, byModel: {} });
let counts = noCounts();
let inFlight = 0;

function count(model, requestBytes) {
  counts.byModel[model] ??= { calls: 0, requestBytes: 0 };
  counts.byModel[model].calls += 1;
  counts.byModel[model].requestBytes += requestBytes;
  counts.calls += 1;
  counts.mostInFlight = Math.max(counts.mostInFlight, ++inFlight);
}

function answer(bytes, response) {
  const dueAt = performance.now() + settings.latencyMs;
  const request = JSON.parse(bytes);
  count(request.model, bytes.length);
  const content = replyTo(request, settings);
  const body = JSON.stringify({
    id: `chatcmpl-${counts.calls}`,
    object: 'chat.completion',
    model: request.model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    usage: { prompt_tokens: bytes.length >> 2, completion_tokens: content.length >> 2 },
  });
  const send = () => {
    inFlight -= 1;
    response.setHeader('content-type', 'application/json').end(body);
  };
  if (settings.latencyMs > 0) setTimeout(send, Math.ceil(dueAt - performance.now()));
  else send();
}

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => answer(Buffer.concat(chunks), response));
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('message', () => {
  process.send(counts);
  counts = noCounts();
});
process.on('disconnect', () => process.exit());
