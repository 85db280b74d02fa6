#!/usr/bin/env node
import { keepHeapSmall } from './heap.ts';
import { runProgram } from './program.ts';

// A reader such as `head` may close the pipe once it has seen enough.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout)
      console.error(`error: Cannot write the output: ${error.message}`);
    process.exit(1);
  });
}

keepHeapSmall();
await runProgram(process.argv.slice(2));
