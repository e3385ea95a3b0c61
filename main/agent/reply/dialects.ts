// Tool calls that a server left in the reply's text, in the dialects of the common chat templates.
import { isFields } from '../../platform/json.ts';
import { type Action, malformed } from '../action.ts';
import { gemma, json, keywords, type ReadArguments, tagged, upTo } from './arguments.ts';
import { decodeCall, toolNamed } from './calls.ts';
import { type Form, findFrom, type Parsed, type Spot, skip } from './form.ts';

interface Dialect {
  /** With the tool's name in the first group that matches. With none, the arguments are JSON that names the tool. */
  opens: RegExp;
  /** Tried in order. */
  reads: ReadArguments[];
  closes: RegExp;
}

const CLINE_TOOLS = /read_file|write_to_file|replace_in_file|apply_diff|execute_command/.source;
const CLINE_FIELDS = /path|content|diff|line_count|command|cwd|requires_approval/.source;
const HARMONY_END = /<\|(?:call|end|return)\|>/;

const DIALECTS: Record<string, Dialect> = {
  qwen: {
    opens: /(?:<tool_call>\s*)?<function=([\w.-]+)>/,
    reads: [json, tagged(/<parameter=(\w+)>/, /<\/parameter>/, /<\/function>|<\/tool_call>/, true)],
    closes: /<\/function>(?:\s*<\/tool_call>)?|<\/tool_call>/,
  },
  glm: {
    opens: /<tool_call>\s*([\w.-]+)\s*(?=<arg_key>|<\/tool_call>)/,
    reads: [tagged(/<arg_key>(\w+)<\/arg_key>\s*<arg_value>/, /<\/arg_value>/, /<\/tool_call>/)],
    closes: /<\/tool_call>/,
  },
  mistral: {
    opens: /\[TOOL_CALLS\]\s*([\w.-]+)(?:\[CALL_ID\]\w+)?(?:\[ARGS\]|(?=\{))/,
    reads: [json],
    closes: /<\/s>/,
  },
  deepseek: {
    opens: /<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>([\w.-]+)\s*```json|([\w.-]+)<｜tool▁sep｜>)/,
    reads: [json],
    closes: /(?:```)?<｜tool▁call▁end｜>/,
  },
  dsml: {
    opens: /<(?:｜DSML｜)?invoke name="([\w.-]+)">/,
    reads: [
      tagged(/<(?:｜DSML｜)?parameter name="(\w+)"[^>]*>/, /<\/(?:｜DSML｜)?parameter>/, /<\/(?:｜DSML｜)?invoke>/),
    ],
    closes: /<\/(?:｜DSML｜)?invoke>/,
  },
  harmony: {
    opens: /(?:<\|channel\|>\w+ to=([\w.-]+)| ?to=([\w.-]+) ?<\|channel\|>).{0,60}?<\|message\|>/,
    reads: [json, upTo(HARMONY_END)],
    closes: HARMONY_END,
  },
  gemma: {
    opens: /(?:<\|tool_call>|<start_function_call>)call:([\w.:-]+)/,
    reads: [gemma],
    closes: /<tool_call\|>|<end_function_call>/,
  },
  gemma3: { opens: /^(?<=^```tool_code\n)(?:print\()?([\w.]+)(?=\()/m, reads: [keywords], closes: /\)/ },
  cline: {
    opens: new RegExp(`<(${CLINE_TOOLS})>(?=\\s*<(?:path|command)>)`),
    reads: [
      tagged(
        new RegExp(`<(${CLINE_FIELDS})>`),
        new RegExp(`</(?:${CLINE_FIELDS})>`),
        new RegExp(`</(?:${CLINE_TOOLS})>`),
        true,
      ),
    ],
    closes: new RegExp(`</(?:${CLINE_TOOLS})>`),
  },
  // Hermes, older Mistral, LM Studio and Llama. It comes last, since others begin as it does.
  envelope: {
    opens: /<tool_call>|\[TOOL_CALLS\]|\[TOOL_REQUEST\]|<\|python_tag\|>/,
    reads: [json],
    closes: /<\/tool_call>|\[END_TOOL_REQUEST\]/,
  },
};

const BROKEN = malformed('The tool call is not valid. Close each tag, and in JSON escape quotes and line ends.');

/** No actions for JSON that is not a call, such as a quoted package.json. */
function callsIn(value: unknown): Action[] {
  if (Array.isArray(value)) return value.flatMap(callsIn);
  if (!isFields(value)) return [];
  if (value.tool_calls || isFields(value.function)) return callsIn(value.tool_calls ?? value.function);
  const name = value.name ?? value.tool ?? value.function;
  const args = value.arguments ?? value.parameters ?? value.args ?? value.input;
  if (typeof name !== 'string' || (args === undefined && !toolNamed(name))) return [];
  return decodeCall(name, args ?? value);
}

function readCall({ reads, closes }: Dialect, { text, opening, after }: Spot): Parsed {
  const name = opening.slice(1).find(Boolean);
  for (const read of reads) {
    const args = read(text, after);
    const actions = args && (name ? decodeCall(name, args.value) : callsIn(args.value));
    if (args && actions?.length) return { actions, end: skip(new RegExp(`\\s*(?:${closes.source})`), text, args.end) };
  }
  const closing = findFrom(closes, text, after);
  return { actions: [BROKEN], end: closing ? closing.index + closing[0].length : text.length };
}

/** After a broken call, nothing can be told from its content. */
function readBareCall({ text, opening: { index } }: Spot): Parsed | null {
  const found = json(text, index);
  if (found) return { actions: callsIn(found.value), end: found.end };
  const name = /"(?:name|tool)"\s*:\s*"([\w.]+)"/.exec(text.slice(index, index + 120))?.[1];
  return name && toolNamed(name) ? { actions: [BROKEN], end: text.length } : null;
}

export const CALLS: Form[] = [
  ...Object.values(DIALECTS).map(
    (dialect): Form => ({ kind: 'call', opens: dialect.opens, read: (spot) => readCall(dialect, spot) }),
  ),
  {
    kind: 'json',
    opens: /(?:\[\s{0,20})?\{\s{0,20}"(?:name|tool|function|type|arguments|tool_calls)"\s{0,20}:/,
    read: readBareCall,
  },
];
