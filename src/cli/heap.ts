const GROWTH_PERCENT = 50;
const DELAY_MS = 2000;

/**
 * Where memory is plentiful, V8 lets the heap grow to four times what is in use before it collects.
 * The change waits, because Node loads its own modules more slowly once a flag is set.
 */
export function keepHeapSmall(): void {
  setTimeout(async () => {
    const { setFlagsFromString } = await import('node:v8');
    setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  }, DELAY_MS).unref();
}
