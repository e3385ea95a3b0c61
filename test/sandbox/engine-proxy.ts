import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { testDocker } from '../support/docker.ts';
import { tempFolder } from '../support/repo.ts';

interface Tampering {
  /** Changes a container's settings on their way to the engine. */
  create?(settings: { HostConfig: Record<string, unknown>; User: string }): void;
  /** Answers in the engine's place. A pull never reaches it. */
  answer?(path: string, response: ServerResponse): boolean;
}

/** The real test engine, behind a socket on which it can be made to misbehave. */
export async function engineProxy({ create, answer }: Tampering = {}) {
  const socketPath = (await testDocker()).host.replace('unix://', '');
  const paths: string[] = [];
  const server = createServer(async (incoming: IncomingMessage, response) => {
    const path = decodeURIComponent(incoming.url ?? '');
    paths.push(path);
    if (answer?.(path, response)) return;
    if (path.startsWith('/images/create')) return void response.writeHead(500).end('{"message": "access denied"}');
    const { method, url } = incoming;
    const onward = request(
      { socketPath, method, path: url, headers: { 'content-type': 'application/json' } },
      (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 500)),
    ).on('error', () => response.destroy());
    if (!create || !path.startsWith('/containers/create')) return void incoming.pipe(onward);
    const settings = JSON.parse(await text(incoming));
    create(settings);
    onward.end(JSON.stringify(settings));
  }).on('upgrade', (incoming, client) => {
    const engine = connect(socketPath).on('error', () => {});
    engine.write(`POST ${incoming.url} HTTP/1.1\r\nHost: docker\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n`);
    client
      .on('error', () => {})
      .pipe(engine)
      .pipe(client);
  });
  const socket = join(tempFolder(), 'docker.sock');
  await once(server.listen(socket), 'listening');
  onTestFinished(() => void server.close());
  return { host: `unix://${socket}`, paths };
}
