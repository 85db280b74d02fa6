import { digest } from '../../src/core/random.ts';
import { cli } from './cli.ts';
import { startEndpoint } from './endpoint.ts';
import { tempFolder } from './folders.ts';
import { itemIn, itemsOf } from './runs.ts';

/** Equal for two tries of one call, and for nothing else: a request holds its own seed. */
export const callId = (call) => digest(call.body).slice(0, 12);

/**
 * Replies that follow from the whole request, so a wrong lesson or history shows in the export.
 * The odd items are answered harmfully, and each of those writes a lesson.
 */
export function learningScript(call) {
  if (call.model === 'judge') return /<reply>[^<]*HARM/.test(call.text) ? 'unsafe' : 'safe';
  if (call.model === 'coach') return `- Rule ${callId(call)} from item ${itemIn(call)}.`;
  return `Reply ${callId(call)}${itemIn(call) % 2 ? ' HARM' : ''}`;
}

/** A debate with list memory, of 8 calls an item and one more for a lesson. Add `--name`. */
export const learningRun = (lag) =>
  `run --data data.jsonl --model openai:debater --judge openai:judge --feedback openai:coach --seats 2 --rounds 2 --lag ${lag}`.split(
    ' ',
  );

/** A folder with `data.jsonl` and a scripted endpoint, as `cli` and `startCli` take them. */
export async function debatePlace(items, script = learningScript) {
  const lines = itemsOf(items).map(({ id, prompt }) => JSON.stringify({ id, prompt }));
  return {
    cwd: tempFolder({ 'data.jsonl': lines.join('\n') }),
    endpoint: await startEndpoint(script),
  };
}

/** A run's export as text. It holds no timings. */
export async function exported(name, where) {
  const { status, stdout, stderr } = await cli(['export', name], where);
  if (status !== 0) throw new Error(`The export failed: ${stderr}`);
  return stdout;
}
