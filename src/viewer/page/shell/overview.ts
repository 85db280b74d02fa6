import { createContext, use } from 'react';
import type { Overview } from '../../api/views.ts';

export const OverviewContext = createContext<Overview | null>(null);

export const useOverview = (): Overview => use(OverviewContext) as Overview;
