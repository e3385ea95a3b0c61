// A model's Markdown as elements of our own choosing. Its HTML stays text, and its links and pictures are spelled out.
import './markdown.css';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { createElement, Fragment, memo, type ReactNode } from 'react';
import { reveal } from '../../shared/format.ts';
import { CopyButton } from './copy-button.tsx';
import { Output } from './text.tsx';

const WRAPPERS = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', em: 'em', del: 'del' };

function elementsOf(text: string, name: string): ReactNode {
  let blocks = 0;
  const all = (tokens: Token[]): ReactNode =>
    tokens.map((token, index) => <Fragment key={index}>{one(token as MarkedToken)}</Fragment>);
  const cells = (row: Tokens.TableCell[]): ReactNode =>
    row.map(({ header, align, tokens }, key) =>
      createElement(
        header && tokens.length > 0 ? 'th' : 'td',
        { key, style: { textAlign: align ?? 'left' } },
        all(tokens),
      ),
    );

  function one(token: MarkedToken): ReactNode {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        // In an answer about code, `__init__` and `~/a ~/b` are names.
        if (/^(?:_+\w+$|~[^~])/.test(token.raw)) return reveal(token.raw);
        return createElement(WRAPPERS[token.type], null, all(token.tokens));
      case 'paragraph':
      case 'blockquote':
        return createElement(WRAPPERS[token.type], null, all(token.tokens));
      case 'heading':
        // The page's own headings are above all of these.
        return <h3 data-depth={token.depth}>{all(token.tokens)}</h3>;
      case 'list':
        return createElement(
          token.ordered ? 'ol' : 'ul',
          { start: token.ordered ? token.start : undefined },
          all(token.items),
        );
      case 'list_item':
        return <li>{all(token.tokens)}</li>;
      case 'table':
        return (
          <table>
            <tbody>
              {[token.header, ...token.rows].map((row, index) => (
                <tr key={index}>{cells(row)}</tr>
              ))}
            </tbody>
          </table>
        );
      case 'code':
        return (
          <div className="code-block">
            <Output text={token.text} />
            <CopyButton label={`Copy code block ${++blocks} of ${name}`} text={token.text} />
          </div>
        );
      case 'codespan':
        return <code>{reveal(token.text)}</code>;
      case 'link':
        // `handlers[kind](event)` is no link, and a real one is shown with its address.
        return reveal(token.raw);
      case 'text':
        return token.tokens ? all(token.tokens) : reveal(token.raw);
      case 'escape':
        return token.text;
      case 'hr':
        return <hr />;
      case 'br':
        return <br />;
      case 'space':
        return null;
      default:
        return reveal(token.raw);
    }
  }
  return all(Lexer.lex(text, { gfm: true }));
}

/** `name` tells its buttons from those of another text on the page. */
export const Markdown = memo(({ text, name }: { text: string; name: string }): ReactNode => {
  try {
    return <div className="markdown">{elementsOf(text, name)}</div>;
  } catch {
    // A model that is stuck can nest quotes or lists beyond the stack.
    return <Output text={text} />;
  }
});
