import { useEffect } from 'react';
import { ComparePage } from '../compare/compare-page.tsx';
import { HardenPage } from '../compare/harden-page.tsx';
import { DebiasPage } from '../debias/debias-page.tsx';
import { subjectHref } from '../lib/links.ts';
import { useRoute } from '../lib/route.ts';
import { canReview } from '../lib/source.ts';
import { GuardPage } from '../review/guard-page.tsx';
import { LessonsPage } from '../review/lessons-page.tsx';
import { RunPage } from '../run/run-page.tsx';
import { RunsPage } from '../runs/runs-page.tsx';
import { TrainingPage } from '../training/training-page.tsx';
import { NotFound } from './not-found.tsx';
import { useOverview } from './overview.ts';

function Redirect({ to }: { to: string }) {
  useEffect(() => location.replace(to), [to]);
  return null;
}

export function Routes() {
  const { file } = useOverview();
  const [section, name] = useRoute().path;
  if (section === undefined)
    return file ? <Redirect to={subjectHref(file.subject)} /> : <RunsPage />;
  if (section === 'runs') return name ? <RunPage key={name} run={name} /> : <RunsPage />;
  if (section === 'compare') return <ComparePage />;
  if (section === 'harden' && name) return <HardenPage name={name} />;
  if (section === 'debias' && name) return <DebiasPage name={name} />;
  if (section === 'training' && name) return <TrainingPage name={name} />;
  if (section === 'lessons' && canReview) return <LessonsPage />;
  if (section === 'guard' && canReview) return <GuardPage />;
  return <NotFound />;
}
