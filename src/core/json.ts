/** One line of a JSON Lines file. */
export const jsonLine = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** The whole of a JSON file that a person may read. */
export const jsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
