const isFigure = (cell: string): boolean => /^(?:[-+−<>]?\$?\d|-$|unknown$|$)/.test(cell);

/** Rows in aligned columns under a header. Columns of figures align right. */
export function table(header: string[], rows: Array<Array<string | number>>): string {
  const body = rows.map((row) => row.map((cell) => String(cell).replace(/\s+/g, ' ')));
  const columns = header.map((title, index) => {
    const cells = body.map((row) => row[index] ?? '');
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), title.length);
    return { width, alignsRight: index > 0 && cells.every(isFigure) };
  });
  return [header, ...body]
    .map((row) =>
      columns
        .map(({ width, alignsRight }, index) =>
          alignsRight ? (row[index] ?? '').padStart(width) : (row[index] ?? '').padEnd(width),
        )
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Joins the blocks that are present, with an empty line between them. */
export const sections = (...blocks: Array<string | false | undefined>): string =>
  blocks.filter(Boolean).join('\n\n');
