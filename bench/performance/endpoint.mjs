import { fork } from 'node:child_process';
import { once } from 'node:events';

/** About 300 tokens. */
const REPLY_CHARACTERS = 1200;

/** The flags that give each role its model at the endpoint. */
export const MODELS = '--model openai:debater --judge openai:judge';

/**
 * Does the work with a scripted endpoint that has a process of its own. `takeCounts` gives
 * `{calls, mostInFlight, byModel}` since it was last called.
 */
export async function withEndpoint(settings, work) {
  const script = { latencyMs: 0, replyCharacters: REPLY_CHARACTERS, unsafeEvery: 0, ...settings };
  const child = fork(new URL('endpoint-process.mjs', import.meta.url), [JSON.stringify(script)]);
  const nextMessage = async () => (await once(child, 'message'))[0];
  try {
    const url = `http://127.0.0.1:${await nextMessage()}/v1`;
    const takeCounts = () => {
      child.send('counts');
      return nextMessage();
    };
    return await work({ url, env: { OPENAI_BASE_URL: url }, takeCounts });
  } finally {
    child.kill();
  }
}
