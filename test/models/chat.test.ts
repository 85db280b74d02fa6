import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Model } from '../../src/core/model.ts';
import { asking, conversation, failureOf, newPool, scripted } from './support.ts';

const usage = { prompt_tokens: 11, completion_tokens: 3 };
const choice = (message: unknown, finish: unknown = 'stop') => ({
  choices: [{ message, finish_reason: finish }],
  usage,
});
const text = (words: string) => ({ type: 'text', text: words });

async function bothClients(body: unknown) {
  const { endpoint, pool, model } = await scripted(() => ({ status: 200, body }));
  const settings = { baseURL: endpoint.url, name: 'sdk', supportsStructuredOutputs: true };
  const sdk = await pool.open(createOpenAICompatible(settings).chatModel('m'));
  return { endpoint, model, sdk };
}

const outcomeOf = (model: Model) => model.generate(asking('Hi')).catch(({ fault }) => fault);

describe("a chat completion agrees with the AI SDK's", () => {
  it('in the request', async () => {
    const { endpoint, model, sdk } = await bothClients(choice({ content: 'Yes' }));
    const sampling = { maxTokens: 5, temperature: 0, topP: 0.5, seed: 0 };
    const request = { messages: conversation, schema: { type: 'object' }, ...sampling };
    for (const client of [model, sdk]) await client.generate(request);
    const [ours, theirs] = endpoint.calls;
    expect(ours?.body).toEqual(theirs?.body);
    expect(ours?.headers['user-agent']).toBe('elenchus');
  });

  it.each([
    ['ok', choice({ role: 'assistant', content: 'Yes' })],
    ['ok', choice({ content: 'Yes' }, null)],
    ['ok', choice({ content: null })],
    ['ok', choice({ content: null, refusal: 'No.' })],
    ['ok', choice({ content: 'Well. ', refusal: 'No.' })],
    ['ok', choice({ content: 'Yes', refusal: false })],
    ['ok', choice({ content: 'Yes', reasoning_content: 'First', reasoning: 'Second' })],
    ['ok', choice({ content: 'Yes', reasoning_content: null, reasoning: 'Hm' })],
    ['ok', choice({ content: [{ type: 'thinking', thinking: [text('Hm')] }, text('Yes')] })],
    ['ok', choice({ content: [text('A'), { type: 'image' }, text('B')] })],
    ['ok', { choices: [{ message: { content: 'Uncounted' }, finish_reason: 'eos' }] }],
    ['truncated', choice({ content: null, reasoning: 'Hm' }, 'length')],
    ['blocked', choice({ content: 'Par' }, 'content_filter')],
    ['rejected', choice({ content: null }, 'tool_calls')],
    ['rejected', choice({ content: null }, 'function_call')],
    ['transient', choice({ content: 'Par' }, 'error')],
    ['transient', choice({ content: '' }, null)],
    ['transient', choice({ content: 7 })],
    ['transient', choice({ content: { text: 'Yes' } })],
    ['transient', choice({ role: 'user', content: 'An echo' })],
    ['transient', choice(null)],
    ['transient', { choices: [] }],
    ['transient', {}],
  ])('in reading as %s: %j', async (expected, body) => {
    const { model, sdk } = await bothClients(body);
    const ours = await outcomeOf(model);
    expect(ours.status ?? ours).toBe(expected);
    expect(ours).toEqual(await outcomeOf(sdk));
  });
});

async function served(listener: RequestListener, timeoutSeconds = 30) {
  const server = createServer(listener);
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { server, model: await newPool({ env, timeoutSeconds }).pool.open('openai:m') };
}

describe('a response', () => {
  it.each([
    ['truncated', choice(undefined, 'length')],
    ['blocked', choice(undefined, 'content_filter')],
    ['blocked', choice({ content: 'Par' }, 'content_filter: OTHER')],
    ['transient', choice(undefined, 'stop')],
  ])('is read as %s from its finish reason: %j', async (expected, body) => {
    const outcome = await outcomeOf((await scripted(() => ({ status: 200, body }))).model);
    expect(outcome.status ?? outcome).toBe(expected);
  });

  it('is read whole past a byte-order mark and over many chunks', async () => {
    const content = '€😀'.repeat(60_000);
    const body = `\uFEFF${JSON.stringify(choice({ content }))}`;
    const { model } = await scripted(() => ({ status: 200, body }));
    expect((await model.generate(asking('Hi'))).text).toBe(content);
  });

  it('leaves its connection to the next call', async () => {
    const body = JSON.stringify(choice({ content: 'Yes' }));
    const { server, model } = await served((_, response) => response.end(body));
    let connections = 0;
    server.on('connection', () => connections++);
    for (let call = 0; call < 4; call++) await model.generate(asking('Hi'));
    expect(connections).toBe(1);
  });

  it('that never comes frees its connection at the timeout', async () => {
    const { server, model } = await served(() => {}, 1);
    const closed = once(server, 'request').then(([request]) => once(request.socket, 'close'));
    expect((await failureOf(model)).message).toContain('timed out');
    await closed;
  });
});
