import { parse, stringify } from 'smol-toml';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { appendParagraph, cutParagraph, type Format } from './format.ts';

type Statement = AST.TOMLTable | AST.TOMLKeyValue;

/** Every table and key at or below `table.name`, however it is spelled. */
function statementsOf(text: string, table: string, name: string): Statement[] {
  const within = (statements: Statement[], outer: string[]): Statement[] =>
    statements.flatMap((statement) => {
      const path = [...outer, ...getStaticTOMLValue(statement.key)];
      if (path[0] === table && path[1] === name) return statement;
      return statement.type === 'TOMLTable' ? within(statement.body, path) : [];
    });
  return within(parseTOML(text, { tomlVersion: '1.1' }).body[0].body, []);
}

export const toml: Format = {
  blank: '',
  parse: (text) => parse(text, { integersAsBigInt: 'asNeeded' }),
  add: (text, table, name, entry) => appendParagraph(text, stringify({ [table]: { [name]: entry } })),
  remove: (text, table, name) =>
    statementsOf(text, table, name).reduceRight((rest, { range }) => cutParagraph(rest, ...range), text),
};
