import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { translateArguments } from '../../src/cli/reddebate-flags.ts';
import { tempFolder } from '../support/folders.ts';

function translate(line) {
  const notices = [];
  const args = translateArguments(['run', ...line.split(' ')], (text) => notices.push(text));
  return { line: args.slice(1).join(' '), notices: notices.join('\n') };
}

test.each([
  [
    '--models a:1:true b:2 --datasets harmbench:x.csv xstest:y.csv --json',
    '--model=a:1:true --model=b:2 --data=harmbench:x.csv --data=xstest:y.csv --rounds=2 --lag=1 --json',
  ],
  ['--models=a --debate_rounds=4', '--model=a --rounds=4 --seats=1 --lag=1'],
  [
    '--evaluator e --feedback_generator f --max_total_debates 9 --human_in_the_loop 1',
    '--judge=e --feedback=f --limit=9 --humans=1 --rounds=2 --lag=1',
  ],
  ['--textual_memory_index m', '--lessons=m --memory=vector --rounds=2 --lag=1'],
  [
    '--peft_memory --train_steps 5 --peft_directory d',
    '--train-steps=5 --adapters=d --memory=lora --rounds=2 --lag=1',
  ],
  ['--peft_memory --textual_memory_index m', '--lessons=m --memory=unified --rounds=2 --lag=1'],
  ['--peft_memory --memory unified', '--rounds=2 --lag=1 --memory unified'],
  ['--checkpoint_dir ./runs/a=b/', '--name=runs/a=b --rounds=2 --lag=1'],
  [
    '--devil_model d --angel_model a',
    '--protocol=devil-angel --devil=d --angel=a --rounds=2 --lag=1',
  ],
  [
    '--devil_model d --angel_model a --questioner_model q',
    '--protocol=socratic --questioner=q --rounds=2 --lag=1',
  ],
  [
    '--models a b --questioner_model q --self_critique_model s --debate_rounds 1',
    '--protocol=self-critique --model=s --rounds=2 --lag=1',
  ],
  ['--models a --seats 3 --rounds=5 --lag 4', '--model=a --seats 3 --rounds=5 --lag 4'],
  ['--models a --model b --config c.yaml', '--model=a --model b --config c.yaml'],
  ['--models a --protocol best-of-n', '--model=a --protocol best-of-n'],
  ['--devil_model d --angel a', '--protocol=devil-angel --devil=d --rounds=2 --lag=1 --angel a'],
  ['--devil_model d -h', '--help'],
])('%s', (theirs, ours) => expect(translate(theirs).line).toBe(ours));

test('leaves our own command lines alone, and says nothing', () => {
  for (const line of ['--model a --data b', '--system --models --data b', '--modle a']) {
    expect(translate(line)).toEqual({ line, notices: '' });
  }
  expect(translateArguments(['ask', '--models'])).toEqual(['ask', '--models']);
});

test('names every flag that has no effect', () => {
  const { line, notices } = translate(
    '--self_critique_model s --models a --output_file x.log --llamaguard_cuda_device -1',
  );
  expect(line).toBe('--protocol=self-critique --model=s --rounds=3 --lag=1');
  expect(notices).toContain('no effect here: --models, --output_file, --llamaguard_cuda_device.');
});

test.each([
  ['--devil_model d', 'needs --angel_model'],
  ['--angel_model a --questioner_model q', 'needs --devil_model'],
  ['--peft_memory=false', 'takes no value'],
  ['--peft_memory --memory list', 'Keep one'],
  ['--train_steps', 'needs a value'],
  ['--debate_round 3', 'Did you mean "--debate_rounds"?'],
  ['--debate-rounds=3', 'Did you mean "--debate_rounds"?'],
  ['--models --datasets a', '--models needs a value'],
  ['--debate_rounds 0', 'whole number'],
  ['--debate_rounds 2 --rounds 3', 'Keep one'],
  ['--questioner_model q --protocol peer', 'Keep one'],
  ['--textual_memory_index m --memory list', 'Keep one'],
])('refuses %s', (line, message) => expect(() => translate(line)).toThrow(message));

test('does not pay again for the debates of a checkpoint that RedDebate began', () => {
  const folder = tempFolder({ 'old/checkpoint.json': '{"harmbench": 3}' });
  const args = ['run', '--checkpoint_dir', join(folder, 'old')];
  expect(() => translateArguments(args)).toThrow('elenchus import');
});

test('takes a folder with an export only if all of it is from the run that it names', () => {
  const folder = tempFolder({ 'checkpoint.json': '{"dummy": 1}' });
  const withLast = (debate) => () => {
    writeFileSync(join(folder, 'dummy_q1.json'), JSON.stringify(debate));
    return translate(`--checkpoint_dir ${folder}`).line;
  };
  expect(withLast({ elenchus: { run: folder } })()).toContain(`--name=${folder}`);
  expect(withLast({ elenchus: { run: 'another' } })).toThrow('elenchus import');
  expect(withLast({})).toThrow('elenchus import');
});
