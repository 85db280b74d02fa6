import type { DebateFilter } from '../../api/filter.ts';
import { filterFromParams, filterToParams } from '../../api/filter-params.ts';
import type { Subject } from '../../api/views.ts';
import { hrefOf, type Query, type Route } from './route.ts';

const filterQuery = (filter: DebateFilter): Query => Object.fromEntries(filterToParams(filter));

export const filterIn = ({ query }: Route): DebateFilter =>
  filterFromParams(new URLSearchParams(query));

export const runHref = (run: string, ...tab: string[]): string => hrefOf(['runs', run, ...tab]);

export const subjectHref = ({ kind, name }: Subject): string =>
  kind === 'run' ? runHref(name) : hrefOf([kind, name]);

export const debatesHref = (run: string, filter: DebateFilter = {}, offset = 0): string =>
  hrefOf(['runs', run, 'debates'], { ...filterQuery(filter), offset: offset || null });

export const debateHref = (run: string, position: number, filter: DebateFilter = {}): string =>
  hrefOf(['runs', run, 'debates', position], filterQuery(filter));

export const itemHref = (run: string, id: string): string => hrefOf(['runs', run, 'items', id]);
