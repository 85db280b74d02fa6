import { DOT_WASM } from './dot-wasm.ts';

/** The dot product of the 32-bit floats at two addresses. `bytes` is a multiple of `STEP_BYTES`. */
export type Dot = (a: number, b: number, bytes: number) => number;

export const STEP_BYTES = 64;
const PAGE_BYTES = 65_536;

/** The part that is used here. TypeScript declares it only along with the DOM. */
declare const WebAssembly: {
  Memory: new (limits: { initial: number }) => { buffer: ArrayBuffer };
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { dot: Dot } };
};

/** Zeroed memory of at least this size, and a dot product that reads it. */
export function simdMemory(bytes: number): { floats: Float32Array; dot: Dot } {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  const module = new WebAssembly.Module(Buffer.from(DOT_WASM, 'base64'));
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return { floats: new Float32Array(memory.buffer), dot: exports.dot };
}
