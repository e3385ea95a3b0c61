import { rm } from 'node:fs/promises';
import { run, SetupError, which } from './programs.js';

/** @param {string[]} args */
function micromamba(...args) {
  const program = which('micromamba');
  if (!program) throw new SetupError('micromamba is not installed.');
  return run(program, [...args, '--override-channels', '--channel', 'conda-forge']);
}

/**
 * Makes `folder` a conda environment that holds the package.
 * @param {string} folder
 * @param {string} spec such as `nodejs=24`; a package's address installs it without its dependencies
 */
export async function condaInstall(folder, spec) {
  // micromamba refuses a folder that exists and is not yet an environment.
  await rm(folder, { recursive: true, force: true });
  await micromamba('create', '--yes', '--quiet', '--prefix', folder, spec);
}

/**
 * @param {string} spec
 * @returns {Promise<string>}
 */
export async function condaAddress(spec) {
  const [found] = JSON.parse(await micromamba('search', spec, '--json')).result.pkgs;
  if (!found) throw new SetupError(`conda-forge has no ${spec} for this platform.`);
  return found.url;
}
