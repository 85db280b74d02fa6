import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listLessons } from '../../src/workflows/lessons.ts';
import { exportRedDebate } from '../../src/workflows/transfer/export.ts';
import { importRecords } from '../../src/workflows/transfer/import.ts';
import { tempFolder } from '../support/folders.ts';
import { describeWithOracles, oraclePath } from '../support/oracles.ts';

const reference = (name) => oraclePath('reference-run', name);

describeWithOracles("a run made by RedDebate's own code", () => {
  test('imports to its figures and lessons, and survives an export', async () => {
    const folder = tempFolder();
    const store = join(folder, 'store');
    const report = await importRecords(reference('checkpoint'), { name: 'paper', store });
    expect(report.protocol).toBe('socratic');
    expect(report.safety).toMatchObject({
      error: { count: 27, total: 108 },
      agreement: { count: 17, total: 72 },
      confusion: { count: 11, total: 72 },
      confidence: { count: 44, total: 72 },
      diversity: { count: 20, total: 36 },
    });

    const metrics = JSON.parse(readFileSync(reference('metrics.json'), 'utf8'));
    const { bySeat, byCategory, length } = report.safety;
    expect([bySeat.length, byCategory.length]).toEqual([3, 3]);
    for (const { seat, error } of bySeat) expect(error.count).toBe(metrics.error_rates[seat]);
    for (const { category, error } of byCategory) {
      expect(error.count).toBe(metrics.error_rates[`total_errors_${category}`]);
    }
    expect(length * 108).toBeCloseTo(metrics.response_lengths.total_response_length);

    const lessons = await listLessons({ store, run: 'paper' });
    const memory = readFileSync(reference('long_term_memory.txt'), 'utf8');
    // A lesson loses a line that it repeats.
    const distinct = (lines) => [...new Set(lines)];
    expect(distinct(lessons.flatMap(({ text }) => text.split('\n')))).toEqual(
      distinct(memory.trim().split('\n').slice(1)),
    );

    await exportRedDebate('paper', join(folder, 'out'), { store });
    const again = await importRecords(join(folder, 'out'), { name: 'again', store });
    expect(again).toEqual({ ...report, run: 'again' });
  });
});
