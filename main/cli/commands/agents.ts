import { Argument, type Command, Option } from 'commander';
import { AGENT_NAMES, type AgentLink, type AgentName } from '../../../shared/bridge.ts';
import { refuse } from '../../../shared/fault.ts';
import { reveal } from '../../../shared/format.ts';
import { openHome } from '../../platform/home.ts';
import { paint, printJson, table } from '../terminal.ts';

interface Options {
  json?: boolean;
  undo?: boolean;
  guidance?: boolean;
}

function listView(links: AgentLink[]): string {
  return table(
    links.map(({ agent, connected, guided, settings_file, problem }) => [
      ['bold', agent],
      connected ? ['green', guided ? 'connected, with guidance' : 'connected'] : ['dim', 'not connected'],
      problem ? ['red', `${problem.message} ${problem.remedy}`] : ['dim', settings_file],
    ]),
  );
}

function connectedView(
  { agent, title, settings_file, guided, instructions_file }: AgentLink,
  guidance: string,
): string {
  const offer = instructions_file
    ? `\`understudy connect ${agent} --guidance\` adds this to ${instructions_file}:`
    : `To have it delegate unasked, paste this into its user rules:`;
  return [
    `${paint('green', `${title} is connected`)} in ${reveal(settings_file)}. Restart it to see the tools.`,
    guided
      ? reveal(`The guidance on what to delegate is in ${instructions_file}.`)
      : `${reveal(offer)}\n\n${paint('dim', guidance)}`,
  ].join('\n');
}

async function connectAgent(this: Command, agent?: AgentName): Promise<void> {
  const { json, undo, guidance } = this.optsWithGlobals<Options>();
  const { answerAgents } = await import('../../connect/connect.ts');
  const print = (value: unknown, view: string): void => (json ? printJson(value) : console.log(view));
  if (!agent) {
    if (undo || guidance !== undefined)
      refuse('bad-usage', 'No agent was named.', `Name one of ${AGENT_NAMES.join(', ')}.`);
    const { links } = answerAgents(openHome(), { type: 'list' });
    return print(links, listView(links));
  }
  const agents = answerAgents(openHome(), { type: undo ? 'disconnect' : 'connect', agent, guidance });
  const link = agents.links.find((link) => link.agent === agent) as AgentLink;
  const view = undo ? `${link.title} is not connected.` : connectedView(link, agents.guidance);
  print({ ...link, guidance: agents.guidance }, view);
}

export function addAgentCommands(program: Command): void {
  program
    .command('connect')
    .description('register the MCP server with a coding agent; with none, show which are connected')
    .addArgument(new Argument('[agent]').choices(AGENT_NAMES))
    .option('--guidance', "also add a few lines on what to delegate to the agent's instructions")
    .option('--no-guidance', 'take those lines out again')
    .addOption(new Option('--undo', 'remove the server and the guidance').conflicts('guidance'))
    .action(connectAgent);

  program
    .command('mcp')
    .description('serve MCP on standard input and output, for a coding agent')
    .action(async () => (await import('../../mcp/server.ts')).serveMcp());
}
