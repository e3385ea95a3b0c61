/**
 * better-sqlite3 crashes Node 20, and 22.18 is the first to run TypeScript source.
 * @param {string} version as in `process.version`
 */
export function isSupported(version) {
  const [major = 0, minor = 0] = version.replace(/^v/, '').split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 18);
}
