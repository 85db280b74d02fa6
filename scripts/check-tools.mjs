// npm builds a git URL without its build tools when the install is global, and a folder as it is.
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/tsdown')) {
  console.error(`Elenchus cannot be built, since its build tools are not installed.
In a clone, run "npm ci" first. From a git URL, a global install takes two steps:
  npm pack GIT_URL
  npm install --global ./elenchus-*.tgz`);
  process.exit(1);
}
