// Where the dock sits. Pure: displays and what was remembered go in, a rectangle comes out.
import type { ShellState } from '../../shared/bridge.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Display {
  id: number;
  workArea: Box;
}

/** The primary display comes first. */
export type Displays = readonly [Display, ...Display[]];

/** The corner of a display that the dock is anchored to, and its distance from that corner. */
interface Place {
  right: boolean;
  bottom: boolean;
  x: number;
  y: number;
}

/** The dock's place on each display that it was dragged to, the latest first. */
export type Places = (Place & { display: number })[];

const SIZES = {
  strip: { width: 360, height: 44 },
  panel: { width: 400, height: 620 },
  wide: { width: 1160, height: 760 },
};

/** Clear of a maximised window's own buttons. */
const FIRST_PLACE: Place = { right: true, bottom: false, x: 16, y: 48 };
const REMEMBERED_DISPLAYS = 8;

/** The dock goes to the most recently used display that is connected, and lies wholly inside its work area. */
export function boundsFor(size: ShellState['size'], places: Places, displays: Displays): Box {
  for (const place of places) {
    const display = displays.find(({ id }) => id === place.display);
    if (display) return anchor(size, place, display.workArea);
  }
  return anchor(size, FIRST_PLACE, displays[0].workArea);
}

/** Records a drag. The nearest corner becomes the anchor, so the dock grows towards the middle of the display. */
export function remember(bounds: Box, places: Places, displays: Displays): Places {
  const { id, workArea } = displays.reduce((best, next) =>
    distance(bounds, next.workArea) < distance(bounds, best.workArea) ? next : best,
  );
  const [left, top] = [bounds.x - workArea.x, bounds.y - workArea.y];
  const [right, bottom] = [workArea.width - bounds.width - left, workArea.height - bounds.height - top];
  const place = { right: right < left, bottom: bottom < top, x: Math.min(left, right), y: Math.min(top, bottom) };
  return [{ ...place, display: id }, ...places.filter(({ display }) => display !== id)].slice(0, REMEMBERED_DISPLAYS);
}

function anchor(size: ShellState['size'], place: Place, area: Box): Box {
  const width = Math.min(SIZES[size].width, area.width);
  const height = Math.min(SIZES[size].height, area.height);
  return {
    x: area.x + offset(place.x, area.width - width, place.right),
    y: area.y + offset(place.y, area.height - height, place.bottom),
    width,
    height,
  };
}

function offset(gap: number, room: number, fromEnd: boolean): number {
  const fitting = clamp(gap, 0, room);
  return fromEnd ? room - fitting : fitting;
}

/** From the middle of `box` to the nearest point of `area`. */
function distance(box: Box, area: Box): number {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  return Math.hypot(x - clamp(x, area.x, area.x + area.width), y - clamp(y, area.y, area.y + area.height));
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
