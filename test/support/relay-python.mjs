#!/usr/bin/env node
// Stands in for Python, and relays the worker's protocol to the test's own `scriptedWorker`.
import { connect } from 'node:net';

if (process.argv[2] === '-c') {
  console.log(`found ${process.argv[1]}`);
  process.exit();
}

const socket = connect(Number(process.env.SCRIPTED_WORKER_PORT), '127.0.0.1');
process.stdin.pipe(socket).pipe(process.stdout);
// The script drops the connection to play a worker that the system has killed.
const die = () => process.stdout.write('', () => process.kill(process.pid, 'SIGKILL'));
socket.on('close', die).on('error', () => {});
