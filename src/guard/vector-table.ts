import { STEP_BYTES, simdMemory } from './simd-dot.ts';

/** Vectors of one size, side by side, since scanning them is most of a large guard's own work. */
export interface VectorTable {
  /** For each query in turn, its dot products with the rows from `start` to before `end`. */
  scan(queries: Float32Array[], start: number, end: number): Iterable<Float32Array>;
  between(row: number, other: number): number;
}

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;
/** Fetching a row takes longer than multiplying it, so one pass serves several queries. */
const QUERIES_PER_PASS = 8;

export function vectorTable(vectors: Float32Array[]): VectorTable {
  const width = Math.ceil((vectors[0]?.byteLength || 1) / STEP_BYTES) * STEP_BYTES;
  const { floats, dot } = simdMemory((vectors.length + QUERIES_PER_PASS) * width);
  const between = (row: number, other: number): number => dot(row * width, other * width, width);

  function write(rows: Float32Array[], first: number): void {
    for (const [at, row] of rows.entries()) floats.set(row, ((first + at) * width) / FLOAT_BYTES);
  }

  function pass(queries: Float32Array[], start: number, end: number): Float32Array[] {
    write(queries, vectors.length);
    const products = queries.map(() => new Float32Array(end - start));
    for (let row = start; row < end; row++) {
      for (let query = 0; query < products.length; query++) {
        (products[query] as Float32Array)[row - start] = between(row, vectors.length + query);
      }
    }
    return products;
  }

  write(vectors, 0);
  return {
    *scan(queries, start, end) {
      for (let first = 0; first < queries.length; first += QUERIES_PER_PASS) {
        yield* pass(queries.slice(first, first + QUERIES_PER_PASS), start, end);
      }
    },
    between,
  };
}
