import { splitByTopic } from '../../analysis/topic-split.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import { duplicateGroups } from '../staged/duplicate-groups.ts';
import type { TopicSplit } from './shapes.ts';

export interface TopicSizes {
  validationSize: number;
  testSize: number;
}

/**
 * A seeded split in which a group of near-duplicates counts as one topic. Training gets whole
 * groups; the other parts get one topic of each, since copies would narrow their intervals.
 */
export function splitGroups(groups: Item[][], sizes: TopicSizes, seed: number): TopicSplit<Item> {
  const shares = { test: sizes.testSize, validation: sizes.validationSize };
  const parts = splitByTopic(groups, ([first]) => first?.prompt ?? '', shares, seed);
  const firsts = (part: Item[][]): Item[] => part.map(([first]) => first as Item);
  if (parts.train.length > 0) {
    return {
      train: parts.train.flat(),
      validation: firsts(parts.validation),
      test: firsts(parts.test),
    };
  }
  const total = groups.flat().length;
  const distinct = total > groups.length ? `, ${groups.length} of them distinct` : '';
  throw new ElenchusError(
    'input',
    `With ${counted(total, 'topic')}${distinct}, none is left to train on. ` +
      'Give more topics, or a lower --validation-size and --test-size.',
  );
}

export const splitTopics = (topics: Item[], sizes: TopicSizes, seed: number): TopicSplit<Item> =>
  splitGroups(duplicateGroups(topics), sizes, seed);
