// What a server may leave in a reply's text that is no part of the answer: thoughts, and its template's own marks.

interface Thought {
  opens: RegExp;
  /** Met with no opening, it shows that the template opened the thought, and so that all before it was one. */
  closes: RegExp;
}

export const THOUGHTS: Thought[] = [
  // Qwen, DeepSeek, GLM, SmolLM and Seed. In the middle of a sentence, the tag is only spoken of.
  { opens: /(?<!`)<(?:seed:)?think(?:ing)?>/, closes: /(?<!`)<\/(?:seed:)?think(?:ing)?>(?!(?<= \S+)(?: [a-z]|[.,]))/ },
  // Mistral and Devstral
  { opens: /(?<!`)\[THINK\]/, closes: /(?<!`)\[\/THINK\]/ },
  // Gemma
  { opens: /(?<!`)<\|channel>thought/, closes: /(?<!`)<channel\|>/ },
  // gpt-oss. Some servers drop its special tokens, and leave the words between them.
  {
    opens: /(?<!`)<\|channel\|>analysis<\|message\|>/,
    closes: /(?<!`)<\|channel\|>final[^<\n]*(?:<\|constrain\|>\w*)?<\|message\|>|(?<![`\w])assistantfinal/,
  },
];

/** gpt-oss also ends a thought by ending its message, to go on with a call. */
export const END_OF_MESSAGE = /<\|end\|>/;

export const TEMPLATE_MARK = new RegExp(
  `(?<!\`)(?:${[
    /<\|start\|>assistant|<\|channel\|>commentary<\|message\|>|<\|(?:end|return|call|im_end)\|>/,
    /<｜tool▁calls▁(?:begin|end)｜>|<\/?(?:｜DSML｜|minimax:)(?:function|tool)_calls?>/,
    /<end_of_turn>|<turn\|>|<\|(?:begin|end)_of_box\|>/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
);
