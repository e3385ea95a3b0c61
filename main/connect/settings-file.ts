import { isDeepStrictEqual } from 'node:util';
import { type Format, isTable, type Table } from './format.ts';
import { UserFile } from './user-file.ts';

const NAME = 'understudy';

/** An agent's settings, and Understudy's entry among their MCP servers. */
export class SettingsFile extends UserFile {
  readonly entry: Table | null;
  readonly hasTable: boolean;
  readonly #format: Format;
  readonly #table: string;

  constructor(path: string, format: Format, table: string) {
    super(path);
    this.#format = format;
    this.#table = table;
    const servers = this.#parse()[table];
    if (servers !== undefined && !isTable(servers)) throw this.refusal(`has a "${table}" that is not a table`);
    this.hasTable = servers !== undefined;
    this.entry = isTable(servers?.[NAME]) ? servers[NAME] : null;
  }

  textWith(entry: Table): string {
    if (isDeepStrictEqual(plain(entry), plain(this.entry))) return this.text;
    const rest = this.hasTable ? this.#format.remove(this.#source, this.#table, NAME, false) : this.#source;
    return this.#checked(this.#format.add(rest, this.#table, NAME, entry), entry);
  }

  textWithout(tidy: boolean): string {
    return this.entry ? this.#checked(this.#format.remove(this.text, this.#table, NAME, tidy), null) : this.text;
  }

  /** An empty file is not JSON, but the agents read it as having no settings. */
  get #source(): string {
    return this.text.trim() ? this.text : this.#format.blank + this.text;
  }

  #parse(): Table {
    let settings: unknown;
    try {
      settings = this.#format.parse(this.#source);
    } catch (error) {
      // Only the place is named: the parsers' own words may quote a line that holds a key.
      const { line } = error as { line?: number };
      throw this.refusal(`cannot be parsed${line ? ` at line ${line}` : ''}`);
    }
    if (!isTable(settings)) throw this.refusal('holds no table of settings');
    return settings;
  }

  /** An edit stands only if the result says exactly what the file said, apart from the entry. */
  #checked(text: string, entry: Table | null): string {
    const meaning = (settings: Table, ...override: Table[]): unknown =>
      plain({ ...settings, [this.#table]: Object.assign({}, settings[this.#table], ...override) });
    const wanted = meaning(this.#parse(), { [NAME]: entry ?? undefined });
    try {
      if (isDeepStrictEqual(meaning(this.#format.parse(text) as Table), wanted)) return text;
    } catch {}
    const remedy = `Write "${this.#table}" as an ordinary table, with each key once, and try again.`;
    throw this.refusal('is laid out in a way that cannot be edited safely', remedy);
  }
}

/** The same data without prototypes of a parser's choosing, and without keys that are undefined. */
function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part)));
}
