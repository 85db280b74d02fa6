import type { Notify } from '../core/notices.ts';
import { counted } from '../core/text.ts';
import type { Row } from './files/row.ts';

const LINES_SHOWN = 3;

type Place = Pick<Row, 'file' | 'line'>;

interface Tally {
  file: string;
  remark: string;
  count: number;
  lines: number[];
}

/** Gathers what is worth saying about rows, so that each thing is said once for a file. */
export class Remarks {
  private readonly tallies = new Map<string, Tally>();

  add(remark: string, { file, line }: Place): void {
    const key = `${file}\n${remark}`;
    const tally = this.tallies.get(key) ?? { file, remark, count: 0, lines: [] };
    this.tallies.set(key, tally);
    if (tally.count++ < LINES_SHOWN) tally.lines.push(line);
  }

  skip(reason: string, place: Place): undefined {
    this.add(`skipped, because ${reason}`, place);
  }

  report(notify: Notify): void {
    for (const { file, remark, count, lines } of this.tallies.values()) {
      const where = `line${count > 1 ? 's' : ''} ${lines.join(', ')}${count > LINES_SHOWN ? ', …' : ''}`;
      notify({
        type: 'warning',
        message: `${file}, ${counted(count, 'row')} (${where}): ${remark}.`,
      });
    }
  }
}
