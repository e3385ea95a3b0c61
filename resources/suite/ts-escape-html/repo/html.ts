export function escapeHtml(text: string): string {
  return text.replace('<', '&lt;').replace('>', '&gt;').replace('&', '&amp;');
}
