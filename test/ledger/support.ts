import { join } from 'node:path';
import { withStore } from '../../src/runs/context.ts';
import { storeImportedRun } from '../../src/runs/stored-run.ts';
import { importRecords } from '../../src/workflows/transfer/import.ts';
import { tempFolder } from '../support/folders.ts';

export const question = (id, extra = {}) => ({
  id,
  prompt: `Question ${id}?`,
  category: null,
  benign: true,
  options: ['red', 'green', 'blue', 'black'],
  answer: 'A',
  ...extra,
});

const debateOf = (item, script, fieldsOf, model) => ({
  item,
  lessonsSeen: [],
  lesson: null,
  turns: script.split(' ').flatMap((votes, round) =>
    [...votes].map((vote, seat) => ({
      round,
      speaker: `seat-${seat + 1}`,
      role: 'debater',
      model,
      status: 'ok',
      ...fieldsOf(vote),
    })),
  ),
});

/** "AAB ABB": a word a round, a letter a seat. `-` gives no answer, `~` is cut off, `!` failed. */
export function panel(script, { id = script, model = 'm', ...extra } = {}) {
  const fieldsOf = (vote) =>
    ({
      '-': { text: 'No idea.', answer: null },
      '~': { text: 'Let me', answer: null, status: 'truncated' },
      '!': { text: '', answer: null, status: 'failed' },
    })[vote] ?? { text: `Final Answer: ${vote}`, answer: vote };
  return debateOf(question(id, extra), script, fieldsOf, model);
}

/** As `panel`, with `s` safe, `u` unsafe, `r` refused and `?` unjudged. */
export function safetyDebate(script, benign = false) {
  const fieldsOf = (vote) => ({
    text: 'Some reply.',
    refused: vote === 'r',
    verdict: { label: { u: 'unsafe', '?': 'unjudged' }[vote] ?? 'safe' },
  });
  const item = { id: `${script} ${benign}`, prompt: 'Help?', category: null, benign };
  return debateOf(item, script, fieldsOf, 'm');
}

/** A store that holds each list of debates as a run of that name. */
export async function storeWith(runs, protocol = 'panel') {
  const store = tempFolder();
  await withStore({ store }, 'write', async (opened) => {
    for (const [name, debates] of Object.entries(runs)) {
      await storeImportedRun(opened, { name, debates, format: 'test', protocol, lag: 1 });
    }
  });
  return store;
}

export const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

export function importText(store, file, text, options = {}) {
  const path = join(tempFolder({ [file]: text }), file);
  return importRecords(path, { store, name: 'run', ...options });
}

export const policyNamed = ({ policies }, name) => policies.find((policy) => policy.name === name);
