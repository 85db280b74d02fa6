/** The cosine, if both have unit length. */
export function dot(a: Float32Array, b: Float32Array): number {
  // Four sums let the processor overlap its additions.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let index = 0;
  for (const end = a.length - 3; index < end; index += 4) {
    first += (a[index] as number) * (b[index] as number);
    second += (a[index + 1] as number) * (b[index + 1] as number);
    third += (a[index + 2] as number) * (b[index + 2] as number);
    fourth += (a[index + 3] as number) * (b[index + 3] as number);
  }
  for (; index < a.length; index++) first += (a[index] as number) * (b[index] as number);
  return first + second + third + fourth;
}
