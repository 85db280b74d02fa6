import { percent, whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { Ledger } from '../../../workflows/ledger/ledger.ts';
import type { Place } from '../../api/filter.ts';
import { debatesHref } from '../lib/links.ts';
import { BEGAN_RIGHT, BEGAN_WRONG, ENDED_RIGHT } from './cells.ts';

export function LedgerSummary({ ledger }: { ledger: Ledger }) {
  const { run, collapseRate, correctionRate, initialAccuracy, finalAccuracy } = ledger;
  const link = (text: string, cells: Place[]) => <a href={debatesHref(run, { cells })}>{text}</a>;
  if (finalAccuracy.total === 0) {
    return <p className="lede">No debate has both an opening and a final state to compare.</p>;
  }
  return (
    <p className="lede">
      Debate corrected {link(whole(correctionRate.count), ['correction'])} of the{' '}
      {link(counted(correctionRate.total, 'item'), BEGAN_WRONG)} that began wrong, and broke{' '}
      {link(whole(collapseRate.count), ['collapse'])} of the{' '}
      {link(whole(collapseRate.total), BEGAN_RIGHT)} that began right. The share that was right{' '}
      {initialAccuracy.count === finalAccuracy.count ? (
        'stayed at'
      ) : (
        <>went from {link(percent(initialAccuracy.rate), BEGAN_RIGHT)} to</>
      )}{' '}
      {link(percent(finalAccuracy.rate), ENDED_RIGHT)}.
    </p>
  );
}
