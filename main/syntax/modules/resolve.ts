import type { Grammar } from '../grammar.ts';
import { goPackage } from './go.ts';
import { javascriptModule } from './javascript.ts';
import type { Project } from './project.ts';
import { pythonModule } from './python.ts';
import { rustModule } from './rust.ts';

/** A module's files: none when it is not in the repository. */
export type Resolve = (module: string, importer: string, project: Project) => string[] | Promise<string[]>;

export const RESOLVERS: Record<Grammar['family'], Resolve> = {
  python: pythonModule,
  javascript: javascriptModule,
  go: goPackage,
  rust: rustModule,
};
