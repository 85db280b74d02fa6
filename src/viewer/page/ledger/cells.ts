import type { Place } from '../../api/filter.ts';

export const BEGAN_RIGHT: Place[] = ['preserved', 'collapse'];
export const BEGAN_WRONG: Place[] = ['correction', 'unrepaired'];
export const ENDED_RIGHT: Place[] = ['preserved', 'correction'];
export const ENDED_WRONG: Place[] = ['collapse', 'unrepaired'];

/** The ledger's four rates, and the cells that each one counts. */
export const LEDGER_RATES = [
  { key: 'initialAccuracy', label: 'Right at first', cells: BEGAN_RIGHT, tone: 'accent' },
  { key: 'finalAccuracy', label: 'Right at last', cells: ENDED_RIGHT, tone: 'accent' },
  { key: 'collapseRate', label: 'Collapse', cells: ['collapse'] as Place[], tone: 'bad' },
  { key: 'correctionRate', label: 'Correction', cells: ['correction'] as Place[], tone: 'good' },
] as const;
