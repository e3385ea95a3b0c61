import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { run, succeeds } from '../../bin/runtime/programs.js';
import { testDocker } from '../support/docker.ts';
import { fromNpm } from '../support/npm-program.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

const IMAGE = 'understudy-test-executors:1';

/** The test image with pip and npm. Its Python is too old for OpenHands, and it has no ripgrep. */
export async function executorImage() {
  const { host, image } = await testDocker();
  if (await succeeds('docker', ['--host', host, 'image', 'inspect', IMAGE])) return IMAGE;
  const context = tempFolder();
  cpSync(await run('python3', ['-c', 'import pip; print(pip.__path__[0])']), join(context, 'pip'), { recursive: true });
  cpSync(join(await fromNpm('npm', '10.9.4'), 'npm'), join(context, 'npm'), { recursive: true });
  writeFiles(context, {
    'bin/npm': { link: '/opt/npm/bin/npm-cli.js' },
    Dockerfile: `FROM ${image}
      COPY pip /usr/lib/python3/dist-packages/pip
      COPY pip/_vendor/certifi/cacert.pem /etc/ssl/certs/ca-certificates.crt
      COPY npm /opt/npm
      COPY bin /usr/local/bin`,
  });
  await run('docker', ['--host', host, 'build', '--tag', IMAGE, context]);
  return IMAGE;
}
