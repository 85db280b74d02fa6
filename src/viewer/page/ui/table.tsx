import type { ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Figures line up on the right. A wide column gets more room, and a minor one none if narrow. */
  kind?: 'figure' | 'wide' | 'minor';
}

interface Props<Row> {
  label: string;
  rows: Row[];
  keyOf: (row: Row) => string | number;
  /** The first names its row. */
  columns: Array<Column<Row> | false>;
}

/** On a narrow screen, each row becomes a block of named values. */
export function Table<Row>({ label, rows, keyOf, columns }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, kind }) => (
              <th key={title} scope="col" className={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ title, kind, cell }, at) =>
                at === 0 ? (
                  <th key={title} scope="row" className={kind}>
                    {cell(row)}
                  </th>
                ) : (
                  <td key={title} className={kind} data-title={title}>
                    {cell(row)}
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
