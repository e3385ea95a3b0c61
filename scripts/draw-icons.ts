// Draws every icon in resources/icons/. Run it after changing a drawing, and commit what it writes.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import type { TrayState } from '../main/app/summary.ts';
import { root } from './root.js';

const stroke = (path: string, width: number): string =>
  `<path d="${path}" fill="none" stroke="currentColor" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`;

const BUBBLE =
  '<path d="M4 1h8a4 4 0 0 1 4 4v4a4 4 0 0 1-4 4H8l-3.2 2.7A.5.5 0 0 1 4 15.3V13a4 4 0 0 1-4-4V5a4 4 0 0 1 4-4z"/>';

/**
 * On a grid of 16. Each state has a mark of its own, so that none depends on colour, and each colour
 * has a contrast of 3:1 or more against white and against a dark tray.
 */
const STATES: Record<TrayState, { colour: string; outline: string; mark: string }> = {
  idle: {
    colour: '#737a8c',
    outline: '<rect x="1" y="1" width="14" height="14" rx="4"/>',
    mark: stroke('M5 5v3.5a3 3 0 0 0 6 0V5', 2),
  },
  working: {
    colour: '#3b76f0',
    outline: '<circle cx="8" cy="8" r="7.5"/>',
    mark: `${stroke('M4 8a4 4 0 1 0 4-4', 2)}<circle cx="5.1" cy="5.1" r="1.05" fill="currentColor"/>`,
  },
  review: { colour: '#1f9550', outline: BUBBLE, mark: stroke('M4.8 7.2 7 9.4l4.2-4.6', 2) },
  unproved: {
    colour: '#c9680a',
    outline: BUBBLE,
    mark: `${stroke('M6 5.2a2 1.8 0 1 1 2.9 1.6Q8 7.2 8 7.9', 1.6)}<circle cx="8" cy="10.6" r="1" fill="currentColor"/>`,
  },
  paused: {
    colour: '#b87408',
    outline: '<path d="M5.4 1.5h5.2l3.9 3.9v5.2l-3.9 3.9H5.4l-3.9-3.9V5.4z" stroke-width="1"/>',
    mark: stroke('M6 5.5v5M10 5.5v5', 2),
  },
  error: {
    colour: '#e0443e',
    outline: '<path d="M8 2.2 14.5 13.5h-13z" stroke-width="3"/>',
    mark: `${stroke('M8 5.5V9', 2)}<circle cx="8" cy="12.2" r="1.15" fill="currentColor"/>`,
  },
};

/** A U waiting in a spotlight, on the grid that macOS gives an app's icon. */
const APP = `
  <linearGradient id="stage" x2="0" y2="1"><stop stop-color="#3a3f7a"/><stop offset="1" stop-color="#14162e"/></linearGradient>
  <linearGradient id="beam" x2="0" y2="1">
    <stop stop-color="#aab4ff" stop-opacity=".6"/><stop offset="1" stop-color="#7f8cff" stop-opacity=".18"/>
  </linearGradient>
  <rect x="100" y="100" width="824" height="824" rx="185" fill="url(#stage)"/>
  <path d="M392 100h240l188 670H204z" fill="url(#beam)"/>
  <ellipse cx="512" cy="770" rx="308" ry="68" fill="#ffc55c"/>
  <ellipse cx="512" cy="772" rx="130" ry="22" fill="#c98a22"/>
  <g color="#fff">${stroke('M392 380v215a120 120 0 0 0 240 0V380', 104)}</g>`;

function coloured(state: TrayState): string {
  const { colour, outline, mark } = STATES[state];
  return `<g fill="${colour}" stroke="${colour}" stroke-width="0" stroke-linejoin="round">${outline}</g><g color="#fff">${mark}</g>`;
}

/** macOS reads only the opacity, so the mark is cut out. */
function template(state: TrayState): string {
  const { outline, mark } = STATES[state];
  const cut = `<mask id="cut"><rect width="16" height="16" fill="#fff"/><g color="#000">${mark}</g></mask>`;
  return `${cut}<g mask="url(#cut)" stroke="#000" stroke-width="0" stroke-linejoin="round">${outline}</g>`;
}

function png(drawing: string, pixels: number, viewBox = '0 0 16 16'): Uint8Array {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${viewBox}">${drawing}</svg>`;
  return new Resvg(svg, { fitTo: { mode: 'width', value: pixels } }).render().asPng();
}

/** An ICO file is a directory of images, which may be PNGs. A side of 256 is written as 0. */
function ico(sizes: number[], draw: (pixels: number) => Uint8Array): Buffer {
  const images = sizes.map((size) => ({ size, bytes: draw(size) }));
  const directory = Buffer.alloc(6 + 16 * images.length);
  directory.set([0, 0, 1, 0, images.length]);
  let offset = directory.length;
  for (const [index, { size, bytes }] of images.entries()) {
    const entry = directory.subarray(6 + 16 * index);
    entry.set([size % 256, size % 256, 0, 0, 1, 0, 32, 0]);
    entry.writeUInt32LE(bytes.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += bytes.length;
  }
  return Buffer.concat([directory, ...images.map(({ bytes }) => bytes)]);
}

/** An ICNS file is a chunk of chunks, each a type, a length and its content. */
function icns(draw: (pixels: number) => Uint8Array): Buffer {
  const chunk = (type: string, content: Uint8Array): Buffer => {
    const head = Buffer.alloc(8, type);
    head.writeUInt32BE(content.length + 8, 4);
    return Buffer.concat([head, content]);
  };
  const sizes = Object.entries({ ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 });
  return chunk('icns', Buffer.concat(sizes.map(([type, pixels]) => chunk(type, draw(pixels)))));
}

async function save(name: string, bytes: Uint8Array): Promise<void> {
  const file = join(root, 'resources', 'icons', name);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, bytes);
}

await initWasm(readFile(new URL(import.meta.resolve('@resvg/resvg-wasm/index_bg.wasm'))));

for (const state of Object.keys(STATES) as TrayState[]) {
  await save(`tray/${state}.png`, png(coloured(state), 48, '-1 -1 18 18'));
  await save(
    `tray/${state}.ico`,
    ico([16, 20, 24, 32, 48], (pixels) => png(coloured(state), pixels)),
  );
  await save(`tray/${state}Template.png`, png(template(state), 16));
  await save(`tray/${state}Template@2x.png`, png(template(state), 32));
}

/** Linux and Windows expect less margin. */
const tight = (pixels: number): Uint8Array => png(APP, pixels, '80 80 864 864');
await save('window.png', tight(64));
await save('app/512x512.png', tight(512));
await save('app/icon.ico', ico([16, 24, 32, 48, 64, 256], tight));
await save(
  'app/icon.icns',
  icns((pixels) => png(APP, pixels, '0 0 1024 1024')),
);
