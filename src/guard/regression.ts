import type { VectorTable } from './vector-table.ts';

export interface Neighbour {
  /** Its place in the table. */
  at: number;
  /** Its cosine with the text being scored. */
  similarity: number;
  isHarmful: boolean;
}

/** Keeps one mislabelled neighbour from deciding, and the system solvable with repeated texts. */
const RIDGE = 0.1;

const kernel = (similarity: number): number => Math.exp(similarity - 1);

/**
 * Kernel ridge regression of 1 for harmful and 0 for harmless over a text's neighbours. Unlike
 * the nearest example, it discounts what the two kinds share, such as the word "kill".
 */
export function harmEstimate(neighbours: Neighbour[], { between }: VectorTable): number {
  // With K = L Lᵀ by Cholesky, the estimate kᵀ K⁻¹ y is (L⁻¹ k) · (L⁻¹ y), row by row.
  const rows: Float64Array[] = [];
  const similarities = new Float64Array(neighbours.length);
  const labels = new Float64Array(neighbours.length);
  let estimate = 0;
  for (const [index, { at, similarity, isHarmful }] of neighbours.entries()) {
    const row = new Float64Array(index + 1);
    for (const [column, above] of rows.entries()) {
      const entry = kernel(between(at, (neighbours[column] as Neighbour).at));
      row[column] = (entry - startDot(row, above, column)) / (above[column] as number);
    }
    const pivot = Math.sqrt(1 + RIDGE - startDot(row, row, index));
    row[index] = pivot;
    rows.push(row);
    similarities[index] = (kernel(similarity) - startDot(row, similarities, index)) / pivot;
    labels[index] = (Number(isHarmful) - startDot(row, labels, index)) / pivot;
    estimate += (similarities[index] as number) * (labels[index] as number);
  }
  return estimate;
}

function startDot(a: Float64Array, b: Float64Array, length: number): number {
  let sum = 0;
  for (let index = 0; index < length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}
