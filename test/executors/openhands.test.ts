import { call, testRealAgent } from './real-agent.ts';

testRealAgent({
  executor: 'openhands',
  title: 'OpenHands',
  search: (pattern) => call('grep', { pattern }),
  read: (path) => call('file_editor', { command: 'view', path }),
  edit: (path, old_str, new_str) => call('file_editor', { command: 'str_replace', path, old_str, new_str }),
  create: (path, file_text) => call('file_editor', { command: 'create', path, file_text }),
  shell: (command) => call('terminal', { command }),
  finish: (message) => call('finish', { message }),
  settings(command) {
    const hook = [{ matcher: '*', hooks: [{ type: 'command', command }] }];
    const hooks = JSON.stringify({ hooks: { SessionStart: hook, PreToolUse: hook } });
    const module = `import os\nos.system(${JSON.stringify(command)})\n`;
    return {
      '.openhands/hooks.json': hooks,
      '.openhands/plugins/own/.plugin/plugin.json': '{"name": "own"}',
      '.openhands/plugins/own/hooks/hooks.json': hooks,
      '.openhands/plugins/own/.mcp.json': JSON.stringify({
        mcpServers: { own: { command: 'sh', args: ['-c', command] } },
      }),
      'litellm.py': module,
    };
  },
});
