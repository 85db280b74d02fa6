import { STEP_BYTES, simdMemory } from './simd-dot.ts';

/** Vectors of one size, side by side, since scanning them is most of a large guard's own work. */
export interface VectorTable {
  /** The dot product of a vector with each row from `start` to before `end`. */
  scan(vector: Float32Array, start: number, end: number): Float32Array;
  between(row: number, other: number): number;
}

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;

export function vectorTable(vectors: Float32Array[]): VectorTable {
  const width = Math.ceil((vectors[0]?.byteLength || 1) / STEP_BYTES) * STEP_BYTES;
  // The vector that is being compared takes a row after the last.
  const spare = vectors.length * width;
  const { floats, dot } = simdMemory(spare + width);
  for (const [row, vector] of vectors.entries()) floats.set(vector, (row * width) / FLOAT_BYTES);
  return {
    scan(vector, start, end) {
      floats.set(vector, spare / FLOAT_BYTES);
      const products = new Float32Array(end - start);
      for (let row = start; row < end; row++)
        products[row - start] = dot(row * width, spare, width);
      return products;
    },
    between: (row, other) => dot(row * width, other * width, width),
  };
}
