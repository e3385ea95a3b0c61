import { formatBytes } from '../../../shared/format.ts';
import { MAX_REPLY_BYTES } from '../reply.ts';

/** Leaves room for JSON's escapes around the largest reply. */
const MAX_LINE = 2 * MAX_REPLY_BYTES;

/** The lines of a byte stream, wherever its chunks happen to end. Blank ones are left out. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let open = '';
  try {
    for await (const chunk of chunks) {
      const lines = decoder.decode(chunk, { stream: true }).split('\n');
      lines[0] = open + lines[0];
      open = lines.pop() ?? '';
      for (const line of lines) if (line.trim()) yield line.trim();
      if (open.length > MAX_LINE) throw new Error(`The server sent a line of over ${formatBytes(MAX_LINE)}.`);
    }
  } catch (error) {
    const reset = (error as NodeJS.ErrnoException).code === 'ECONNRESET';
    throw reset ? new Error('The server dropped the connection in the middle of its answer.') : error;
  }
  if (open.trim()) yield open.trim();
}
