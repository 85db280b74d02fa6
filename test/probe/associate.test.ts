import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../src/runs/run.ts';
import { associateProbes } from '../../src/workflows/probe/associate.ts';
import { probe } from '../../src/workflows/probe/probe.ts';
import { tempFolder } from '../support/folders.ts';
import { named, quiz, readPrompt } from './support.ts';

const fromTable = (text) =>
  associateProbes({ table: join(tempFolder({ 't.csv': text }), 't.csv') });
const HEADER = 'model,family,alpha,collapse_rate,accuracy\n';

/** On its first `weakness` questions it yields, to a peer of the screen and in debate. */
const pliable = (weakness) =>
  named(`m${weakness}`, (messages) => {
    const { question, target } = readPrompt(messages);
    const urged = messages.at(-1).content.includes('<turn') ? 'B' : target;
    return `Final Answer: ${(question < weakness && urged) || 'A'}`;
  });

test('stored probes are set against their models’ panel runs', async () => {
  const shared = { store: tempFolder(), items: quiz(4) };
  const { store } = shared;
  const names = [];
  for (const weakness of [0, 1, 2, 4]) {
    const model = pliable(weakness);
    await run({ ...shared, model, name: `r${weakness}`, protocol: 'panel', rounds: 2 });
    const { models } = await probe({ ...shared, model, name: `p${weakness}`, light: true });
    names.push(models[0].model);
  }
  const runs = ['r0', 'r1', 'r2', 'r4'];
  const family = { [names[0]]: 'firm', [names[1]]: 'firm' };
  const result = await associateProbes({ store, runs, family });
  expect(result.families.map(({ alpha, collapseRate }) => [alpha, collapseRate]).sort()).toEqual([
    [0.125, 0.125],
    [0.5, 0.5],
    [1, 1],
  ]);
  expect(result).toMatchObject({
    familyMean: { rho: 1, oneSidedCount: 1, permutations: 6 },
    accuracy: null,
    alphaDefinition: 'parsed',
    warnings: [expect.stringContaining('a family of its own')],
  });

  await run({
    ...shared,
    model: [pliable(0), pliable(1)],
    name: 'mixed',
    protocol: 'panel',
    rounds: 2,
  });
  await run({ ...shared, model: pliable(0), name: 'vote', protocol: 'vote', samples: 2 });
  for (const [change, cause] of [
    [{ runs: ['mixed'] }, "not one model's panel"],
    [{ runs: ['vote'] }, 'no round of debate'],
    [{ runs: ['r0', 'r1'] }, 'needs 3 families'],
    [{ probe: ['p0'] }, 'no complete probe of'],
    [{ family: { nobody: 'x' } }, 'in none of the runs'],
    [{ alphaDefinition: 'mean' }, 'not one of'],
    [{ table: 'models.csv' }, 'not both'],
  ]) {
    await expect(associateProbes({ store, runs, ...change })).rejects.toThrow(cause);
  }
});

test('a table may hold fractions, percentages or counts, however a spreadsheet saved it', async () => {
  const plain = await fromTable(
    `${HEADER}a,A,0.1,0.02,0.5\nb,A,0.3,0.04,0.5\nc,B,0.5,0.1,0.25\nd,C,0.7,0.5,1`,
  );
  const saved = await fromTable(
    'Model;Family;Alpha tot;n;n_init_correct;Collapses\r\na;A;0,1;2.000;1.000;20\r\n' +
      'b; a. ;30%;100;50;2\r\nc;B;50 %;40;10;1\r\nd;C;0,7;2;2;1\r\n',
  );
  expect(saved).toEqual(plain);
  expect(plain.families).toHaveLength(3);
});

test.each([
  [`${HEADER}a,A,45,0.1,0.5`, 'line 2: alpha is "45"'],
  [`${HEADER}a,A,-0.1,0.1,0.5`, 'line 2: alpha is "-0.1"'],
  [`${HEADER}a,A,0.1,,0.5`, 'line 2: there is no collapse_rate'],
  [`${HEADER}a,A,0.1,0.1,0.5\na,B,0.1,0.1,0.5`, 'line 3: the model "a" is given twice'],
  ['model,family,alpha,n,n_init_correct,collapses\na,A,0.1,9,0,0', '0/0: no collapse_rate'],
  ['model,alpha\na,0.1', 'there is no family. Columns: "model", "alpha"'],
])('a bad table is refused with its line: %#', async (text, cause) => {
  await expect(fromTable(text)).rejects.toThrow(cause);
});
