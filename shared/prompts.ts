export interface ToolCall {
  id: string;
  name: string;
  /** As the server gave them: an object, or text that may not be JSON. */
  arguments: unknown;
}

export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; calls: ToolCall[] }
  | { role: 'tool'; content: string; callId: string; name: string };

export interface ToolSchema {
  name: string;
  description: string;
  parameters: object;
}

/** One request's prompt, less what it repeats of the request before it. */
export interface StoredPrompt {
  request: number;
  /** It begins with so many of the earlier prompt's messages, and so many characters of the next one's lines. */
  kept: { messages: number; characters: number };
  /** The rest. The first lacks the characters that were kept. */
  messages: Message[];
  /** Null when they are the earlier prompt's. */
  tools: ToolSchema[] | null;
}
