// Assembles the guard's dot product. Run it after a change to src/guard/dot.wat.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import loadWabt from 'wabt';

const inGuard = (name) => new URL(`../src/guard/${name}`, import.meta.url);

/** The module's bytes, in Base64. */
export async function assembled() {
  const module = (await loadWabt()).parseWat('dot.wat', readFileSync(inGuard('dot.wat'), 'utf8'));
  module.validate();
  return Buffer.from(module.toBinary({}).buffer).toString('base64');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const comment = '/** Written from dot.wat by scripts/assemble-dot.mjs. */';
  const text = `${comment}\nexport const DOT_WASM =\n  '${await assembled()}';\n`;
  writeFileSync(inGuard('dot-wasm.ts'), text);
}
