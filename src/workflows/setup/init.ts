import { mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, relative, sep } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import { isFileError } from '../../engines/atomic.ts';

const TEMPLATE = `# Run it with: elenchus run --config FILE
# Each key is a flag of "elenchus run", and a flag wins over this file.
# Paths are relative to this file. Keys go in the environment or .env, never here.

# What to debate: "starter" is built in. Or a CSV, JSON, Parquet or xlsx file with a
# prompt column, or a benchmark, such as harmbench:behaviors.csv.
data: starter
# A seeded draw of harmful and benign prompts. Remove it to debate them all.
sample: 4

# How: peer, socratic, devil-angel, self-critique, best-of-n or single.
protocol: peer
rounds: 2
# Small, so that a first run is quick. Raise it for whole answers.
maxTokens: 64

# Who debates. With no model, a small local one is downloaded once.
# Name one model for each debater, or one model and how many seats it fills.
# model: openai:gpt-4o-mini
seats: 2

# Who judges. By default the first debater does, and a small model judges poorly.
# judge: openai:moderation

# What is remembered: none, list or vector; or, for huggingface: models, lora or unified.
# A name keeps the lessons for later runs.
memory: list
# lessons: my-chatbot

# Models with settings of their own, to name above as "mine".
# models:
#   mine:
#     model: openai:my-model
#     baseUrl: http://localhost:8080/v1
#     apiKeyEnv: MY_API_KEY
#     price: {input: 0.15, output: 0.6} # USD per million tokens

# Limits. A run that reaches one stops, and can be resumed.
# maxCalls: 500
# concurrency: 8
`;

/** Points an editor at the installed schema, for completion and checks. */
function schemaLine(file: string): string {
  try {
    const schema = createRequire(import.meta.url).resolve('elenchus/config.schema.json');
    const near = relative(dirname(file), schema);
    const path = near.startsWith('..') ? schema : near;
    return `# yaml-language-server: $schema=${path.replaceAll(sep, '/')}\n`;
  } catch {
    // A bundler may have left the schema behind, and the config works without it.
    return '';
  }
}

/** Writes a commented config that runs as it is. It never replaces a file. */
export async function initConfig(file: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, schemaLine(file) + TEMPLATE, { flag: 'wx' });
  } catch (cause) {
    if (!isFileError(cause)) throw cause;
    const message =
      cause.code === 'EEXIST' && cause.syscall === 'open'
        ? `${file} exists, and was left as it is. Name another file.`
        : `Cannot write ${file}: ${cause.message}`;
    throw new ElenchusError('usage', message, { cause });
  }
}
