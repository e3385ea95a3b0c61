const COMMENT = /^(?:#|\/\/|\/\*|\{\/\*|<!--|--|;|\*|\(|\[|\.{3}|…)/;
/** Such as `[original content here]` and `<existing code>`. */
const PLACEHOLDER =
  /^\W*[[<(] *(?:the |your |keep |insert )?(?:original|existing|previous|remaining|unchanged|rest of(?: the)?) (?:\w+ )?(?:contents?|code|text|file|lines|body|implementation)\b[\w ]*[\]>)]\W*$/i;
const ELLIPSIS = /\.{3}|…/;
const BEGINS_WITH_DOTS = /^\W{0,6}(?:\.{3}|…)/;
const STANDS_FOR = /\b(?:rest|other|existing|remaining|previous|original|same|unchanged|omitted|as before|etc)\b/i;
const SAYS_SO =
  /^\W*(?:the )?rest of (?:the )?(?:\w+ )?(?:file|code|class|module|function|method|implementation)s?(?: (?:goes |is |remains |stays )?(?:here|unchanged|the same|as before))?\W*$|\b(?:code|methods|functions|imports|tests|else) (?:remains? |stays? |is |are )?(?:unchanged|the same|as before|omitted)\W*$|\bomitted for brevity\b|^\W*(?:keep )?existing (?:code|methods|functions|imports)(?: here)?\W*$/i;

/** The line of `after`, if any, that stands for code which the model left out when it replaced `before`. */
export function findElision(before: string, after: string): string | null {
  const had = new Set(before.split('\n').map((line) => line.trim()));
  const shrinks = after.length < before.length / 2;
  const kept = new Set(after.split('\n').map((line) => line.trim()));
  const losesLines =
    [...had].filter((line) => !kept.has(line)).length > [...kept].filter((line) => !had.has(line)).length;
  for (const line of after.split('\n').map((text) => text.trim())) {
    if (line.length > 200 || had.has(line)) continue;
    if (PLACEHOLDER.test(line)) return line;
    if (!COMMENT.test(line)) continue;
    // `...rest,` and `[...other]` are spreads, and a lone `...` is a stub's body unless much went missing.
    if (/^[([]?\.{3}[\w([{]/.test(line) || /^[([].*[,;=]/.test(line)) continue;
    const dots = ELLIPSIS.test(line) && (STANDS_FOR.test(line) || (shrinks && !/\w/.test(line)));
    const isGap = losesLines && BEGINS_WITH_DOTS.test(line) && (line !== '...' || kept.size > 3);
    if (dots || isGap || SAYS_SO.test(line)) return line;
  }
  return null;
}
