import type { Command } from 'commander';

export function addAgentCommands(program: Command): void {
  program
    .command('mcp')
    .description('serve MCP on standard input and output, for a coding agent')
    .action(async () => (await import('../../mcp/server.ts')).serveMcp());
}
