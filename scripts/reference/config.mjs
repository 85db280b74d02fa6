import { code, page, plain, table } from './markdown.mjs';

const TYPES = {
  string: 'text',
  integer: 'whole number',
  number: 'number',
  boolean: 'true or false',
};

function rangeOf({ minimum, exclusiveMinimum, maximum }) {
  const most = maximum < Number.MAX_SAFE_INTEGER ? ` to ${maximum}` : '';
  if (exclusiveMinimum !== undefined) return ` above ${exclusiveMinimum}${most && `, up${most}`}`;
  return minimum === undefined ? '' : ` from ${minimum}${most}`;
}

function valueText(schema) {
  const names = schema.enum ?? (schema.const && [schema.const]);
  if (names) return names.map(code).join(', ');
  if (schema.anyOf) return [...new Set(schema.anyOf.map(valueText))].join(' or ');
  if (schema.type === 'array') return 'list';
  return schema.type === 'object' ? 'map' : `${TYPES[schema.type]}${rangeOf(schema)}`;
}

/** The other spellings of a key only refer to it. */
const keysOf = ({ properties }) =>
  Object.entries(properties).filter(([key]) => /^[a-z]\w*$/.test(key));

const rowsOf = (schema, prefix = '') =>
  keysOf(schema).flatMap(([key, value]) => [
    [
      code(prefix + key),
      `${valueText(value)}${schema.required?.includes(key) ? ' (required)' : ''}`,
      plain(value.description ?? '').replace(/\.$/, ''),
    ],
    ...(value.properties ? rowsOf(value, `${prefix}${key}.`) : []),
  ]);

const HEADER = ['Key', 'Value', 'Meaning'];

const modelRows = (schema) =>
  schema.properties.models.additionalProperties.anyOf.map((kind) => rowsOf(kind));

export function configPage(schema) {
  const [provider, http] = modelRows(schema);
  const isShared = (row) =>
    [provider, http].every((rows) => rows.some((one) => `${one}` === `${row}`));
  return page(
    '# The config file',
    '`--config FILE` reads YAML. `elenchus init` writes a commented one, and `config.schema.json` in the package is its JSON Schema.',
    [
      '- A flag wins over the file. `--limit` or `--sample` replaces both keys.',
      '- A key may be spelt as its flag is: `max-tokens` for `maxTokens`, `no-learn: true` for `learn: false`.',
      "- Paths are relative to the file's own folder.",
      '- The keys are the options of `run`. Other commands take those that apply to them, and their own options only as [flags](commands.md). An unknown key is an error.',
    ].join('\n'),
    '## Keys',
    table(HEADER, rowsOf(schema)),
    '## Models',
    'Each entry of `models` is an alias for [a model](models.md) of one of two kinds.',
    "### A provider's model",
    table(
      HEADER,
      provider.filter((row) => !isShared(row)),
    ),
    '### Any chatbot over HTTP',
    table(
      HEADER,
      http.filter((row) => !isShared(row)),
    ),
    '### Either kind',
    table(HEADER, provider.filter(isShared)),
  );
}

/** A line for each key, and for each name that a key takes. */
export function configLines(schema, prefix = '') {
  const inner = (schema.anyOf ?? []).map((kind) => configLines(kind, prefix));
  if (schema.additionalProperties)
    inner.push(configLines(schema.additionalProperties, `${prefix}.*`));
  for (const [key, value] of schema.properties ? keysOf(schema) : []) {
    const path = prefix ? `${prefix}.${key}` : key;
    inner.push([path], configLines(value, path));
  }
  return [...(schema.enum ?? []).map((name) => `${prefix} = ${name}`), ...inner.flat()];
}
