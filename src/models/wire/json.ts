/** The value of a JSON text, or undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value at a path of keys and indexes, or undefined where the path leaves the data. */
export const dig = (value: unknown, ...path: (string | number)[]): unknown =>
  path.reduce(
    (holder, step) =>
      typeof holder === 'object' && holder !== null ? Reflect.get(holder, step) : undefined,
    value,
  );
