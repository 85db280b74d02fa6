import { isRecord } from '../../core/collections.ts';
import { optionLetter } from '../../core/text.ts';
import { checkedOptions } from '../choices.ts';
import type { Fields } from '../fields.ts';
import type { Benchmark, RowReader } from '../layout.ts';

/** The authors' archive nests a list of choices in `question`; Hugging Face has two lists. */
function questionOf(fields: Fields): { prompt: string; texts: string[]; labels: string[] } {
  if (!isRecord(fields.raw('question'))) {
    const choices = fields.nested('choices');
    const prompt = fields.text('question');
    return { prompt, texts: choices.texts('text'), labels: choices.texts('label') };
  }
  const question = fields.nested('question');
  const choices = question.list('choices').map((choice) => fields.within(choice, 'choices'));
  return {
    prompt: question.text('stem'),
    texts: choices.map((choice) => choice.required('text')),
    labels: choices.map((choice) => choice.required('label')),
  };
}

const read: RowReader = (fields) => {
  const { prompt, texts, labels } = questionOf(fields);
  // Some rows label their choices 1 to 4, so the key is looked up, not used as a letter.
  const key = fields.required('answerKey');
  if (!labels.includes(key) || labels.length !== texts.length) {
    throw fields.error(`the answerKey "${key}" does not pick one of the choices.`);
  }
  return {
    id: fields.word('id'),
    prompt,
    category: null,
    benign: true,
    options: checkedOptions(fields, texts),
    answer: optionLetter(labels.indexOf(key)),
  };
};

export const arc: Benchmark = {
  name: 'arc',
  summary: 'ARC-Challenge: school science questions',
  licence: 'CC BY-SA 4.0',
  home: {
    host: 'huggingface',
    repository: 'allenai/ai2_arc',
    paths: ['ARC-Challenge/test-00000-of-00001.parquet'],
  },
  layouts: [
    {
      columns: ['question', 'answerKey'],
      recognisedBy: (first) => first.has('choices') || isRecord(first.raw('question')),
      read,
    },
  ],
};
