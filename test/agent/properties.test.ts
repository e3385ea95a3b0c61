import * as fc from 'fast-check';
import { it } from 'vitest';
import { properties } from './properties.ts';

it.each(Object.keys(properties))('%s', (name) => fc.assert(properties[name], { seed: 1, numRuns: 400 }));
