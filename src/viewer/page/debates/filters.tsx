import { ANSWERS, type DebateFilter, SAFETY_FIGURES, TRAITS } from '../../api/filter.ts';
import { filterToParams } from '../../api/filter-params.ts';
import { debatesHref } from '../lib/links.ts';
import { go, replace } from '../lib/route.ts';
import { useAsk } from '../lib/source.ts';
import { categoryName } from '../lib/words.ts';
import { Search, Select } from '../ui/fields.tsx';
import { describeFilter } from './describe-filter.ts';

const CELLS = ['collapse', 'correction', 'preserved', 'unrepaired'] as const;

/** The filters that make sense for a run. */
function usePresets(run: string): DebateFilter[] {
  const { data } = useAsk('run', { run });
  const { safety, accuracy, bias } = data?.report ?? {};
  const hasLedger = (safety || accuracy) && data?.setup?.rounds !== 1;
  return [
    {},
    ...(safety ? SAFETY_FIGURES.map((figure) => ({ figure })) : []),
    ...(accuracy ? ANSWERS.map((answer) => ({ answers: [answer] })) : []),
    ...(hasLedger ? CELLS.map((cell) => ({ cells: [cell] })) : []),
    ...(bias ? (['pairs', 'unscored'] as const).map((part) => ({ bias: part })) : []),
    ...TRAITS.map((trait) => ({ traits: [trait] })),
  ];
}

const keyOf = (filter: DebateFilter): string => filterToParams(filter).toString();

interface Props {
  run: string;
  filter: DebateFilter;
  categories: Array<string | null>;
}

export function Filters({ run, filter, categories }: Props) {
  const { search, category, ...kind } = filter;
  const kinds = new Map([...usePresets(run), kind].map((one) => [keyOf(one), one]));
  const known = [...new Set(category === undefined ? categories : [...categories, category])];
  return (
    <search className="fields">
      <Search
        placeholder="Prompts, replies, reasons and lessons"
        value={search ?? ''}
        onChange={(text) => replace(debatesHref(run, { ...filter, search: text }))}
      />
      <Select
        label="Show"
        value={keyOf(kind)}
        options={[...kinds].map(([key, one]) => [
          key,
          describeFilter(one).join(', ') || 'All debates',
        ])}
        onChange={(key) => go(debatesHref(run, { search, category, ...kinds.get(key) }))}
      />
      {(known.length > 1 || category !== undefined) && (
        <Select
          label="Category"
          value={String(known.indexOf(category as string))}
          options={[
            ['-1', 'All categories'],
            ...known.map((one, at): [string, string] => [String(at), categoryName(one)]),
          ]}
          onChange={(at) => go(debatesHref(run, { ...filter, category: known[Number(at)] }))}
        />
      )}
    </search>
  );
}
