// Runs a command inside its confinement, where one loopback port leads to a socket and so to the model's server.
// Usage: node bridge.mjs SOCKET PORT COMMAND...
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port, program, ...args] = process.argv.slice(2);
createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), '127.0.0.1', () =>
  spawn(program, args, { stdio: 'inherit' }).on('exit', (status) => process.exit(status ?? 1)),
);
