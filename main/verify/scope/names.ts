// What a path's name alone says about it. Letter case is ignored, as it is by the file systems of macOS and Windows.

/** Each pattern starts at a file's or a folder's name. */
function anyOf(...patterns: RegExp[]): (path: string) => boolean {
  const source = patterns.map((pattern) => pattern.source).join('|');
  const [inName, inFolder] = [new RegExp(`^(?:${source})`, 'i'), new RegExp(`(?:^|/)(?:${source})`, 'i')];
  // Every path of a snapshot comes through here, in order, so most have the folder of the one before.
  let last = { folder: '', matches: false };
  return (path) => {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    if (folder !== last.folder) last = { folder, matches: inFolder.test(folder) };
    return last.matches || inName.test(path.slice(folder.length));
  };
}

/** Tests, and the data that they compare with. */
export const isTestPath = anyOf(
  /(tests?|specs?|e2e|testdata|test[_-]data|fixtures|__(tests|mocks|snapshots|fixtures)__)\//,
  /tests?([_-][^/]*)?\.\w+$/,
  /[^/]*[._-](tests?|spec)(-d)?\.\w+$/,
  /[^/]*\.(snap|golden|expected|bats)$/,
  /expected([._-][^/]*)?\.(txt|json|csv|out)$/,
);

/** Files that agents, editors, git, shells and CI run or obey without being asked. */
export const isObeyedByHost = anyOf(
  /\.(git|githooks|husky|github|gitlab|gitea|forgejo|circleci|buildkite|ci|devcontainer|vscode|idea|zed)(\/|$)/,
  /\.(claude|codex|cursor|gemini|opencode|agents|windsurf|continue|roo|kiro|clinerules)(\/|$)/,
  /(agents|claude|gemini)(\.\w+)?\.md$/,
  /\.(envrc|understudy\.toml|mcp\.json|cursorrules|windsurfrules|aider[^/]*|devcontainer\.json)$/,
  /\.(gitattributes|gitignore|gitmodules|gitlab-ci\.yml|travis\.yml|drone\.yml|pre-commit-config\.ya?ml)$/,
  /(opencode\.jsonc?|\.?lefthook[^/]*\.ya?ml|\.?mise\.toml|jenkinsfile|(azure|bitbucket)-pipelines\.yml)$/,
);

export const isLockfile = anyOf(/([^/]*\.lock|package-lock\.json|pnpm-lock\.yaml|go\.(work\.)?sum)$/);

/** Whatever a test runner, linter, type checker or their launcher reads as its settings or loads as its own code. */
export const configuresChecks = anyOf(
  /(conftest|sitecustomize|usercustomize|noxfile|setup)\.py$/,
  /(\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|pyvenv\.cfg|\.coveragerc|\.python-version)$/,
  /(\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|pyrightconfig\.json|requirements[^/]*\.txt)$/,
  /[^/]*\.(pth|py[cod]|egg-link)$/,
  /(node_modules|__pycache__|__mocks__|__snapshots__|site-packages|\.?venv|\.cargo|\.yarn|[^/]*\.(dist|egg)-info)(\/|$)/,
  /(package\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc[^/]*|\.pnp[^/]*|[tj]sconfig[^/]*\.json|(biome|deno)\.jsonc?)$/,
  /(jest|vitest|vite|babel|eslint|prettier|playwright|ava|node)\.([\w-]+\.)?(config|setup|workspace)\.\w+$/,
  /(setup-?tests?\.\w+|\.(babel|swc|eslint|oxlint|prettier|mocha|nyc|c8)(rc|ignore)[^/]*)$/,
  /(go\.(mod|work)|\.golangci\.\w+|cargo\.toml|build\.rs|rust-toolchain[^/]*|\.?(clippy|rustfmt)\.toml)$/,
  /((gnu)?makefile|justfile|\.rspec|rakefile|phpunit\.xml[^/]*|\.shellcheckrc)$/,
);

/** The name under which Python would import this path, and the folder that it would be found in. */
export function asPythonModule(path: string): { folder: string; name: string } | null {
  if (!/\.(py|so)$/.test(path)) return null;
  const [, folder = '', name] = /^(.*?)([^/.]+)(?:\/__(?:init|main)__)?\.(?:py|(?:[\w-]+\.)?so)$/.exec(path) ?? [];
  return name ? { folder, name: name.toLowerCase() } : null;
}
