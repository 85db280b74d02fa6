import { isRecord } from '../../core/collections.ts';
import { dig } from '../wire/json.ts';

const MOST_REPLIES = 256;

/** Every reply that fits an object of enums, or undefined if a schema allows more than that. */
export function allowedReplies(schema: unknown): string[] | undefined {
  const properties = dig(schema, 'properties');
  if (!isRecord(properties)) return undefined;
  let replies: string[][] = [[]];
  for (const [name, property] of Object.entries(properties)) {
    const values = dig(property, 'enum');
    if (!Array.isArray(values) || replies.length * values.length > MOST_REPLIES) return undefined;
    const fields = values.map((value) => `${JSON.stringify(name)}: ${JSON.stringify(value)}`);
    replies = replies.flatMap((earlier) => fields.map((field) => [...earlier, field]));
  }
  return replies[0]?.length ? replies.map((fields) => `{${fields.join(', ')}}`) : undefined;
}
