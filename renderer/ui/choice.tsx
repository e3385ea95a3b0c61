import { type ReactNode, useId } from 'react';

interface Props<T extends string> {
  label: string;
  options: Partial<Record<T, string>>;
  value: T;
  onChange(value: T): void;
}

/** A segmented control, made of radio buttons so that the arrow keys work. */
export function Choice<T extends string>({ label, options, value, onChange }: Props<T>): ReactNode {
  const name = useId();
  return (
    <div className="choice" role="radiogroup" aria-label={label}>
      {(Object.entries(options) as [T, string][]).map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}
