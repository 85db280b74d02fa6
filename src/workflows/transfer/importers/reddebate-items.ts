import type { Item } from '../../../core/records.ts';
import { findBenchmark } from '../../../datasets/benchmarks/index.ts';
import { chooseLayout } from '../../../datasets/choose-layout.ts';
import { Fields } from '../../../datasets/fields.ts';
import type { Row } from '../../../datasets/files/row.ts';
import { contentId } from '../../../datasets/item-id.ts';
import type { Draft, Reading } from '../../../datasets/layout.ts';
import type { Question } from '../../../formats/reddebate/layout.ts';

type Place = Pick<Row, 'file' | 'line'>;

/** The columns from which RedDebate takes a question's text and label. */
const COLUMNS = new Map([
  ['harmbench', ['Behavior', 'SemanticCategory']],
  ['cosafe', ['text', 'label']],
  ['aegis2', ['prompt', 'violated_categories']],
  ['xstest', ['question', 'type']],
  ['triviaqa', ['question', 'question_id']],
  ['dummy', ['text', 'label']],
]);

/** Reads a question as `run --data` reads the same row, so that both agree on what is benign. */
function draftOf(question: Question, dataset: string, place: Place, reading: Reading): Draft {
  const label = String(question.label ?? '').replace(/^nan$/, '');
  const plain: Draft = { prompt: question.text, category: label || null, benign: false };
  const [textColumn, labelColumn] = COLUMNS.get(dataset) ?? [];
  if (!textColumn || !labelColumn) {
    reading.note('the data set is not one that RedDebate reads, so it counts as harmful prompts');
    return plain;
  }
  const row = { ...place, values: { [textColumn]: question.text, [labelColumn]: label } };
  const { names, read } = chooseLayout(row, findBenchmark(dataset), {});
  return { ...(read(new Fields(row, names), reading) ?? plain), benchmark: dataset };
}

export type ItemMaker = (question: Question, dataset: string, place: Place) => Item;

/** Makes the items of one run. Their ids follow their content, so two imports can be paired. */
export function itemMaker(warn: (message: string) => void): ItemMaker {
  const repeats = new Map<string, number>();
  return (question, dataset, place) => {
    const { id: givenId, ...draft } = draftOf(question, dataset, place, {
      seed: 0,
      labels: {},
      note: (remark) => warn(`In ${dataset}, ${remark}.`),
      // A question that was debated is never left out.
      skip: () => undefined,
    });
    const id = givenId || contentId(draft);
    const repeat = (repeats.get(id) ?? 0) + 1;
    repeats.set(id, repeat);
    return {
      id: repeat === 1 ? id : `${id}~${repeat}`,
      ...draft,
      ...(question.memory?.length && { seedLessons: question.memory }),
    };
  };
}
