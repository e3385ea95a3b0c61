import { parseJson } from '../platform/json.ts';
import type { Piece } from './backend.ts';
import type { ToolCall } from './model.ts';

type Part = NonNullable<Piece['call']>;

/** Nine letters and digits, which is all that Mistral's templates accept. */
function callId(): string {
  return crypto.randomUUID().replaceAll('-', '').slice(0, 9);
}

function hasAllArguments({ arguments: given }: ToolCall): boolean {
  return typeof given !== 'string' || (given.trimEnd().endsWith('}') && parseJson(given) !== undefined);
}

/** Some servers give every call the same index, or none. Others give every part of one call a new id. */
function beginsAnother(call: ToolCall, { index, id, name, arguments: more = '' }: Part): boolean {
  if (name && (index === undefined || (id && call.id && id !== call.id))) return true;
  const opens = typeof more === 'string' ? more.trimStart().startsWith('{') : more !== null;
  return (opens || Boolean(name && name !== call.name)) && hasAllArguments(call);
}

/** Puts a reply's tool calls together from the parts in which they are streamed. */
export class CallParts {
  readonly #calls: ToolCall[] = [];
  /** By index, and by index and id. */
  readonly #latest = new Map<string, ToolCall>();

  add(part: Part): void {
    const [place, own] = [`${part.index}`, `${part.index} ${part.id}`];
    const before = (part.id && this.#latest.get(own)) || this.#latest.get(place);
    let call = before;
    if (!call || beginsAnother(call, part)) {
      call = { id: '', name: part.name ? '' : (before?.name ?? ''), arguments: '' };
      this.#calls.push(call);
    }
    this.#latest.set(place, call).set(own, call);

    const more = part.arguments ?? '';
    call.id ||= part.id ?? '';
    // A name may come in parts, or whole with every part of the arguments.
    if (part.name !== call.name) call.name += part.name ?? '';
    call.arguments =
      typeof more === 'string' && typeof call.arguments === 'string' ? call.arguments + more : more || call.arguments;
  }

  get calls(): ToolCall[] {
    return this.#calls.map((call) => ({ ...call, id: call.id || callId() }));
  }
}
