/** The dot product of the 32-bit floats at two addresses. `bytes` is a multiple of `STEP_BYTES`. */
export type Dot = (a: number, b: number, bytes: number) => number;

export const STEP_BYTES = 64;
const PAGE_BYTES = 65_536;

// JavaScript has no SIMD, and its dot product is several times slower. This one function is spelled
// out in WebAssembly's binary format, so that it needs no compiler and no native library.
const [I32, F32, V128] = [0x7f, 0x7d, 0x7b];
const [A, B, BYTES, SUM] = [0, 1, 2, 3];
const get = (local: number): number[] => [0x20, local];
const set = (local: number): number[] => [0x21, local];
const load = (local: number, offset: number): number[] => [...get(local), 0xfd, 0x00, 4, offset];
const lane = (index: number): number[] => [...get(SUM), 0xfd, 0x1f, index];
const STEP = [0x41, 0x80 | STEP_BYTES, 0x00];
const [I32_ADD, I32_SUB, F32_ADD] = [0x6a, 0x6b, 0x92];
const LANES_ADD = [0xfd, 0xe4, 0x01];
const LANES_MULTIPLY = [0xfd, 0xe6, 0x01];
const [LOOP, REPEAT_UNLESS_ZERO, END] = [[0x03, 0x40], [0x0d, 0], 0x0b];
const product = (at: number): number[] => [load(A, at), load(B, at), LANES_MULTIPLY].flat();

const BODY = [
  [1, 1, V128],
  LOOP,
  [product(0), product(16), LANES_ADD, product(32), product(48), LANES_ADD, LANES_ADD],
  [get(SUM), LANES_ADD, set(SUM)],
  [get(A), STEP, I32_ADD, set(A)],
  [get(B), STEP, I32_ADD, set(B)],
  [get(BYTES), STEP, I32_SUB, set(BYTES)],
  [get(BYTES), REPEAT_UNLESS_ZERO],
  END,
  [lane(0), lane(1), F32_ADD, lane(2), lane(3), F32_ADD, F32_ADD],
  END,
].flat(2);

/** Bytes after their count, in two digits of base 128. */
const sized = (bytes: number[]): number[] => [
  0x80 | (bytes.length % 128),
  bytes.length >> 7,
  ...bytes,
];
const name = (text: string): number[] => sized([...Buffer.from(text)]);
const sectionOfOne = (id: number, entry: number[]): number[] => [id, ...sized([1, ...entry])];
const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];

const MODULE = Uint8Array.from([
  ...Buffer.from('\0asm\x01\0\0\0'),
  ...sectionOfOne(TYPES, [0x60, 3, I32, I32, I32, 1, F32]),
  ...sectionOfOne(IMPORTS, [...name('env'), ...name('memory'), 0x02, 0, 0]),
  ...sectionOfOne(FUNCTIONS, [0]),
  ...sectionOfOne(EXPORTS, [...name('dot'), 0x00, 0]),
  ...sectionOfOne(CODE, sized(BODY)),
]);

/** The part that is used here. TypeScript declares it only along with the DOM. */
declare const WebAssembly: {
  Memory: new (limits: { initial: number }) => { buffer: ArrayBuffer };
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { dot: Dot } };
};

/** Zeroed memory of at least this size, and a dot product that reads it. */
export function simdMemory(bytes: number): { floats: Float32Array; dot: Dot } {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(MODULE), { env: { memory } });
  return { floats: new Float32Array(memory.buffer), dot: exports.dot };
}
