// Loaded into a measured process, which then tells its parent what all of its threads used.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
