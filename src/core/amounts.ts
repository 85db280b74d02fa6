export const whole = (count: number): string => count.toLocaleString('en-US');

export function dollars(cost: number | null): string {
  if (cost === null) return 'unknown';
  return `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}
